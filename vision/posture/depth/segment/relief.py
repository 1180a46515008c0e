"""A depth picture seen from the playing surface: the canonical form that every later step works in.

Places on the surface are millimetres to the player's right (x), away from the player (y) and up (z).
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.frame import Camera, DepthFrame, Detail, Surface
from vision.posture.sight import Floats

Pixels = NDArray[np.int32]
"""Shape (n, 2): column, row."""

VOID_MM = -10_000
"""The height of a pixel with no reading: a hole looks like the drop to a floor that is out of range."""


_EVERYWHERE = np.ones((1, 1), bool)


@dataclass(frozen=True)
class Relief:
    frame: DepthFrame
    surface: Surface
    height_mm: NDArray[np.int16]
    rays: Floats
    """Shape (3, 4): `rays @ (u z, v z, z, 1)` is the place of pixel (u, v) at z depth units."""
    steps: Floats
    """Shape (3, 3), the inverse: what a millimetre along each axis adds to (u z, v z, z)."""

    @classmethod
    def of(cls, frame: DepthFrame, surface: Surface) -> "Relief":
        rays, steps = _geometry(frame.camera, surface)
        return cls(frame, surface, _heights(frame.depth, rays[2]), rays, steps)

    def facing(self, forward: NDArray) -> "Relief":
        """The same heights, for a player who faces another way."""
        surface = Surface(self.surface.up, tuple(forward.tolist()), self.surface.camera_height_mm)
        return Relief(self.frame, surface, self.height_mm, *_geometry(self.frame.camera, surface))

    @property
    def mm_per_px(self) -> float:
        """In the middle of the picture, on the surface."""
        return distance_mm(self.surface) / self.frame.camera.fx

    def depth_mm(self, place_mm: Floats) -> float:
        """How far a place is from the lens, along the line of sight."""
        return float((place_mm - self.rays[:, 3]) @ self.steps[:, 2]) * 1000 * self.frame.camera.depth_unit_m

    def grid(self, stride_px: int, lowest_mm: int, highest_mm: int, within: Detail | None = None) -> Pixels:
        """Every `stride_px`-th pixel whose height lies between the bounds, perhaps only in exact blocks."""
        if within is None:
            return _grid(self.height_mm, stride_px, lowest_mm, highest_mm, _EVERYWHERE, 1 << 20)
        return _grid(self.height_mm, stride_px, lowest_mm, highest_mm, within.exact, within.block_px)

    def heights_at(self, places_mm: Floats) -> NDArray[np.int16]:
        """The height of whatever the camera sees in the direction of each place, shape (n, 3)."""
        return _heights_at(self.height_mm, (places_mm - self.rays[:, 3]) @ self.steps)

    def places_mm(self, pixels: Pixels) -> Floats:
        """Shape (n, 3)."""
        return _places(self.frame.depth, self.rays, pixels)


def distance_mm(surface: Surface) -> float:
    """From the lens to the surface, along the line of sight."""
    # The bounds keep every grid finite for a plane seen edge on.
    return max(surface.camera_height_mm, 50) / max(-surface.up[2], 0.2)


def tilt_deg(surface: Surface) -> float:
    return float(np.degrees(np.arccos(np.clip(-surface.up[2], -1, 1))))


def axes(surface: Surface) -> NDArray[np.float64]:
    """Rows are the player's right, forward and up, in the camera's axes."""
    (a, b, c), (d, e, f) = surface.forward, surface.up
    return np.array([(b * f - c * e, c * d - a * f, a * e - b * d), surface.forward, surface.up])


@lru_cache(64)
def _geometry(lens: Camera, surface: Surface) -> tuple[Floats, Floats]:
    unproject = np.array(
        [[1 / lens.fx, 0, -lens.cx / lens.fx], [0, 1 / lens.fy, -lens.cy / lens.fy], [0, 0, 1]]
    )
    rays = np.zeros((3, 4), np.float32)
    rays[:, :3] = axes(surface) @ unproject * (1000 * lens.depth_unit_m)
    rays[2, 3] = surface.camera_height_mm
    return rays, np.linalg.pinv(rays[:, :3]).T.copy()


@njit(cache=True, nogil=True)
def _grid(
    heights: NDArray[np.int16], stride: int, lowest: int, highest: int, blocks: NDArray[np.bool_], block: int
) -> Pixels:
    pixels, count = np.empty((heights[::stride, ::stride].size, 2), np.int32), 0
    block_of = np.arange(0, heights.shape[1], stride) // block
    for v in range(0, heights.shape[0], stride):
        wanted = blocks[v // block]
        for k, u in enumerate(range(0, heights.shape[1], stride)):
            if wanted[block_of[k]] and lowest <= heights[v, u] <= highest:
                pixels[count, 0], pixels[count, 1] = u, v
                count += 1
    return pixels[:count]


@njit(cache=True, nogil=True, error_model="numpy")
def _heights_at(heights: NDArray[np.int16], scaled: Floats) -> NDArray[np.int16]:
    found = np.full(len(scaled), VOID_MM, np.int16)
    for i in range(len(scaled)):
        u, v = scaled[i, 0] / scaled[i, 2] + 0.5, scaled[i, 1] / scaled[i, 2] + 0.5
        if 0 <= u < heights.shape[1] and 0 <= v < heights.shape[0]:
            found[i] = heights[int(v), int(u)]
    return found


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
