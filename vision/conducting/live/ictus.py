"""Noticing a beat as it falls: the moment at which a stroke runs out."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from vision.measure.arrays import Floats

_SPAN_S = (0.06, 0.12)
"""Speed is taken over this long, more at a slow tempo. A beat shows about half of it late."""
_RUN_OUT = 0.15
"""Of the stroke's top speed."""
_SOONEST_S, _GAP_S = 0.17, 0.7


@dataclass(frozen=True)
class Expectation:
    """What the recent past says of the next beat."""

    noise: float = 0.0
    height: float = math.inf
    beat_s: float = 0.0
    """0 while there is no tempo."""
    bounces: bool = True
    marked: bool = True
    """False if in the last bar the hand went through this beat without a turn."""


class Ictus:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, Floats]] = deque()
        self._last_s = -math.inf
        self._from = np.zeros(3)
        self._top_speed = self._furthest = self._speed = 0.0

    def update(self, time_s: float, point: Floats, expected: Expectation) -> float | None:
        """The time of the beat, if this sample shows one."""
        if not self._recent or time_s - self._recent[-1][0] > _GAP_S:
            self._recent = deque([(time_s, point)])
            self._begin(point)
            return None
        step_s = time_s - self._recent[-1][0]
        span_s = min(max(0.12 * expected.beat_s, _SPAN_S[0]), _SPAN_S[1])
        self._recent.append((time_s, point))
        while time_s - self._recent[1][0] >= span_s:
            self._recent.popleft()
        then_s, then = self._recent[0]
        if expected.bounces:
            gone, speed = self._from[1] - point[1], (then[1] - point[1]) / (time_s - then_s)
        else:
            gone = math.dist(point, self._from)
            speed = float((point - then) @ (point - self._from)) / (gone + 1e-300) / (time_s - then_s)
        self._furthest, self._top_speed = max(self._furthest, gone), max(self._top_speed, speed)
        before, self._speed = self._speed, speed
        if self._has_run_out(time_s - self._last_s, gone, expected):
            late_s = step_s * min(max(speed / (speed - before), 0), 1) if before > 0 > speed else 0.0
            beat_s = (time_s + then_s) / 2 - late_s
        elif not expected.marked and self._is_overdue(
            time_s, math.dist(point, then) / (time_s - then_s), expected
        ):
            beat_s = self._last_s + expected.beat_s
        else:
            if expected.bounces and gone < 0:
                self._begin(point)
            return None
        self._begin(point)
        self._last_s = beat_s
        return beat_s

    def _begin(self, point: Floats) -> None:
        self._from, self._top_speed, self._furthest = point, 0.0, 0.0

    def _has_run_out(self, since_s: float, gone: float, expected: Expectation) -> bool:
        due = since_s > 0.8 * expected.beat_s > 0
        share = (0.03 if due else 0.06) * (1 if expected.bounces else 3)
        if self._furthest < max(share * expected.height, (3.5 if due else 5) * expected.noise):
            return False
        if self._speed >= _RUN_OUT * self._top_speed or since_s < max(_SOONEST_S, 0.4 * expected.beat_s):
            return False
        # A hand that only slows may be noise, or a hitch in the stroke, unless a beat is due.
        come_back = self._furthest - gone > max(3 * expected.noise, 0.1 * self._furthest)
        return due or come_back or self._furthest > max(25 * expected.noise, 0.4 * expected.height)

    def _is_overdue(self, time_s: float, speed: float, expected: Expectation) -> bool:
        return (
            0.05 < time_s - self._last_s - expected.beat_s < 0.25
            and speed * expected.beat_s > 0.1 * expected.height
        )
