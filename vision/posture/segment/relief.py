"""A depth picture seen from the playing surface: the canonical form that every later step works in.

Places on the surface are millimetres to the player's right (x), away from the player (y) and up (z).
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.frame import Frame, Surface

Floats = NDArray[np.float32]
Pixels = NDArray[np.int32]
"""Shape (n, 2): column, row."""

VOID_MM = -10_000
"""The height of a pixel with no reading: a hole looks like the drop to a floor that is out of range."""


@dataclass(frozen=True)
class Relief:
    frame: Frame
    surface: Surface
    height_mm: NDArray[np.int16]
    rays: Floats
    """Shape (3, 4): `rays @ (u z, v z, z, 1)` is the place of pixel (u, v) at z depth units."""

    @classmethod
    def of(cls, frame: Frame, surface: Surface) -> "Relief":
        rays = _rays(frame, surface)
        return cls(frame, surface, _heights(frame.depth, rays[2]), rays)

    def facing(self, forward: NDArray) -> "Relief":
        """The same heights, for a player who faces another way."""
        surface = Surface(self.surface.up, tuple(forward.tolist()), self.surface.camera_height_mm)
        return Relief(self.frame, surface, self.height_mm, _rays(self.frame, surface))

    @property
    def mm_per_px(self) -> float:
        """In the middle of the picture, on the surface."""
        return distance_mm(self.surface) / self.frame.camera.fx

    @property
    def line_of_sight(self) -> NDArray[np.float64]:
        """The camera's z axis, in the surface's axes."""
        return axes(self.surface)[:, 2]

    def grid(self, stride_px: int, lowest_mm: int, highest_mm: int) -> Pixels:
        """Every `stride_px`-th pixel whose height lies between the bounds."""
        heights = self.height_mm[::stride_px, ::stride_px]
        rows, columns = np.nonzero((heights >= lowest_mm) & (heights <= highest_mm))
        return np.stack([columns, rows], axis=1).astype(np.int32) * stride_px

    def heights_at(self, places_mm: Floats) -> NDArray[np.int16]:
        """The height of whatever the camera sees in the direction of each place, shape (n, 3)."""
        scaled = (places_mm - self.rays[:, 3]) @ np.linalg.inv(self.rays[:, :3]).T
        columns, rows = np.rint(scaled[:, :2] / scaled[:, 2:]).astype(int).T
        height, width = self.height_mm.shape
        inside = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        return np.where(inside, self.height_mm[rows * inside, columns * inside], VOID_MM)

    def places_mm(self, pixels: Pixels) -> Floats:
        """Shape (n, 3)."""
        return _places(self.frame.depth, self.rays, pixels)


def distance_mm(surface: Surface) -> float:
    """From the lens to the surface, along the line of sight."""
    return surface.camera_height_mm / max(-surface.up[2], 0.2)


def tilt_deg(surface: Surface) -> float:
    return float(np.degrees(np.arccos(min(-surface.up[2], 1))))


def axes(surface: Surface) -> NDArray[np.float64]:
    """Rows are the player's right, forward and up, in the camera's axes."""
    (a, b, c), (d, e, f) = surface.forward, surface.up
    return np.array([(b * f - c * e, c * d - a * f, a * e - b * d), surface.forward, surface.up])


def _rays(frame: Frame, surface: Surface) -> Floats:
    lens = frame.camera
    unproject = np.array(
        [[1 / lens.fx, 0, -lens.cx / lens.fx], [0, 1 / lens.fy, -lens.cy / lens.fy], [0, 0, 1]]
    )
    rays = np.zeros((3, 4), np.float32)
    rays[:, :3] = axes(surface) @ unproject * (1000 * lens.depth_unit_m)
    rays[2, 3] = surface.camera_height_mm
    return rays


@njit(cache=True, nogil=True, fastmath=True)
def _heights(depth: NDArray[np.uint16], up: Floats) -> NDArray[np.int16]:
    heights = np.empty(depth.shape, np.int16)
    across = up[0] * np.arange(depth.shape[1]).astype(np.float32)
    level, void = up[3], np.float32(VOID_MM)
    for v in range(depth.shape[0]):
        down = up[1] * np.float32(v) + up[2]
        line, out = depth[v], heights[v]
        for u in range(len(line)):
            height = max(np.rint(np.float32(line[u]) * (across[u] + down) + level), void)
            out[u] = np.int32(height if line[u] else void)
    return heights


@njit(cache=True, nogil=True, fastmath=True)
def _places(depth: NDArray[np.uint16], rays: Floats, pixels: Pixels) -> Floats:
    places = np.empty((len(pixels), 3), np.float32)
    for i in range(len(pixels)):
        u, v = pixels[i, 0], pixels[i, 1]
        for k in range(3):
            places[i, k] = depth[v, u] * (rays[k, 0] * u + rays[k, 1] * v + rays[k, 2]) + rays[k, 3]
    return places
