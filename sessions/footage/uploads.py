"""Uploads in chunks. The size of the file on disk is the truth about how far one has come."""

import os
from pathlib import PurePath

from django.db import transaction
from django.utils import timezone

from sessions.footage import landmark_weights, space
from sessions.kinds import KINDS
from sessions.models import Run, Take
from sessions.runs import lifecycle
from students.models import Student, User
from students.storage import api as storage
from students.turns import take_turn
from vision.errors import CamitError
from vision.io.formats import SUFFIXES, TABLE_SUFFIXES

VIDEO_SUFFIXES = (
    *(".mp4", ".mov", ".m4v", ".3gp", ".3g2", ".webm", ".mkv", ".avi", ".wmv", ".asf", ".flv", ".ogv"),
    *(".mpg", ".mpeg", ".mts", ".m2ts", ".ts", ".vob", ".mod", ".dv", ".mxf"),
    *(".qt", ".f4v", ".divx", ".rm", ".rmvb", ".m2v", ".m2t", ".tod", ".vro", ".dif", ".mjpeg", ".y4m"),
)
ALL_SUFFIXES = (*VIDEO_SUFFIXES, *SUFFIXES)
_OTHER_FORMS = {"a depth recording": SUFFIXES, "a table": TABLE_SUFFIXES}
MAX_BYTES = 20 * 10**9
MAX_UNFINISHED = 10


def suffixes_for(kind: str) -> tuple[str, ...]:
    if kind == "behaviour":
        return (*VIDEO_SUFFIXES, *TABLE_SUFFIXES)
    return (*ALL_SUFFIXES, *TABLE_SUFFIXES) if kind in KINDS and KINDS[kind].draw_table else ALL_SUFFIXES


def _check_name(name: str, kind: str) -> None:
    """CamitError, which says what to choose instead, unless this kind of take can be made of such a file."""
    if PurePath(name).suffix.lower() in (suffixes := suffixes_for(kind)):
        return
    others = [suffix for suffix in suffixes if suffix not in VIDEO_SUFFIXES]
    forms = [form for form, own in _OTHER_FORMS.items() if own[0] in others]
    raise CamitError(
        f"“{name}” is neither a video nor {' nor '.join(forms)}. Choose a video such as an .mp4 or .mov, "
        f"or a {', '.join(others)} file."
    )


def must_wait(name: str) -> bool:
    """A video waits here for the hand models, as in the worker it would hold up everybody's takes.

    CamitError if they cannot be had.
    """
    try:
        return PurePath(name).suffix.lower() in VIDEO_SUFFIXES and not landmark_weights.at_hand()
    except CamitError as error:
        raise CamitError(f"The site cannot look at videos yet, as {error}.") from error


@transaction.atomic
def begin(
    student: Student,
    user: User,
    name: str,
    size: int,
    fingerprint: str,
    mirrored: bool = False,
    kind: str = "posture",
    **fields: object,
) -> Take:
    """The take for this file: a new one, or the one that an earlier try left unfinished."""
    _check_name(name, kind)
    if not 0 < size <= MAX_BYTES:
        raise CamitError(f"“{name}” is empty or larger than {MAX_BYTES // 10**9} GB.")
    take_turn(student.pk)
    unfinished = Take.objects.filter(made_by=user, state=Take.State.UPLOADING)
    this_file = {
        "student": student,
        "kind": kind,
        "upload_name": name,
        "upload_bytes": size,
        "upload_fingerprint": fingerprint,
    }
    if take := unfinished.filter(**this_file).first():
        take.set(upload_mirrored=mirrored, **fields)
        _note_progress(take)
        return take
    if unfinished.count() >= MAX_UNFINISHED:
        raise CamitError(f"You have {MAX_UNFINISHED} unfinished uploads. Finish or delete one first.")
    space.require_room_for(size)
    take = Take.objects.create(
        made_by=user, state=Take.State.UPLOADING, upload_mirrored=mirrored, **this_file, **fields
    )
    take.folder.mkdir(parents=True)
    take.upload_path.touch()
    storage.save()
    return take


def received_bytes(take: Take) -> int:
    return take.upload_path.stat().st_size if take.state == Take.State.UPLOADING else take.upload_bytes


@transaction.atomic
def append(take: Take, offset: int, chunk: bytes) -> bool:
    """Add a chunk, unless it does not start where the file ends. Writers take turns."""
    take_turn(take.student_id)
    take.refresh_from_db()
    if take.state != Take.State.UPLOADING:
        return False
    if in_step := offset == received_bytes(take):
        if offset + len(chunk) > take.upload_bytes:
            raise CamitError("The file is longer than it was said to be.")
        space.require_room_for(len(chunk))
        with take.upload_path.open("ab") as file:
            file.write(chunk)
            file.flush()
            os.fsync(file.fileno())
        storage.save()
    _note_progress(take)
    return in_step


def _note_progress(take: Take) -> None:
    # Asked after every request, as the site may have died between the last chunk and its run.
    take.set(heard_at=timezone.now())
    if received_bytes(take) == take.upload_bytes:
        take.set(state=Take.State.ANALYSING)
        # Movement is measured only once somebody has seen the picture and said where.
        first = {"movement": Run.Job.INTAKE, "behaviour": Run.Job.READ}
        lifecycle.start_run(take, first.get(take.kind, Run.Job.ANALYSE))
