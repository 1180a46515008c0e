"""Turned squares of a picture, which is all that the models ever see.

Points of the picture are complex numbers, x + iy in pixels, with (0, 0) at the first pixel's outer corner.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
Points = NDArray[np.complexfloating]

UP = -1j


def flat(landmarks: NDArray[np.floating]) -> Points:
    """Rows that start with x and y, as points."""
    return landmarks[..., 0] + 1j * landmarks[..., 1]


def direction(vector: complex) -> complex:
    return vector / abs(vector) if vector else UP


def within(points: Points, rgb: Picture) -> NDArray[np.bool_]:
    height, width = rgb.shape[:2]
    return (points.real >= 0) & (points.real <= width) & (points.imag >= 0) & (points.imag <= height)


@dataclass(frozen=True)
class Crop:
    centre: complex
    side_px: float
    up: complex = UP
    """The unit vector in the picture that points to the crop's top."""
    flipped: bool = False

    @classmethod
    def whole(cls, rgb: Picture, up: complex = UP) -> "Crop":
        height, width = rgb.shape[:2]
        return cls(complex(width, height) / 2, max(width, height), up)

    def to_picture(self, shares: NDArray[np.floating]) -> Points:
        """Where points lie that are given as x and y from 0 to 1 across the crop."""
        offsets = flat(shares) - (0.5 + 0.5j)
        return self.centre + (-offsets.conj() if self.flipped else offsets) * self.side_px * 1j * self.up

    def cut(self, rgb: Picture, size: int) -> Picture:
        """The crop at `size` pixels a side, black where it leaves the picture."""
        # OpenCV counts from the centres of pixels.
        shares = (np.array([[0, 0], [1, 0], [0, 1]]) + 0.5) / size
        origin, right, down = self.to_picture(shares) - (0.5 + 0.5j)
        columns = np.array([right - origin, down - origin, origin])
        matrix = np.array([columns.real, columns.imag])
        cut = cv2.warpAffine(rgb, matrix, (size, size), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return np.asarray(cut, np.uint8)
