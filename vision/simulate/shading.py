"""Rendered solids in colour, enough like skin for the landmark models."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import Camera
from vision.simulate.render import Canvas

_LIGHT = np.array([-0.3, -0.5, -0.81])


def shade(
    canvas: Canvas, camera: Camera, palette: NDArray[np.float32], distance_mm: float
) -> NDArray[np.uint8]:
    """RGB of a canvas whose subject is at this distance, with one colour of the palette for each part."""
    depth_mm = np.minimum(canvas.depth_mm, distance_mm + 400)
    px_per_mm = camera.fx / distance_mm
    # Melting the capsules into each other makes flesh of them.
    smooth = cv2.bilateralFilter(depth_mm, 7, 8, 3 * px_per_mm)
    slope_x, slope_y = (cv2.Sobel(smooth, -1, dx, 1 - dx, scale=px_per_mm / 8) for dx in (1, 0))
    facing = (slope_x * _LIGHT[0] + slope_y * _LIGHT[1] - _LIGHT[2]) / np.sqrt(slope_x**2 + slope_y**2 + 1)
    hollow = np.clip((depth_mm - cv2.blur(depth_mm, (15, 15))) / 40, 0, 0.4)
    light = ((0.55 + 0.45 * np.maximum(facing, 0)) * (1 - hollow)).astype(np.float32)
    # Light scatters under skin, which leaves its shadows red.
    lit = palette[canvas.parts] * np.dstack([np.sqrt(light), light**0.8, light**0.9])
    return np.asarray(cv2.GaussianBlur(lit.astype(np.uint8), (0, 0), 0.8), np.uint8)
