"""Whether an ordinary camera has light enough, the hands in frame, and the view that was taught."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vision.frame import ColourFrame, Landmarks
from vision.posture.webcam.shape import Shape
from vision.results import Value

_DARK = 0.2
_SMALLEST_HAND = 0.09
"""Of the picture's longer side."""

_OTHER_VIEW_DEG = 32.0
"""Playing alone turns the hands by up to 20 degrees from their mean, so a smaller move cannot be told."""

_VIEW_S, _FRAMING_S, _ENOUGH_S = 3.0, 1.0, 0.7


class SetupCheck:
    def __init__(self, taught_view: NDArray | None) -> None:
        self._taught_view = taught_view
        self._pose, self._framing = _RecentMean(_VIEW_S), _RecentMean(_FRAMING_S)

    def update(
        self, frame: ColourFrame, landmarks: Landmarks, shapes: Sequence[Shape | None]
    ) -> dict[str, Value]:
        """`setup` is "ok" or the problem; `view` is side, above or front, once a hand has been watched."""
        seen = [(s, joints) for s, joints in zip(shapes, landmarks.joints_px, strict=True) if s]
        if seen:
            self._pose.add(frame.time_s, np.mean([[*s.view, s.from_side] for s, _ in seen], axis=0))
            small = max(s.length_px for s, _ in seen) < _SMALLEST_HAND * max(frame.size)
            cut = any(frame.size) and any(((j[:, :2] < 0) | (j[:, :2] > frame.size)).any() for _, j in seen)
            self._framing.add(frame.time_s, np.array([small, cut], float))
        return {"setup": self._problem(landmarks.brightness, bool(seen)), "view": self._view()}

    def _problem(self, brightness: float, seen: bool) -> str:
        if seen and self._taught_view is not None and self._pose.lasted_s >= _ENOUGH_S:
            view = self._pose.mean[:3]
            cosine = (
                view @ self._taught_view / (np.linalg.norm(view) * np.linalg.norm(self._taught_view) + 1e-9)
            )
            if cosine < math.cos(math.radians(_OTHER_VIEW_DEG)):
                return "other_view"
        if brightness < _DARK:
            return "too_dark"
        if seen and self._framing.mean.max() > 0.5:
            return "too_small" if self._framing.mean[0] > 0.5 else "cut_off"
        return "ok"

    def _view(self) -> str | None:
        if self._pose.lasted_s < _ENOUGH_S:
            return None
        along, across, _, from_side = self._pose.mean
        if from_side > 0.6:
            return "side"
        return "front" if along > max(across, 0.6) else "above"


class _RecentMean:
    """A plain mean at first, which comes to forget what is older than `memory_s`."""

    def __init__(self, memory_s: float) -> None:
        self._memory_s, self._time_s, self._weight = memory_s, -math.inf, 0.0
        self.mean, self.lasted_s = np.zeros(0), 0.0

    def add(self, time_s: float, values: NDArray) -> None:
        step_s, self._time_s = time_s - self._time_s, time_s
        self.lasted_s = self.lasted_s + step_s if step_s < self._memory_s else 0.0
        self._weight = self._weight * math.exp(-step_s / self._memory_s) + 1
        self.mean = self.mean + (values - self.mean) / self._weight if self.mean.size else values
