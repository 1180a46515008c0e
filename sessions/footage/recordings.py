"""A take's stored frames: a camera's packets, or else the table that was uploaded."""

from collections.abc import Callable, Generator, Iterator

import numpy as np

from sessions.models import Take
from vision.capture.protocol import MAX_TAKE_S
from vision.catalog import ANALYSES
from vision.frame import Frame, TableFrame
from vision.io.formats import open_source
from vision.io.source import Source, TruncatedError

_TABLE_FPS = 30


def open_recording(take: Take, colour: bool = True) -> Source:
    source = open_source(take.recording_path, colour=colour, table=ANALYSES[take.kind].table)
    return _AsTake(source) if take.is_table else source


def readable_frames(
    source: Source, progress: Callable[[float], None], warnings: list[str]
) -> Iterator[Frame]:
    """As many frames as can be had, and as a take may have; `warnings` gets why not all."""
    try:
        for frame in source:
            if frame.time_s > MAX_TAKE_S:
                warnings.append(f"only the first {MAX_TAKE_S // 3600} hours were kept")
                break
            progress(source.progress)
            yield frame
    except TruncatedError as error:
        warnings.append(f"the recording is {error}")
    warnings += source.warnings


def shown_rows(table: TableFrame) -> TableFrame:
    """Those that get a reading and a picture in the replay: no more than a camera would give."""
    rows = np.flatnonzero(np.diff(np.rint(table.times_s * _TABLE_FPS), prepend=-1))
    return TableFrame(table.names, table.times_s[rows], table.values[rows])


class _AsTake(Source):
    """A table as one frame, which is quickest to analyse, timed from 0 and no longer than a take may be."""

    def __init__(self, whole: Source) -> None:
        super().__init__()
        self._whole, self.warnings = whole, whole.warnings

    def _frames(self) -> Generator[TableFrame, None, None]:
        for table in self._whole:
            assert isinstance(table, TableFrame)
            times_s = table.times_s - table.times_s[0]
            if not (kept := times_s <= MAX_TAKE_S).all():
                self._warn(f"only the first {MAX_TAKE_S // 3600} hours were analysed")
            yield TableFrame(table.names, times_s[kept], table.values[kept])
