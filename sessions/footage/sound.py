"""A take's sound: a file for each stretch of it, named by the millisecond of the take at which it starts.

A page sends its file in pieces as it records. What it sends is only ever decoded, and never served.
"""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from sessions.footage.space import require_room_for
from sessions.models import Run, Take
from sessions.runs import lifecycle
from students.storage import api as storage
from students.turns import take_turn
from vision.capture.protocol import MAX_TAKE_S
from vision.errors import CamitError
from vision.io.video.sound import Samples, read_sound, write_sound

MAX_BYTES = 200 * 10**6
MAX_STRETCHES = 20
_EARLIEST_MS = -10_000
_LATE_BY = timedelta(minutes=10)
"""How long after its take has ended a page may still be sending."""


def sound_of(take: Take) -> Iterator[tuple[float, Samples]]:
    for path in _stretches(take):
        yield from read_sound(path, int(path.stem) / 1000)


def has_sound(take: Take) -> bool:
    return bool(_stretches(take))


def keep_uploaded_sound(take: Take) -> None:
    """Call this before the upload is removed."""
    _path(take, 0).parent.mkdir(exist_ok=True)
    write_sound(read_sound(take.upload_path), _path(take, 0), MAX_TAKE_S)


@transaction.atomic
def append(take: Take, start_ms: int, offset: int, piece: bytes) -> int:
    """Add a piece, unless it does not start where its file ends. Returns the file's size."""
    take_turn(take.student_id)
    take.refresh_from_db()
    ended_at = max(take.heard_at, take.started_at + timedelta(seconds=take.duration_s))
    if take.state != Take.State.RECORDING and timezone.now() > ended_at + _LATE_BY:
        raise CamitError("This take is over.")
    if not _EARLIEST_MS <= start_ms <= MAX_TAKE_S * 1000:
        raise CamitError("The sound starts outside the take.")
    path, sizes = _path(take, start_ms), {each: each.stat().st_size for each in _stretches(take)}
    if offset != sizes.get(path, 0) or not piece:
        return sizes.get(path, 0)
    if sum(sizes.values()) + len(piece) > MAX_BYTES or len({*sizes, path}) > MAX_STRETCHES:
        raise CamitError(
            f"A take has room for {MAX_BYTES // 10**6} MB of sound, in {MAX_STRETCHES} stretches."
        )
    require_room_for(len(piece))
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(piece)
    storage.save()
    if take.state == Take.State.DONE:
        # The last piece often comes just after the score, when the replay has begun without it.
        take.set(replay_name="")
        lifecycle.start_run(take, Run.Job.REPLAY)
    return offset + len(piece)


def sound_folder(take: Take) -> Path:
    return take.folder / "sound-v1"


def _path(take: Take, start_ms: int) -> Path:
    return sound_folder(take) / f"{start_ms}.audio"


def _stretches(take: Take) -> list[Path]:
    return sorted(_path(take, 0).parent.glob("*.audio"), key=lambda path: int(path.stem))
