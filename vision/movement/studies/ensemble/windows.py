"""Windowed lagged cross-correlation, after Boker and others (2002)."""

import numba
import numpy as np
from numpy.typing import NDArray

from vision.measure.arrays import Floats
from vision.measure.gapped import between_samples

Packed = NDArray[np.float32]

# Of two peaks that are this nearly equal, the one nearer to no lag is taken: a steady beat has one a period.
_AS_HIGH = 0.9


def pack(scores: Floats) -> Packed:
    """Standard scores for the kernel: a row of values, 0 in gaps, and a row that marks the known."""
    return np.array([np.nan_to_num(scores), np.isfinite(scores)], np.float32)


def correlograms(
    first: Packed, second: Packed, starts: NDArray, size: int, reach: int
) -> NDArray[np.float32]:
    """Pearson's r in each window at lags from `-reach` to `reach` samples, shape (windows, lags).

    Each is first rid of its straight line, or two who both grow livelier would seem to be in step.
    At a positive lag the second moves later. A window needs `size + reach` samples from its start. It has no
    r where the two share under half of it, or where either is still.
    """
    return _correlograms(first, second, np.ascontiguousarray(starts, np.int64), int(size), int(reach))


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _correlograms(
    first: Packed, second: Packed, starts: NDArray, size: int, reach: int
) -> NDArray[np.float32]:
    found = np.full((len(starts), 2 * reach + 1), np.nan, np.float32)
    ramp = np.linspace(-1, 1, size).astype(np.float32)
    for row in range(len(starts)):
        for column in range(2 * reach + 1):
            # Whichever is later is the one that slides, so swapping the two only mirrors the result.
            here, there = starts[row] + max(reach - column, 0), starts[row] + max(column - reach, 0)
            a, has_a = first[0, here : here + size], first[1, here : here + size]
            b, has_b = second[0, there : there + size], second[1, there : there + size]
            n = sum_a = sum_b = sum_aa = sum_bb = sum_ab = sum_t = sum_tt = sum_ta = sum_tb = np.float32(0)
            for i in range(size):
                both = has_a[i] * has_b[i]
                x, y, t = a[i] * both, b[i] * both, ramp[i] * both
                n += both
                sum_a, sum_b, sum_t = sum_a + x, sum_b + y, sum_t + t
                sum_aa, sum_bb, sum_tt = sum_aa + x * x, sum_bb + y * y, sum_tt + t * t
                sum_ab, sum_ta, sum_tb = sum_ab + x * y, sum_ta + t * x, sum_tb + t * y
            if 2 * n < size:
                continue
            spread_t = n * sum_tt - sum_t * sum_t
            rise_a, rise_b = n * sum_ta - sum_t * sum_a, n * sum_tb - sum_t * sum_b
            spread_a = n * sum_aa - sum_a * sum_a - rise_a * rise_a / spread_t
            spread_b = n * sum_bb - sum_b * sum_b - rise_b * rise_b / spread_t
            # Less spread than this is rounding.
            if spread_a > 1e-4 * n * sum_aa and spread_b > 1e-4 * n * sum_bb:
                shared = n * sum_ab - sum_a * sum_b - rise_a * rise_b / spread_t
                found[row, column] = shared / np.sqrt(1.0 * spread_a * spread_b)
    return found


def heights(grams: NDArray, signed: bool) -> NDArray:
    """Each window's highest r, or with `signed` its farthest from 0. NaN unless every lag has one."""
    return (abs(grams) if signed else grams).max(axis=-1)


def peaks(grams: NDArray, signed: bool) -> tuple[Floats, Floats]:
    """Each window's r at its peak, and the lag of that in samples.

    Where r still rises at the longest lag, that r is given, and the lag is unknown.
    """
    sizes, reach = abs(grams) if signed else grams, grams.shape[1] // 2
    highest, inner = heights(grams, signed), sizes[:, 1:-1]
    tops = (inner > sizes[:, :-2]) & (inner >= sizes[:, 2:]) & (inner >= _AS_HIGH * highest[:, None])
    nearest = 1 + np.where(tops, abs(np.arange(1 - reach, reach)) - inner / 2, np.inf).argmin(axis=1)
    rows, peaked = np.arange(len(grams)), tops.any(axis=1)
    lags = nearest - reach + between_samples(*(sizes[rows, nearest + step] for step in (-1, 0, 1)))
    r = grams[rows, np.where(peaked, nearest, sizes.argmax(axis=1))]
    return r.astype(np.float64), np.where(peaked, lags, np.nan)
