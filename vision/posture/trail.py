"""How fast a hand is travelling, for either kind of camera."""

import math
from collections import deque

from numpy.typing import NDArray


class Trail:
    """A hand's places over the last `memory_s`, as one step alone would show mostly jitter."""

    def __init__(self, memory_s: float) -> None:
        self._memory_s = memory_s
        self._places: deque[tuple[float, NDArray]] = deque()

    def add(self, time_s: float, place: NDArray) -> tuple[float, float]:
        """The seconds since the last place, infinite for the first, and the speed in its unit a second."""
        step_s = time_s - self._places[-1][0] if self._places else math.inf
        self._places.append((time_s, place))
        while len(self._places) > 1 and time_s - self._places[1][0] >= self._memory_s:
            self._places.popleft()
        then_s, before = self._places[0]
        return step_s, math.dist(place, before) / max(time_s - then_s, self._memory_s)
