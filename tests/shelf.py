"""Videos put into a collection as an upload would, with their runs done as a worker would."""

import json

from sessions.archive import exports, shelving
from sessions.archive.models import Collection, Video, holder_of
from sessions.footage import uploads
from sessions.models import Run
from sessions.worker.jobs import execute
from tests.numbered_videos import STEADY_MS, write_numbered
from vision.movement import api as movement

SQUARE = {"name": "square", "kind": "head", "boxes": [{"time_s": 0, "x": 8, "y": 40, "w": 40, "h": 40}]}


def shelve(collection, path, **fields):
    """With `regions` it is measured at once. Without, it is only read, and no performer is looked for."""
    data = path.read_bytes()
    take = shelving.begin(collection, collection.student.account, path.name, len(data), "")
    Video.objects.filter(pk=take.pk).update(**fields)
    uploads.append(take, 0, data)
    execute(take.runs.get().pk)
    take.runs.filter(job=Run.Job.PROPOSE).delete()
    return worked_off(take.video)


def worked_off(video):
    while run := Run.objects.filter(take=video.pk, state=Run.State.QUEUED).first():
        execute(run.pk)
    return Video.objects.get(pk=video.pk)


def post_plan(client, video, regions, **fields):
    plan = {"regions": json.dumps(regions), "methods": movement.METHODS, "alpha": 0.4, "threshold": 12}
    return client.post(f"{video.get_absolute_url()}regions/", plan | fields)


def furnish_shelf(owner):
    """A measured video, with its downloads made. Returns the values that URLs need."""
    collection = Collection.objects.create(student=holder_of(owner), title="Concerts")
    collection.student.folder.mkdir(parents=True, exist_ok=True)
    path = write_numbered(collection.student.folder / "duo.mp4", STEADY_MS[:11], sound="aac")
    video = shelve(collection, path, regions=[SQUARE], options={"methods": ["difference", "track"]})
    video.tiers.create(name="Phrases", annotations=[[0.1, 0.3, "Alap"]])
    for job in exports.SUFFIXES:
        exports.ask_for(video, job)
    worked_off(video)
    return {"collection_id": collection.pk, "video_id": video.pk}
