"""Dynamic time warping: the one kernel that conducting and behaviour discovery share.

A sequence has shape (steps,) or (steps, columns), at least one step, and no NaN. The distance is the root of
the least sum of squared differences along a warping path. With `band`, a path strays fewer than that many
steps from the diagonals through the two corners.
"""

import math
from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from vision.measure.arrays import Floats, Indices


def distance(a: ArrayLike, b: ArrayLike, band: int = 0) -> float:
    return _distance(*_pair(a, b), band)


def warp(a: ArrayLike, b: ArrayLike, band: int = 0) -> tuple[float, Indices]:
    """The distance, and the path as rows of (step of `a`, step of `b`), from first to last."""
    return _warp(*_pair(a, b), band)


def distances(
    these: Sequence[ArrayLike], those: Sequence[ArrayLike] | None = None, band: int = 0
) -> tuple[Floats, Indices]:
    """Every pair's distance and the length of its path, each of shape (these, those).

    Without `those`, the pairs are among `these`.
    """
    rows, row_ends = _packed(these)
    columns, column_ends = (rows, row_ends) if those is None else _packed(those)
    return _distances(*_pair(rows, columns), row_ends, column_ends, band, those is None)


def _steps(sequence: ArrayLike) -> Floats:
    steps = np.asarray(sequence, np.float64)
    if not steps.size:
        raise ValueError("A sequence needs at least one step.")
    return steps.reshape(len(steps), -1)


def _packed(sequences: Sequence[ArrayLike]) -> tuple[Floats, Indices]:
    parts = [_steps(each) for each in sequences]
    return np.concatenate(parts), np.cumsum([0, *map(len, parts)])


def _pair(a: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats]:
    """By column, with `b` backwards, so that both are read in order along an anti-diagonal."""
    first, second = _steps(a), _steps(b)
    if first.shape[1] != second.shape[1]:
        raise ValueError("The sequences have different columns.")
    return first.T.copy(), second[::-1].T.copy()


@njit(cache=True, nogil=True, fastmath={"nnan", "contract", "nsz"})
def _fill(a: Floats, a0: int, n: int, b: Floats, b0: int, m: int, band: int, sums: Floats) -> float:
    """The cells of one anti-diagonal do not depend on each other, so the processor does several at once.

    Row `k + 2` of `sums`, counted round and round, holds cell (i, k - i) at `i + 1`.
    """
    rows, one = sums.shape[0], np.uint64(1)
    above, below = (max(m - n, 0) + band - 1, max(n - m, 0) + band - 1) if band else (m, n)
    sums[0, :2], sums[1, :2] = np.inf, np.inf
    sums[0, 0] = 0
    older, old, new = 0, 1, 2
    for k in range(n + m - 1):
        low, high = max(0, k - m + 1, (k - above + 1) >> 1), min(n - 1, k, (k + below) >> 1)
        # Unsigned, or each index would be checked for counting from the end.
        at, count = np.uint64(low), np.uint64(max(high - low + 1, 0))
        in_a, in_b = np.uint64(a0 + low), np.uint64(b0 + m - 1 - k + low)
        for i in range(count):
            gap = a[0, in_a + i] - b[0, in_b + i]
            best = min(min(sums[old, at + i], sums[old, at + i + one]), sums[older, at + i])
            sums[new, at + i + one] = best + gap * gap
        for column in range(1, a.shape[0]):
            for i in range(count):
                gap = a[column, in_a + i] - b[column, in_b + i]
                sums[new, at + i + one] += gap * gap
        sums[new, low], sums[new, high + 2] = np.inf, np.inf
        older, old, new = old, new, new + 1 if new + 1 < rows else 0
    return math.sqrt(sums[old, n])


@njit(cache=True, nogil=True)
def _trace(sums: Floats, n: int, m: int, path: Indices) -> int:
    """Write the path into the end of `path`, and return its length."""
    i, j, length = n - 1, m - 1, 0
    while True:
        length += 1
        path[-length, 0], path[-length, 1] = i, j
        if i + j == 0:
            return length
        both, up, left = sums[i + j, i], sums[i + j + 1, i], sums[i + j + 1, i + 1]
        if i and j and both <= min(up, left):
            i, j = i - 1, j - 1
        elif i and (up <= left or not j):
            i -= 1
        else:
            j -= 1


@njit(cache=True, nogil=True)
def _distance(a: Floats, b: Floats, band: int) -> float:
    n, m = a.shape[1], b.shape[1]
    return _fill(a, 0, n, b, 0, m, band, np.empty((3, n + 2)))


@njit(cache=True, nogil=True)
def _warp(a: Floats, b: Floats, band: int) -> tuple[float, Indices]:
    n, m = a.shape[1], b.shape[1]
    sums, path = np.empty((n + m + 1, n + 2)), np.empty((n + m, 2), np.int64)
    return _fill(a, 0, n, b, 0, m, band, sums), path[-_trace(sums, n, m, path) :]


@njit(cache=True, nogil=True)
def _distances(
    a: Floats, b: Floats, a_ends: Indices, b_ends: Indices, band: int, mirror: bool
) -> tuple[Floats, Indices]:
    a_steps, b_steps = a_ends[1:] - a_ends[:-1], b_ends[1:] - b_ends[:-1]
    most = a_steps.max() + b_steps.max()
    sums, path = np.empty((most + 1, a_steps.max() + 2)), np.empty((most, 2), np.int64)
    found, lengths = np.empty((len(a_steps), len(b_steps))), np.empty((len(a_steps), len(b_steps)), np.int64)
    for row, n in enumerate(a_steps):
        for column, m in enumerate(b_steps):
            if mirror and column < row:
                found[row, column], lengths[row, column] = found[column, row], lengths[column, row]
            else:
                found[row, column] = _fill(
                    a, a_ends[row], n, b, b_ends[-1] - b_ends[column + 1], m, band, sums
                )
                lengths[row, column] = _trace(sums, n, m, path)
    return found, lengths
