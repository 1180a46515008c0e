"""A motion capture file's way onto the site: in chunks, like a video, then through a run that reads it."""

from django.db import transaction

from sessions.archive.models import Video
from sessions.archive.studies import runs
from sessions.archive.studies.models import MotionCapture
from sessions.footage.importing import naming_the_file
from sessions.footage.space import require_room_for
from sessions.models import Run
from sessions.runs.claim import Claim
from students.turns import turn
from vision.errors import CamitError, InputError
from vision.movement.studies.mocap.capture import MAX_CAPTURE_BYTES
from vision.movement.studies.mocap.files import read_capture


def begin(video: Video, name: str, size: int, fingerprint: str) -> MotionCapture:
    """The row for this file: a new one, or the one that an earlier try left unfinished."""
    if not 0 < size <= MAX_CAPTURE_BYTES:
        raise CamitError(
            f"“{name}” is empty or larger than {MAX_CAPTURE_BYTES >> 20} MB. Export fewer markers."
        )
    require_room_for(size)
    with turn(video.take.student_id):
        capture, _ = video.captures.get_or_create(
            form="", name=name, size_bytes=size, fingerprint=fingerprint
        )
        for other in video.captures.filter(form="").exclude(pk=capture.pk):
            remove(other)
        capture.path.touch()
        _read_if_whole(capture)
    return capture


def received_bytes(capture: MotionCapture) -> int:
    return capture.path.stat().st_size


def append(capture: MotionCapture, offset: int, chunk: bytes) -> None:
    """A chunk that does not start where the file ends is passed over."""
    with turn(capture.video.take.student_id):
        is_unread = MotionCapture.objects.filter(pk=capture.pk, form="").exists()
        if is_unread and offset == received_bytes(capture):
            if offset + len(chunk) > capture.size_bytes:
                raise CamitError("The file is longer than it was said to be.")
            require_room_for(len(chunk))
            with capture.path.open("ab") as file:
                file.write(chunk)
            _read_if_whole(capture)


def _read_if_whole(capture: MotionCapture) -> None:
    if received_bytes(capture) == capture.size_bytes:
        runs.start(capture.video, Run.Job.COMPARE, {"capture": capture.pk}, Run.Job.CAPTURE)


def remove(capture: MotionCapture) -> None:
    """What was made from it goes too."""
    video, path = capture.video, capture.path
    with turn(video.take.student_id):
        video.take.runs.active().filter(job=Run.Job.CAPTURE, options__capture=capture.pk).delete()
        if capture.form:
            video.take.runs.filter(job=Run.Job.COMPARE).delete()
            runs.remove_results(video, Run.Job.COMPARE)
        capture.delete()
        transaction.on_commit(lambda: path.unlink(missing_ok=True))


def read(claim: Claim) -> None:
    captures = claim.take.video.captures
    if not (row := captures.filter(pk=claim.run.options["capture"]).first()):
        raise CamitError("the motion capture file has been removed")
    try:
        with naming_the_file(row.name):
            capture = read_capture(row.path)
    except InputError:
        with claim.holding():
            row.path.unlink()
            row.delete()
        raise
    with claim.completing():
        for earlier in captures.read():
            remove(earlier)
        row.form, row.duration_s = capture.form, capture.times_s[-1] - capture.times_s[0]
        row.markers, row.warnings = list(capture.seen_shares().items()), list(capture.warnings)
        row.save()
