"""A simulated trio, uploaded as a researcher would. Only the video is made here; the worker does the rest."""

import tempfile
import uuid
from pathlib import Path

from django.db import transaction

from sessions.archive import shelving
from sessions.archive.models import Collection, Video, holder_of
from sessions.footage import uploads
from students.models import User
from students.storage import api as storage
from vision.movement.api import Box, Region
from vision.simulate.concert.performance import Performance

# Long enough for a test against chance, and small, as somebody is waiting. The pan is for the timeline.
_SHOW = Performance(
    seed=3, performers=3, duration_s=44, fps=15, size=(576, 288), pans=((10, 12, -24, 0),), noise=0
)
_PLAYERS = ("Violin", "Viola", "Cello")
_NOTES = "Three drawn performers. Each follows the one on their left by a fifth of a second."


@storage.visit()
def upload(owner: User) -> None:
    """Unless an earlier start has."""
    holder = holder_of(owner)
    collection = Collection(uuid.uuid5(holder.pk, "concerts"), student=holder, title="Simulated concerts")
    if Collection.objects.filter(pk=collection.pk).exists():
        return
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
        # A video that comes with regions is measured as soon as it has been read, and then its trio compared.
        Video.objects.filter(pk=take.pk).update(regions=regions, notes=_NOTES)
        uploads.append(take, 0, data)
