"""Ordinary video as frames."""

import math
from collections.abc import Generator
from functools import partial
from pathlib import Path

from vision.frame import ColourFrame
from vision.io.source import Source
from vision.io.video.ahead import ahead
from vision.io.video.reader import VideoReader

_LONGEST_SIDE_PX = 1280
"""The landmark models look at crops of 224 pixels, and gain nothing from more."""
_BATCH_PIXELS = 8_000_000


class VideoSource(Source):
    """Frames outside a time range may be left out. More `threads` decode while the caller works."""

    def __init__(self, path: Path, start_s: float = 0, end_s: float | None = None, threads: int = 1) -> None:
        super().__init__()
        self._video = VideoReader(path, start_s)
        self._start_s, self._end_s, self._threads = start_s, end_s or math.inf, threads

    def _frames(self) -> Generator[ColourFrame, None, None]:
        batch = min(max(_BATCH_PIXELS // max(self._video.stored_pixels, 1), 1), 12)
        return ahead(self._read(), batch, beside=self._threads > 1)

    def _read(self) -> Generator[ColourFrame, None, None]:
        range_s = min(self._end_s, self._video.duration_s or math.inf) - self._start_s
        for picture in self._video:
            if 0 < range_s < math.inf:
                self.progress = min(max((picture.time_s - self._start_s) / range_s, 0), 1)
            else:
                self.progress = self._video.progress
            rgb = partial(picture.rgb, _LONGEST_SIDE_PX)
            yield ColourFrame(
                picture.time_s, picture.size, rgb, grey=picture.grey, stored_as=picture.stored_as
            )
            if picture.time_s > self._end_s:
                return
