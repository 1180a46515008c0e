"""What people see of a frame: its colour picture, or else its depth, shaded like a clay model."""

from functools import lru_cache

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.frame import Camera, DepthFrame, Frame, Surface, colour_of
from vision.io.drawing.annotate import GROUND

Floats = NDArray[np.float32]

# Fixed scales: one stretched to fit each frame would flicker as things come and go.
_LOWEST_MM, _HIGHEST_MM = -250, 400
_COLOUR_AT_HEIGHT_MM = {
    _LOWEST_MM: GROUND,
    -60: (44, 54, 72),
    -12: (82, 98, 122),
    4: (104, 122, 146),
    16: (196, 172, 152),
    45: (236, 200, 168),
    100: (250, 228, 204),
    200: (176, 168, 170),
    _HIGHEST_MM: (120, 120, 132),
}
_PALETTE = np.column_stack(
    [
        np.interp(np.arange(_LOWEST_MM, _HIGHEST_MM + 1), list(_COLOUR_AT_HEIGHT_MM), channel)
        for channel in zip(*_COLOUR_AT_HEIGHT_MM.values(), strict=True)
    ]
).astype(np.float32)
_NO_READING = np.array(_COLOUR_AT_HEIGHT_MM[_LOWEST_MM], np.uint8)
_GUESSED_SURFACE = Surface((0, 0, -1), (0, -1, 0), 750)


def picture(frame: Frame) -> NDArray[np.uint8]:
    """RGB, shape (height, width, 3). A colour picture keeps its own size, which may not be the camera's."""
    if colour := colour_of(frame):
        return colour()
    if not isinstance(frame, DepthFrame):
        return np.tile(_NO_READING, (2, 2, 1))
    camera, surface = frame.camera, frame.surface or _GUESSED_SURFACE
    # A whole number would have the kernel compiled once more, in the middle of a take.
    rise, height_mm = _rise_per_unit(camera, surface.up), float(surface.camera_height_mm)
    if frame.detail is None:
        rgb = np.empty((camera.height, camera.width, 3), np.uint8)
        _shade(frame.depth, rise, height_mm, np.ones((1, 1), np.bool_), max(rgb.shape), 1, rgb)
        return rgb
    # The coarse blocks are shaded as single pixels and enlarged smoothly; the exact ones go on top.
    block_px, exact = frame.detail.block_px, frame.detail.exact
    small = np.empty((*exact.shape, 3), np.uint8)
    depth, small_rise = frame.depth[::block_px, ::block_px].copy(), rise[::block_px, ::block_px].copy()
    _shade(depth, small_rise, height_mm, np.ones((1, 1), np.bool_), max(small.shape), block_px, small)
    size = (camera.width, camera.height)
    rgb = np.asarray(cv2.resize(cv2.GaussianBlur(small, (3, 3), 0), size), np.uint8)
    _shade(frame.depth, rise, height_mm, np.ascontiguousarray(exact), block_px, 1, rgb)
    return rgb


@lru_cache(maxsize=8)
def _rise_per_unit(camera: Camera, up: tuple[float, float, float]) -> Floats:
    """For each pixel, the millimetres of height that one more depth unit adds."""
    across = (np.arange(camera.width, dtype=np.float32) - camera.cx) / camera.fx
    down = (np.arange(camera.height, dtype=np.float32) - camera.cy) / camera.fy
    unit_mm = camera.depth_unit_m * 1000
    return np.add.outer((down * up[1] + up[2]) * unit_mm, across * up[0] * unit_mm, dtype=np.float32)


@njit(cache=True, nogil=True, fastmath=True)
def _shade(
    depth: NDArray[np.uint16],
    rise: Floats,
    camera_height_mm: float,
    wanted: NDArray[np.bool_],
    block_px: int,
    pitch_px: int,
    rgb: NDArray[np.uint8],
) -> None:
    """Colour the wanted blocks by height, lit from the top left. `pitch_px` is the size of a pixel."""
    height, width = depth.shape
    gain = 0.025 / pitch_px
    for y in range(height):
        row = wanted[y // block_px]
        y0, y1 = max(y - 1, 0), min(y + 1, height - 1)
        for block in range(len(row)):
            if not row[block]:
                continue
            for x in range(block * block_px, min((block + 1) * block_px, width)):
                if depth[y, x] == 0:
                    for channel in range(3):
                        rgb[y, x, channel] = _NO_READING[channel]
                    continue
                x0, x1 = max(x - 1, 0), min(x + 1, width - 1)
                slope = 0.0
                if depth[y0, x0] and depth[y1, x1]:
                    slope = depth[y1, x1] * rise[y1, x1] - depth[y0, x0] * rise[y0, x0]
                light = 0.86 + min(max(slope * gain, -0.3), 0.14)
                height_mm = depth[y, x] * rise[y, x] + camera_height_mm
                shade = int(min(max(height_mm, _LOWEST_MM), _HIGHEST_MM) - _LOWEST_MM)
                for channel in range(3):
                    rgb[y, x, channel] = int(_PALETTE[shade, channel] * light)
