"""A table has no picture, so its clips and its player draw some of its columns instead."""

from pathlib import Path

import numpy as np

from sessions.archive.stored import listed
from sessions.models import Take
from vision.frame import TableFrame

_FILE = "traces-v1.npy"
_MOST_COLUMNS = 6
_MOST_POINTS = 600


def write(table: TableFrame, folder: Path) -> list[str]:
    """Keep times, then columns scaled to about 0-1. Gives the names of the columns."""
    known = np.flatnonzero(~np.isnan(table.values).all(axis=0))
    low, high = np.nanpercentile(table.values[:, known], [0.5, 99.5], axis=0)
    moving = np.flatnonzero(high > low)
    # Spread over the table, as neighbouring columns tend to be of one sensor.
    chosen = moving[np.linspace(0, len(moving) - 1, min(len(moving), _MOST_COLUMNS)).round().astype(int)]
    scaled = (table.values[:, known[chosen]] - low[chosen]) / (high - low)[chosen]
    np.save(folder / _FILE, np.vstack([table.times_s, scaled.T]))
    return [table.names[column] for column in known[chosen]]


def read(take: Take, start_s: float, end_s: float) -> dict[str, list]:
    """A few hundred points of this stretch, whatever the size of the table. Unknown is None."""
    kept = np.load(take.folder / take.results_name / _FILE, mmap_mode="r")
    first, last = np.searchsorted(kept[0], [start_s, end_s])
    times_s, *lines = listed(kept[:, first : last + 1 : max((last - first) // _MOST_POINTS, 1)], 3)
    return {"times_s": times_s, "lines": lines, "names": take.summary["traced"]}
