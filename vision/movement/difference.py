"""Quantity of motion: how much of a region differs from a background that keeps adapting."""

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.movement.camera import View
from vision.movement.picture import Grey, Picture
from vision.movement.regions import Box

_ONE = 128
"""The background is kept in 128ths of a grey level."""
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Background:
    """One for the whole picture, so that a region can be moved, or carried by a pan, without a seam."""

    def __init__(self, picture: Picture, alpha: float, threshold: float) -> None:
        self._alpha, self._threshold = round(alpha * 2**15), threshold
        self._pixel = picture.pixel
        self._levels = _as_background(picture.grey)
        self._away: NDArray = np.zeros_like(picture.grey)

    def update(self, picture: Picture, step: View, gain: float) -> None:
        """Compare and adapt, after allowing for the camera's `step` and the light's `gain`."""
        if abs(gain - 1) > 0.01:
            self._levels = np.minimum(self._levels * np.float32(gain), 255 * _ONE).astype(np.uint16)
        if step != View():
            self._carry(picture, step)
        _compare_and_adapt(picture.grey.ravel(), self._levels.ravel(), self._away.ravel(), self._alpha)
        if step != View():
            # A carried background is a little blurred and a little out of place, which shows at every edge.
            edges = cv2.morphologyEx(picture.grey, cv2.MORPH_GRADIENT, _NEIGHBOURS)
            cv2.addWeighted(self._away, 1, edges, -0.15, 0, self._away)

    def changed_share(self, box: Box) -> float:
        """Of a box that lies within the picture."""
        height, width = self._away.shape
        left, top = (
            min(round(box.x / self._pixel.real), width - 1),
            min(round(box.y / self._pixel.imag), height - 1),
        )
        right, bottom = round((box.x + box.w) / self._pixel.real), round((box.y + box.h) / self._pixel.imag)
        away = self._away[top : max(bottom, top + 1), left : max(right, left + 1)]
        return cv2.countNonZero(cv2.threshold(away, self._threshold, 1, cv2.THRESH_BINARY)[1]) / away.size

    def _carry(self, picture: Picture, step: View) -> None:
        half = (step.zoom - 1) / 2
        x, y = step.shift.real / self._pixel.real + half, step.shift.imag / self._pixel.imag + half
        matrix = np.array([[step.zoom, 0, x], [0, step.zoom, y]])
        # What has just come into view is its own background.
        levels = _as_background(picture.grey)
        cv2.warpAffine(self._levels, matrix, levels.shape[::-1], levels, borderMode=cv2.BORDER_TRANSPARENT)
        self._levels = levels


def _as_background(grey: Grey) -> NDArray[np.uint16]:
    return np.multiply(grey, _ONE, dtype=np.uint16)


@njit(cache=True, nogil=True)
def _compare_and_adapt(grey: Grey, levels: NDArray[np.uint16], away: Grey, alpha: int) -> None:
    # Every step is cast back to 16 bits, or the compiler would work on a quarter as many pixels at once.
    share = np.int16(min(alpha, 2**15 - 1))
    for i in range(len(grey)):
        gap = np.int16(np.int16(grey[i]) * _ONE - np.int16(levels[i]))
        away[i] = np.uint16(np.int16(abs(gap)) + _ONE // 2) >> 7
        levels[i] += np.int16(np.int32(np.int32(gap) * np.int32(share)) >> 15)
