"""The step that runs first on ordinary video: find the hands' landmarks, fifteen times a second."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from vision.frame import SIDES, ColourFrame, Landmarks
from vision.landmarks.tracker import HandTracker

_LOOK_EVERY_S = 1 / 15
_EARLY_S = 0.02
"""A frame may be this early and still be looked at, since cameras do not keep exact time."""


class WebcamTrimmer:
    def __init__(self, mirrored: bool) -> None:
        self._tracker = HandTracker(mirrored=mirrored)
        self._due_s = -math.inf

    def __call__(self, frame: ColourFrame) -> ColourFrame:
        if frame.picture is None or frame.time_s < self._due_s - _EARLY_S:
            return replace(frame, trimmed=True)
        self._due_s = max(self._due_s, frame.time_s - _EARLY_S / 2) + _LOOK_EVERY_S
        picture = cache(frame.picture)
        return replace(frame, picture=picture, trimmed=True, landmarks=self._look(frame, picture()))

    def _look(self, frame: ColourFrame, rgb: NDArray[np.uint8]) -> Landmarks:
        hands, scale = self._tracker.track(frame.time_s, rgb), frame.size[0] / rgb.shape[1]
        joints_px, elbows_px = np.full((2, 21, 3), np.nan, np.float32), np.full((2, 2), np.nan, np.float32)
        for index, side in enumerate(SIDES):
            for found, into in ((hands.landmarks[side], joints_px), (hands.elbows[side], elbows_px)):
                if found is not None:
                    into[index] = found * scale
        # White keys and skin, rather than the mean: a black piano fills much of a well-lit picture.
        return Landmarks(joints_px, elbows_px, float(np.percentile(rgb[::16, ::16, 1], 95)) / 255)
