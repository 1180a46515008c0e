"""Ordinary video, and landmark tables made from it, as frames."""

import math
from collections.abc import Generator
from functools import partial
from pathlib import Path

import numpy as np

from vision.frame import ColourFrame, Landmarks
from vision.io.ahead import ahead
from vision.io.footage import read_video
from vision.io.landmark_table import parse_landmarks
from vision.io.source import Source
from vision.io.tables import MAX_TABLE_BYTES

_LONGEST_SIDE_PX = 1280
"""The landmark models look at crops of 224 pixels, and gain nothing from more."""
_BATCH_PIXELS = 8_000_000


class VideoSource(Source):
    """Frames outside a time range may be left out. More `threads` decode while the caller works."""

    def __init__(self, path: Path, start_s: float = 0, end_s: float | None = None, threads: int = 1) -> None:
        super().__init__()
        self._footage = read_video(path, start_s)
        self._start_s, self._end_s, self._threads = start_s, end_s or math.inf, threads

    def _frames(self) -> Generator[ColourFrame, None, None]:
        batch = min(max(_BATCH_PIXELS // max(self._footage.stored_pixels, 1), 1), 12)
        return ahead(self._read(), batch, beside=self._threads > 1)

    def _read(self) -> Generator[ColourFrame, None, None]:
        range_s = min(self._end_s, self._footage.duration_s or math.inf) - self._start_s
        for picture in self._footage:
            if 0 < range_s < math.inf:
                self.progress = min(max((picture.time_s - self._start_s) / range_s, 0), 1)
            else:
                self.progress = self._footage.progress
            rgb = partial(picture.rgb, _LONGEST_SIDE_PX)
            yield ColourFrame(
                picture.time_s, picture.size, rgb, grey=picture.grey, stored_as=picture.stored_as
            )
            if picture.time_s > self._end_s:
                return


class LandmarkSource(Source):
    """Times stay as they are written, as do those of the labels beside the table."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        with path.open("rb") as file:
            self._table = parse_landmarks(file.read(MAX_TABLE_BYTES + 1))

    def _frames(self) -> Generator[ColourFrame, None, None]:
        no_elbows = np.full((2, 2), np.nan, np.float32)
        for index, time_s in enumerate(self._table.times_s.tolist()):
            self.progress = index / len(self._table.times_s)
            landmarks = Landmarks(self._table.landmarks[index], no_elbows, math.nan)
            yield ColourFrame(time_s, (0, 0), trimmed=True, landmarks=landmarks)
