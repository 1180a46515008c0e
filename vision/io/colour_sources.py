"""Ordinary video, and landmark tables made from it, as frames."""

import math
from collections.abc import Generator
from functools import partial
from pathlib import Path

import numpy as np

from vision.frame import ColourFrame, Landmarks
from vision.io.footage import read_video
from vision.io.landmark_table import parse_landmarks
from vision.io.source import Source
from vision.io.tables import MAX_TABLE_BYTES

_LONGEST_SIDE_PX = 1280
"""The landmark models look at crops of 224 pixels, and gain nothing from more."""


class VideoSource(Source):
    def __init__(self, path: Path, colour: bool) -> None:
        super().__init__()
        self._footage = read_video(path)

    def _frames(self) -> Generator[ColourFrame, None, None]:
        for picture in self._footage:
            self.progress = self._footage.progress
            yield ColourFrame(picture.time_s, picture.size, partial(picture.rgb, _LONGEST_SIDE_PX))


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
