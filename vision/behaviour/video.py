"""Video as a series, by space-time filtering: where in the picture things move, how much, and which way."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.errors import InputError
from vision.frame import Frame, TableFrame, colour_of

_ROWS, _COLUMNS = 3, 4
_SIZE_PX = (96, 72)
_EVERY_S = 1 / 12.5
_LONGEST_STEP_S = 1.0
_NOISE = 0.03
"""A change below this share of the picture's contrast is the sensor's or the codec's."""
_FLAT = 1e-4
"""Keeps the direction of a cell with no edges in it at 0."""

NAMES = tuple(
    f"{measure}_{row}_{column}"
    for measure in ("change", "rightward", "downward")
    for row in range(_ROWS)
    for column in range(_COLUMNS)
)


class SpaceTimeFilter:
    """One instance a recording. It gives about twelve rows a second, whatever the video's rate.

    Only change is kept, never appearance, so that another day's clothes or light are not a behaviour.
    """

    def __init__(self) -> None:
        self._last: NDArray[np.float32] | None = None
        self._last_s = 0.0

    def __call__(self, frame: Frame) -> NDArray[np.float64] | None:
        """The values of `NAMES`, or None for a frame that is passed over. NaN where nothing came before."""
        picture, step_s = colour_of(frame), frame.time_s - self._last_s
        if picture is None or (self._last is not None and step_s < _EVERY_S - 0.015):
            return None
        last, now = self._last, _small(picture())
        self._last, self._last_s = now, frame.time_s
        if last is None or step_s > _LONGEST_STEP_S:
            return np.full(len(NAMES), np.nan)
        change = now - last
        change -= np.clip(change, -_NOISE, _NOISE)
        change *= _EVERY_S / step_s
        slopes = np.gradient((now + last) / 2)[::-1]
        edges = _by_cell(slopes[0] ** 2 + slopes[1] ** 2) + _FLAT
        measures = np.array([_by_cell(abs(change)), *(-_by_cell(change * each) / edges for each in slopes)])
        # Roots keep a moving hand in sight beside a moving body.
        return (np.sign(measures) * np.sqrt(abs(measures))).ravel().astype(np.float64)


def table_of(times_s: list[float], rows: list[NDArray[np.float64]]) -> TableFrame:
    if not rows:
        raise InputError("it has no colour pictures to find behaviours in")
    return TableFrame(NAMES, np.array(times_s), np.array(rows))


def _small(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    grey = cv2.resize(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), _SIZE_PX, interpolation=cv2.INTER_AREA)
    smooth = np.asarray(cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 1.2), np.float32)
    # A camera that changes its exposure then changes nothing.
    return (smooth - smooth.mean()) / max(smooth.std(), 8)


def _by_cell(picture: NDArray) -> NDArray:
    return picture.reshape(_ROWS, _SIZE_PX[1] // _ROWS, _COLUMNS, -1).mean(axis=(1, 3))
