"""Step 1: the series is cut at breaks, at change points, and into windows where it does not change."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.behaviour.features import Features, Steps
from vision.behaviour.series import RATE, Piece

_SHORTEST, _LONGEST = round(2.25 * RATE), 12 * RATE
_DIMENSIONS = 32
_CUT = 0.25 * RATE
"""What a cut must gain, in steps' worth of variance."""
_MID_MOVEMENT = 0.65 * RATE
"""And as much again for each unit of bustle. A gesture changes most in its middle, but ends in a pause."""


def segments_of(kernel: Steps, features: Features, stretches: Sequence[Piece]) -> list[Piece]:
    """The cuts that leave least variance within segments, once each has been paid for."""
    segments: list[Piece] = []
    for first, last in stretches:
        steps = np.ascontiguousarray(kernel[first:last, :_DIMENSIONS], np.float64)
        costs = features.reluctance * (_CUT + _MID_MOVEMENT * features.bustle[first:last].astype(np.float64))
        starts = _best_starts(steps, costs, min(_SHORTEST, last - first), _LONGEST)
        cuts = [last]
        while cuts[-1] > first:
            cuts.append(first + int(starts[cuts[-1] - first]))
        segments += pairwise(reversed(cuts))
    return segments


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _best_starts(steps: NDArray, costs: NDArray, shortest: int, longest: int) -> NDArray:
    """For each step, where the last segment starts in the best cutting of all before it."""
    count, width = steps.shape
    best, starts, total = np.zeros(count + 1), np.zeros(count + 1, np.int64), np.zeros(width)
    for end in range(1, count + 1):
        best[end] = -np.inf
        total[:] = 0
        for start in range(end - 1, max(end - longest, 0) - 1, -1):
            square = 0.0
            for axis in range(width):
                total[axis] += steps[start, axis]
                square += total[axis] * total[axis]
            gain = best[start] + square / (end - start) - costs[start]
            if end - start >= shortest and gain > best[end]:
                best[end], starts[end] = gain, start
    return starts
