"""Small videos whose every frame says which it is, and a collection to put them in."""

import numpy as np

from sessions.archive.models import KIND, Collection, Video, holder_of
from vision.io.video import write_pictures


def furnish_shelf(owner):
    """A measured video in a collection of the owner's. Returns the values that URLs need."""
    collection = Collection.objects.create(student=holder_of(owner), title="Concerts")
    take = collection.student.takes.create(
        kind=KIND, made_by=owner, state="unfinished", upload_name="duo.mp4", duration_s=1
    )
    take.folder.mkdir(parents=True)
    write_pictures(((i / 10, np.zeros((48, 64, 3), np.uint8)) for i in range(10)), take.upload_path)
    video = Video.objects.create(take=take, collection=collection, title="Duo", intake_name="intake-0")
    return {"collection_id": collection.pk, "video_id": video.pk}
