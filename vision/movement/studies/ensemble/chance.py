"""What chance would give: the same two series, with one of them shifted far in time.

A shift keeps each performer's own rhythm, bursts and gaps, and removes only their timing against the other.
Shuffling samples would lose those too, and call any two smooth movements coordinated.
"""

import numpy as np
from numpy.typing import NDArray

from vision.measure.arrays import Floats

LEVEL = 0.05
LEAST_SHIFTS = 20
_MOST_SHIFTS = 100


def shifts(samples: int, apart: int) -> NDArray[np.int64]:
    """Evenly round the recording, from 0. So the true timing is one of equals, and its rank is an exact test.

    Shifts nearer than `apart` would see the same lags as each other.
    """
    count = max(min(samples // apart, _MOST_SHIFTS), 1)
    return np.arange(count) * samples // count


def p_values(strengths: Floats) -> tuple[Floats, Floats]:
    """From shape (pairs, shifts), the true timing first: each pair's p, and its p among all the pairs.

    The second compares a pair with the strongest pair of each shift (Westfall and Young's max-T). A pair
    that is known at too few shifts has neither.
    """
    alone, among = np.full((2, len(strengths)), np.nan)
    counts = np.isfinite(strengths).sum(axis=1)
    if (tested := np.isfinite(strengths[:, 0]) & (counts >= LEAST_SHIFTS)).any():
        found = strengths[tested]
        scores = (found - np.nanmean(found, axis=1)[:, None]) / (np.nanstd(found, axis=1)[:, None] + 1e-9)
        alone[tested] = (found >= found[:, :1]).sum(axis=1) / counts[tested]
        among[tested] = (np.fmax.reduce(scores, axis=0) >= scores[:, :1]).mean(axis=1)
    return alone, np.maximum(alone, among)
