"""A conductor's pose in ordinary video, from the body model.

The hand models are not used: a conducting hand is small, blurred and often closed round a baton.
"""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from vision.frame import ColourFrame, Pose
from vision.landmarks.body import SHOULDERS, Body, BodyTracker

_SHOULDER_WIDTH_M = 0.36
_SCALE_LOOKS = 300
"""The scale is a mean over this many looks, or its jitter would move the palms."""
_LEAST_STEP_S = 1 / 45
"""Every frame of a 30 fps camera is looked at, and every other one of a 60 fps camera."""


class ColourPalms:
    def __init__(self, mirrored: bool) -> None:
        self._tracker = BodyTracker()
        self._arms = (1, 0) if mirrored else (0, 1)
        self._looked_s = -math.inf
        self._width_px, self._looks = 0.0, 0

    def __call__(self, frame: ColourFrame) -> ColourFrame:
        if frame.picture is None or frame.time_s - self._looked_s < _LEAST_STEP_S:
            return replace(frame, trimmed=True)
        self._looked_s, picture = frame.time_s, cache(frame.picture)
        body = self._tracker.track(frame.time_s, picture())
        pose = self._pose(body, frame.size, frame.size[0] / picture().shape[1]) if body else Pose.unseen()
        return replace(frame, picture=picture, trimmed=True, pose=pose)

    def _pose(self, body: Body, size: tuple[int, int], scale: float) -> Pose:
        # With the model's own depth, so that turning to one side does not narrow the shoulders.
        width_px = scale * math.dist(*body.landmarks[list(SHOULDERS)])
        self._looks = min(self._looks + 1, _SCALE_LOOKS)
        self._width_px += (width_px - self._width_px) / self._looks
        points_px = scale * np.array([[body.palm(arm), body.shoulder(arm)] for arm in self._arms])
        points_m = np.full((2, 2, 3), np.nan, np.float32)
        points_m[..., :2] = (points_px - np.divide(size, 2)) * (1, -1) * _SHOULDER_WIDTH_M / self._width_px
        return Pose(points_m[:, 0], points_m[:, 1], points_px[:, 0].astype(np.float32))
