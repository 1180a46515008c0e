"""A take that was uploaded as a palm path, and so has no pictures but those that are drawn here."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import TableFrame
from vision.io.drawing.annotate import GROUND, WHITE

_SIZE_PX = np.array([480, 360])
_LONG_S = 10 * 60
"""A longer path is drawn at half the size, or its replay would take minutes to encode."""
_FILLED = 0.85
_TRAIL_S = 1.5
_TRAIL, _PALM = (163, 173, 255), WHITE


def pictures(table: TableFrame) -> Iterator[NDArray[np.uint8]]:
    """One for each row: the palm and its trail, at one scale throughout."""
    shrink = 2 if np.ptp(table.times_s) > _LONG_S else 1
    size_px = _SIZE_PX // shrink
    places = table.values[:, [table.names.index(name) for name in ("x", "y")]] * [1, -1]
    seen = ~np.isnan(places.sum(axis=1))
    # Percentiles, as one wild sample would shrink all the rest to a dot.
    low, high = np.percentile(places[seen], [0.5, 99.5], axis=0) if seen.any() else np.zeros((2, 2))
    unit = ((high - low) / size_px).max() / _FILLED or 1
    points = np.nan_to_num((places - (low + high) / 2) / unit + size_px / 2).clip(0, size_px).astype(np.int32)
    ground = np.full((*size_px[::-1], 3), GROUND, np.uint8)
    # A trail begins afresh after the palm was lost.
    rows = np.arange(len(points))
    firsts = np.maximum(
        np.searchsorted(table.times_s, table.times_s - _TRAIL_S), np.maximum.accumulate(~seen * (rows + 1))
    )
    for row, first in enumerate(firsts.tolist()):
        rgb = ground.copy()
        if seen[row]:
            cv2.polylines(rgb, [points[first : row + 1]], False, _TRAIL, 4 - shrink, cv2.LINE_AA)
            cv2.circle(rgb, points[row].tolist(), 9 // shrink, _PALM, cv2.FILLED, cv2.LINE_AA)
        yield rgb
