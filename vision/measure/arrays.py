"""The kinds of array that the analyses pass about, and how their rows are picked."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]


def runs(values: NDArray, breaks: ArrayLike | None = None) -> list[tuple[int, int]]:
    """The first row of each run of equal values, and the one after its last. Each of `breaks` starts one."""
    edges = np.concatenate([[0, len(values)], np.flatnonzero(values[1:] != values[:-1]) + 1])
    return list(pairwise(np.unique(edges if breaks is None else np.append(edges, breaks)).tolist()))


def true_runs(flags: Flags) -> Indices:
    """The same of the rows that are true, shape (runs, 2)."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def rows_between(times_s: Floats, start_s: float, end_s: float) -> slice:
    """Of rising times, those from the start up to the end."""
    return slice(*np.searchsorted(times_s, [start_s, end_s]).tolist())


def spread_rows(count: int, most: int) -> Indices:
    """Up to `most` of `count` rows, evenly from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)
