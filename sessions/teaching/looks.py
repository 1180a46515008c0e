"""Each take's Looks, made ahead of need so that nobody waits for a recording to be read again."""

from contextlib import suppress
from pathlib import Path

from sessions.footage.recordings import open_recording, readable_frames
from sessions.models import Take, TakeQuerySet
from sessions.runs.claim import Claim
from students.models import Student
from students.turns import alone
from vision.errors import InputError
from vision.posture import api
from vision.posture.teach.looks import Looks

RECENT_TAKES = 6
"""Questions are about these. Older takes keep their Looks only if they have labels."""

_PATTERN = "looks-*.npz"


def analysed_takes(student: Student) -> TakeQuerySet:
    takes = student.takes.filter(kind="posture", state=Take.State.DONE, has_footage=True)
    return takes.exclude(camera="").defer("summary")


def has_looks(take: Take) -> bool:
    with suppress(FileNotFoundError):
        return _path(take).exists()
    return False


def looks_of(take: Take, claim: Claim) -> Looks | None:
    """Made now if need be. None for a take whose recording has gone."""
    with suppress(FileNotFoundError), alone(f"looking at {take.pk}"):
        path = _path(take)
        # Unreadable is as good as missing: it may be of another version of CAMIT.
        with suppress(InputError):
            return Looks.load(path)
        looks = api.looks(readable_frames(open_recording(take, colour=False), claim.report, []))
        _forget(take)
        if Take.objects.filter(pk=take.pk).exists():
            looks.save(path)
        return looks
    return None


def prepare(claim: Claim) -> None:
    """The job that follows each new take."""
    takes = analysed_takes(claim.student)
    for take in takes[:RECENT_TAKES]:
        if not has_looks(take):
            looks_of(take, claim)
    recent = takes[:RECENT_TAKES].values("pk")
    for take in takes.filter(labels=None).exclude(pk__in=recent).only("pk", "student"):
        _forget(take)
    claim.complete()


def _path(take: Take) -> Path:
    # A recording only ever grows, as when its agent comes back with the rest.
    return take.folder / _PATTERN.replace("*", str(take.recording_path.stat().st_size))


def _forget(take: Take) -> None:
    for path in take.folder.glob(_PATTERN):
        path.unlink(missing_ok=True)
