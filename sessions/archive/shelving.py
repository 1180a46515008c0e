"""Putting videos into a collection, and taking them out for good."""

from pathlib import PurePath

from django.db import transaction

from sessions.archive.models import KIND, Collection, Video
from sessions.footage import uploads
from sessions.models import Take
from sessions.runs import lifecycle
from students.models import User
from students.turns import take_turn
from vision.errors import CamitError, InputError
from vision.io.video.reader import VideoReader


@transaction.atomic
def begin(collection: Collection, user: User, name: str, size: int, fingerprint: str) -> Take:
    """As `uploads.begin`. A file that the collection has already is not taken twice.

    So after an interruption, all the files can simply be chosen again.
    """
    if PurePath(name).suffix.lower() not in uploads.VIDEO_SUFFIXES:
        raise CamitError(
            f"“{name}” is not a video. Choose files such as .mp4, .mov, .avi, .mpg, .mts or .dv."
        )
    take_turn(collection.student_id)
    same = Take.objects.filter(upload_name=name, upload_bytes=size, upload_fingerprint=fingerprint)
    if take := same.filter(video__collection=collection).exclude(state=Take.State.UPLOADING).first():
        return take
    take = uploads.begin(collection.student, user, name, size, fingerprint, kind=KIND)
    place = {"collection": collection}
    Video.objects.update_or_create(
        take=take, defaults=place, create_defaults=place | {"title": PurePath(name).stem}
    )
    return take


def refuse_without_picture(take: Take) -> None:
    """For a file that has just arrived whole, while whoever sent it is still looking. It is not kept."""
    try:
        next(iter(VideoReader(take.upload_path)))
    except InputError as error:
        lifecycle.delete(take)
        raise CamitError(f"“{take.upload_name}” was not added: {error}.") from error


def delete_collection(collection: Collection) -> None:
    for take in Take.objects.filter(video__collection=collection).defer("summary"):
        lifecycle.delete(take)
    collection.delete()
