"""A take's stored frames: a camera's packets, or else the table that was uploaded."""

from collections.abc import Generator

import numpy as np

from sessions.models import Take
from vision.catalog import ANALYSES
from vision.frame import TableFrame
from vision.io.sources import Source, open_source

_TABLE_FPS = 30


def open_recording(take: Take, colour: bool = True) -> Source:
    source = open_source(take.recording_path, colour=colour, table=ANALYSES[take.kind].table)
    return _InBlocks(source) if take.is_table else source


class _InBlocks(Source):
    """A table is read as one frame. The replay needs a reading for each moment, timed from 0."""

    def __init__(self, whole: Source) -> None:
        super().__init__()
        self._whole, self.warnings = whole, whole.warnings

    def _frames(self) -> Generator[TableFrame, None, None]:
        for table in self._whole:
            assert isinstance(table, TableFrame)
            times_s = table.times_s - table.times_s[0]
            ends = [*np.flatnonzero(np.diff(np.rint(times_s * _TABLE_FPS))) + 1, len(times_s)]
            for start, end in zip([0, *ends], ends, strict=False):
                self.progress = end / len(times_s)
                yield TableFrame(table.names, times_s[start:end], table.values[start:end])
