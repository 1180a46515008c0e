"""What the forest asks about a pixel: differences in height at offsets along the surface.

The paper takes its offsets in the picture's plane and compares depths. Taking them along the surface, turned
to the player, and comparing heights makes the same forest serve any camera turn and tilt.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.posture.segment.relief import Floats, Pixels, Relief

_OUT_OF_PICTURE = -128
_DROP_MM = 127


def depth_context_offsets(rings: int = 8, reach_mm: float = 200) -> Floats:
    """A grid that is densest near the pixel, each point compared with the pixel. Shape (n, 1, 2)."""
    # The paper has five rings, and names more points near the pixel as the cure for its errors at the keys.
    steps = reach_mm * np.expm1(3.2 * np.arange(1, rings + 1) / rings) / np.expm1(3.2)
    line = np.concatenate([-steps[::-1], [0], steps])
    return np.array([[(x, y)] for y in line for x in line if x or y], np.float32)


def depth_image_offsets(count: int = 288, reach_mm: float = 200, seed: int = 0) -> Floats:
    """Random pairs of points, compared with each other. Shape (n, 2, 2)."""
    return np.random.default_rng(seed).uniform(-reach_mm, reach_mm, (count, 2, 2)).astype(np.float32)


FEATURES = {"context": depth_context_offsets, "image": depth_image_offsets}


def probes(relief: Relief, offsets_mm: Floats) -> Floats:
    """Offsets along the surface as steps in (u z, v z, z). Shape (features, 1 or 2, 3)."""
    steps = np.linalg.inv(relief.rays[:, :3])[:, :2].T
    return (offsets_mm.reshape(-1, 2) @ steps).reshape(*offsets_mm.shape[:2], 3)


def feature_table(relief: Relief, offsets_mm: Floats, pixels: Pixels) -> NDArray[np.int8]:
    """Every feature of every pixel, for training. Shape (pixels, features)."""
    return _table(
        relief.height_mm, anchors(relief.frame.depth, relief.height_mm, pixels), probes(relief, offsets_mm)
    )


@njit(cache=True, nogil=True)
def anchors(depth: NDArray[np.uint16], heights: NDArray[np.int16], pixels: Pixels) -> Floats:
    """Each pixel as (u z, v z, z, height), its centre at a half so that truncation rounds."""
    out = np.empty((len(pixels), 4), np.float32)
    for i in range(len(pixels)):
        u, v = pixels[i, 0], pixels[i, 1]
        z = depth[v, u]
        out[i, 0], out[i, 1], out[i, 2], out[i, 3] = (u + 0.5) * z, (v + 0.5) * z, z, heights[v, u]
    return out


@njit(inline="always", error_model="numpy")
def _rise(heights: NDArray[np.int16], points: Floats, i: int, steps: Floats, f: int, end: int) -> int:
    scale = np.float32(1) / max(points[i, 2] + steps[f, end, 2], np.float32(1))
    u = np.uint64(np.int64((points[i, 0] + steps[f, end, 0]) * scale))
    v = np.uint64(np.int64((points[i, 1] + steps[f, end, 1]) * scale))
    right, bottom = np.uint64(heights.shape[1] - 1), np.uint64(heights.shape[0] - 1)
    # Reading a clamped pixel and discarding it is quicker than a branch that cannot be predicted.
    rise = min(max(heights[min(v, bottom), min(u, right)] - np.int64(points[i, 3]), -_DROP_MM), _DROP_MM)
    return _OUT_OF_PICTURE if (u > right) | (v > bottom) else rise


@njit(inline="always")
def feature(heights: NDArray[np.int16], points: Floats, i: int, steps: Floats, f: int) -> int:
    """Feature `f` of anchor `i`, from -128 to 127."""
    value = _rise(heights, points, i, steps, f, 0)
    if steps.shape[1] == 2:
        value = (value - _rise(heights, points, i, steps, f, 1)) >> 1
    return value


@njit(cache=True, nogil=True, error_model="numpy")
def _table(heights: NDArray[np.int16], points: Floats, steps: Floats) -> NDArray[np.int8]:
    table = np.empty((len(points), len(steps)), np.int8)
    for i in range(len(points)):
        for f in range(len(steps)):
            table[i, f] = feature(heights, points, i, steps, f)
    return table
