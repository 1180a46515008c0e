"""Any recording, whatever its form, as frames."""

from collections.abc import Callable
from pathlib import Path

from vision.errors import InputError
from vision.io.depth.folder import FolderSource
from vision.io.depth.realsense_file import RealSenseSource
from vision.io.packets import recording
from vision.io.source import Source
from vision.io.tables.landmarks import LandmarkSource
from vision.io.video.source import VideoSource

Reader = Callable[[Path], Source]

_DEPTH_READERS: dict[str, Callable[[Path, bool], Source]] = {
    ".bag": RealSenseSource,
    ".db3": RealSenseSource,
    ".zip": FolderSource,
    recording.SUFFIX: recording.RecordingSource,
}
SUFFIXES = tuple(_DEPTH_READERS)
"""Of depth recordings."""
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


def open_source(
    path: Path, *, colour: bool = True, table: Reader = LandmarkSource, video: Reader = VideoSource
) -> Source:
    """The recording at `path`, known by its suffix; any other is tried as a video.

    `colour=False` skips the colour of a depth recording, which is quicker. `table` reads it if it is a table.

    A file that is not what its name says raises InputError, here or in place of the first frame. One that
    is damaged further on raises TruncatedError after its last good frame.
    """
    if not path.exists():
        raise InputError("there is no such file or folder")
    if path.is_dir():
        return FolderSource(path, colour)
    if path.stat().st_size == 0:
        raise InputError("the file is empty")
    suffix = path.suffix.lower()
    if suffix in _DEPTH_READERS:
        return _DEPTH_READERS[suffix](path, colour)
    return table(path) if suffix in TABLE_SUFFIXES else video(path)
