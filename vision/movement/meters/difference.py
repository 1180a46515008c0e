"""Quantity of motion: how much of a region differs from a background that keeps adapting."""

import cv2
import numpy as np
from numba import njit
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from vision.movement.picture import Grey, Picture
from vision.movement.regions import Box
from vision.movement.scene.camera import View

_ONE = 128
"""The background is kept in 128ths of a grey level."""
_FEWEST_ROWS = 240
_EDGE_SLACK = 0.1
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Background:
    """One for the whole picture, so that a region can be moved, or carried by a pan, without a seam.

    Of a tall picture only every so many rows are kept, which leaves a share of pixels as it is.
    """

    def __init__(self, picture: Picture, alpha: float, threshold: float) -> None:
        self._alpha = float(alpha)
        self._every = max(len(picture.grey) // _FEWEST_ROWS, 1)
        self._pixel = complex(picture.pixel.real, picture.pixel.imag * self._every)
        self._levels = self._rows(picture)
        self._threshold = np.full((1, picture.grey.shape[1]), threshold, np.uint8)
        self._changed: NDArray = np.zeros(self._levels.shape, np.uint8)

    def update(self, picture: Picture, step: View, gain: float) -> None:
        """Compare and adapt, after allowing for the camera's `step` and the light's `gain`."""
        limits: NDArray = self._threshold
        if abs(gain - 1) > 0.01:
            self._levels = np.minimum(self._levels * np.float32(gain), 255 * _ONE).astype(np.uint16)
        if step != View():
            self._carry(picture, step)
            # A carried background is a little blurred and a little out of place, which shows at every edge.
            edges = cv2.morphologyEx(picture.grey[:: self._every], cv2.MORPH_GRADIENT, _NEIGHBOURS)
            limits = cv2.convertScaleAbs(edges, alpha=_EDGE_SLACK, beta=int(limits[0, 0]))
        # The decoder pads its rows. As one run of bytes they can be read at full speed, and need no copy.
        grey, (height, width), stride = picture.grey, picture.grey.shape, picture.grey.strides[0]
        run = as_strided(grey, [(height - 1) * stride + width], [1], writeable=False)
        _compare_and_adapt(run, stride * self._every, self._levels, limits, self._changed, self._alpha)

    def changed_share(self, box: Box) -> float:
        """Of a box that lies within the picture."""
        (height, width), across, down = self._changed.shape, self._pixel.real, self._pixel.imag
        left, top = min(round(box.x / across), width - 1), min(round(box.y / down), height - 1)
        right, bottom = round((box.x + box.w) / across), round((box.y + box.h) / down)
        changed = self._changed[top : max(bottom, top + 1), left : max(right, left + 1)]
        return cv2.countNonZero(changed) / changed.size

    def _rows(self, picture: Picture) -> NDArray[np.uint16]:
        return np.multiply(picture.grey[:: self._every], _ONE, dtype=np.uint16)

    def _carry(self, picture: Picture, step: View) -> None:
        half = (step.zoom - 1) / 2
        x, y = step.shift.real / self._pixel.real + half, step.shift.imag / self._pixel.imag + half
        matrix = np.array([[step.zoom, 0, x], [0, step.zoom, y]])
        # What has just come into view is its own background.
        levels = self._rows(picture)
        cv2.warpAffine(self._levels, matrix, levels.shape[::-1], levels, borderMode=cv2.BORDER_TRANSPARENT)
        self._levels = levels


@njit(cache=True, nogil=True)
def _compare_and_adapt(
    grey: Grey, stride: int, levels: NDArray, limits: Grey, changed: Grey, alpha: float
) -> None:
    # Every step is cast back to 16 bits, or the compiler would work on a quarter as many pixels at once.
    share = np.float32(alpha)
    for y in range(len(levels)):
        now, was, limit, out = grey[y * stride :], levels[y], limits[y % len(limits)], changed[y]
        for x in range(len(was)):
            gap = np.int16(np.int16(now[x]) * _ONE - np.int16(was[x]))
            out[x] = np.int16(abs(gap)) > np.int16(np.int16(limit[x]) * _ONE)
            was[x] += np.int16(np.int32(np.float32(gap) * share))
