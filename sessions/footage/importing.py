"""From an uploaded file to a take's recording."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sessions.footage.recordings import readable_frames
from sessions.footage.sound import keep_uploaded_sound
from sessions.models import Take
from vision.catalog import ANALYSES
from vision.errors import InputError
from vision.frame import Frame
from vision.io.formats import SUFFIXES, open_source
from vision.io.packets.codec import Encoder
from vision.io.packets.recording import RecordingWriter


def import_upload(take: Take, progress: Callable[[float], None]) -> None:
    warnings: list[str] = []
    with naming_the_file(take.upload_name):
        if take.is_table:
            ANALYSES[take.kind].table(take.upload_path)
            take.upload_path.replace(take.recording_path)
            return
        store(take, readable_frames(open_source(take.upload_path), progress, warnings))
    take.set(recording_warnings=warnings)
    if take.upload_path.suffix not in SUFFIXES:
        keep_uploaded_sound(take)
    # The trimmed recording stands in for it. The original is many times larger, and shows the whole room.
    take.upload_path.unlink(missing_ok=True)


@contextmanager
def naming_the_file(name: str) -> Iterator[None]:
    """A reader's error says what is wrong, and the user needs to know with which file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"“{name}” cannot be read: {error}") from error


def store(take: Take, frames: Iterable[Frame]) -> None:
    """Trim the frames into the take's recording, which appears whole or not at all."""
    trim, encoder = ANALYSES[take.kind].trimmer(mirrored=take.upload_mirrored), Encoder()
    # Named like results, so that what a crash leaves is removed with the outdated ones.
    with tempfile.TemporaryDirectory(
        dir=take.folder, prefix="results-", ignore_cleanup_errors=True
    ) as scratch:
        path = Path(scratch) / take.recording_path.name
        with RecordingWriter(path) as writer:
            for frame in frames:
                writer.append(encoder.encode(trim(frame)))
        path.replace(take.recording_path)
