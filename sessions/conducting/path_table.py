"""A take that was uploaded as a palm path, and so has no pictures but those that are drawn here."""

from collections import deque
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import TableFrame
from vision.io.drawing.annotate import GROUND, WHITE

_SIZE_PX = np.array([480, 360])
_FILLED = 0.85
_TRAIL_S = 1.5
_TRAIL, _PALM = (163, 173, 255), WHITE


def pictures(table: TableFrame) -> Iterator[NDArray[np.uint8]]:
    """One for each row: the palm and its trail, at one scale throughout."""
    places = table.values[:, [table.names.index(name) for name in ("x", "y")]] * [1, -1]
    seen = ~np.isnan(places.sum(axis=1))
    # Percentiles, as one wild sample would shrink all the rest to a dot.
    low, high = np.percentile(places[seen], [0.5, 99.5], axis=0) if seen.any() else np.zeros((2, 2))
    unit = ((high - low) / _SIZE_PX).max() / _FILLED or 1
    points = (
        np.nan_to_num((places - (low + high) / 2) / unit + _SIZE_PX / 2).clip(0, _SIZE_PX).astype(np.int32)
    )
    ground = np.full((*_SIZE_PX[::-1], 3), GROUND, np.uint8)
    trail: deque[tuple[float, NDArray]] = deque()
    for time_s, point, is_seen in zip(table.times_s.tolist(), points, seen, strict=True):
        rgb = ground.copy()
        while trail and (not is_seen or trail[0][0] < time_s - _TRAIL_S):
            trail.popleft()
        if is_seen:
            trail.append((time_s, point))
            cv2.polylines(rgb, [np.array([each for _, each in trail])], False, _TRAIL, 3, cv2.LINE_AA)
            cv2.circle(rgb, point.tolist(), 9, _PALM, cv2.FILLED, cv2.LINE_AA)
        yield rgb
