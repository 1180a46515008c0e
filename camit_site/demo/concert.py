"""A simulated trio, uploaded as a researcher would. Only the video is made here; the worker does the rest."""

import tempfile
import uuid
from pathlib import Path

from django.db import transaction

from sessions.archive import shelving
from sessions.archive.models import Collection, Video, holder_of
from sessions.archive.studies import runs
from sessions.footage import uploads
from sessions.models import Run
from students.models import User
from students.storage import api as storage
from vision.movement.api import Box, Region
from vision.simulate.concert.performance import Performance

# Long enough for a test against chance, and small, as somebody is waiting. The pan is for the timeline.
_SHOW = Performance(
    seed=3, performers=3, duration_s=44, fps=15, size=(576, 288), pans=((10, 12, -24, 0),), noise=0
)
_PLAYERS = ("Violin", "Viola", "Cello")
_STUDY = Run.Job.COORDINATE
_NOTES = "Three drawn performers. Each follows the one on their left by a fifth of a second."


def upload(owner: User) -> Video | None:
    """Unless an earlier start has. None if the video has been deleted since."""
    holder = holder_of(owner)
    collection = Collection(uuid.uuid5(holder.pk, "concerts"), student=holder, title="Simulated concerts")
    if not Collection.objects.filter(pk=collection.pk).exists():
        _shelve(collection, owner)
    return collection.videos.filter(take__simulated=True).first()


def study(video: Video) -> None:
    """Ask who leads whom, if the video has been measured and nobody has asked yet."""
    if Video.objects.measured().filter(pk=video.pk).exists() and not runs.latest_run(video, _STUDY):
        runs.start(video, _STUDY, {})


@storage.visit()
def _shelve(collection: Collection, owner: User) -> None:
    with tempfile.TemporaryDirectory() as folder:
        _SHOW.write(path := Path(folder, "Simulated trio.mp4"))
        data = path.read_bytes()
    regions = [
        Region(name, {0: Box(*map(round, _SHOW.box(f"head_{number}", margin=0.1)))}, "head").as_json()
        for number, name in enumerate(_PLAYERS, 1)
    ]
    with transaction.atomic():
        collection.save()
        take = shelving.begin(collection, owner, path.name, len(data), "")
        take.set(simulated=True)
        # A video that comes with regions is measured as soon as it has been read.
        Video.objects.filter(pk=take.pk).update(regions=regions, notes=_NOTES)
        uploads.append(take, 0, data)
