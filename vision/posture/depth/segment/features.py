"""What the forest asks about a pixel: differences in height at offsets along the surface.

The paper takes its offsets in the picture's plane and compares depths. Taking them along the surface, turned
to the player, and comparing heights makes the same forest serve any camera turn and tilt.
"""

from collections.abc import Callable

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.posture.depth.segment.relief import Pixels, Relief
from vision.posture.sight import Floats

_OUT_OF_PICTURE = np.float32(-128)
_DROP_MM = np.float32(127)


def depth_context_offsets(rings: int = 8, reach_mm: float = 200) -> Floats:
    """A grid that is densest near the pixel, each point compared with the pixel. Shape (n, 1, 2)."""
    # The paper has five rings, and names more points near the pixel as the cure for its errors at the keys.
    steps = reach_mm * np.expm1(3.2 * np.arange(1, rings + 1) / rings) / np.expm1(3.2)
    line = np.concatenate([-steps[::-1], [0], steps])
    return np.array([[(x, y)] for y in line for x in line if x or y], np.float32)


def depth_image_offsets(count: int = 288, reach_mm: float = 200, seed: int = 0) -> Floats:
    """Random pairs of points, compared with each other. Shape (n, 2, 2)."""
    return np.random.default_rng(seed).uniform(-reach_mm, reach_mm, (count, 2, 2)).astype(np.float32)


FEATURES: dict[str, Callable[[], Floats]] = {"context": depth_context_offsets, "image": depth_image_offsets}


def probes(relief: Relief, offsets_mm: Floats) -> Floats:
    """Offsets along the surface as steps in (u z, v z, z). Shape (features, 1 or 2, 3)."""
    return (offsets_mm.reshape(-1, 2) @ relief.steps[:2]).reshape(*offsets_mm.shape[:2], 3)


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


@njit(cache=True, nogil=True, error_model="numpy")
def measure_features(
    heights: NDArray[np.int16],
    points: Floats,
    steps: Floats,
    which: NDArray[np.uint32],
    asked: NDArray[np.uint16],
    values: NDArray[np.int32],
) -> None:
    """Set `values[k]`, from -128 to 127, to feature `asked[k]` of anchor `which[k]`.

    Arithmetic and look-ups take turns in loops of their own: the first kind runs on vector registers, and the
    second has no branch to stop the processor from waiting for many at once.
    """
    count, width, flat = len(which), np.int32(heights.shape[1]), heights.ravel()
    right, bottom = np.float32(width), np.float32(heights.shape[0])
    floats, integers = np.empty((4, count), np.float32), np.empty((2, count), np.int32)
    xs, ys, zs, levels, places, found = floats[0], floats[1], floats[2], floats[3], integers[0], integers[1]
    for end in range(steps.shape[1]):
        for k in range(count):
            i, f = which[k], asked[k]
            xs[k], ys[k] = points[i, 0] + steps[f, end, 0], points[i, 1] + steps[f, end, 1]
            zs[k], levels[k] = points[i, 2] + steps[f, end, 2], points[i, 3]
        for k in range(count):
            u, v = xs[k] / zs[k], ys[k] / zs[k]
            inside = (zs[k] > 0) & (u >= 0) & (u < right) & (v >= 0) & (v < bottom)
            places[k] = np.int32(np.int32(v) * width + np.int32(u)) if inside else np.int32(0)
            zs[k] = np.float32(inside)
        for k in range(count):
            found[k] = flat[np.uint32(places[k])]
        for k in range(count):
            rise = min(max(np.float32(found[k]) - levels[k], -_DROP_MM), _DROP_MM)
            value = np.int32(rise if zs[k] > 0 else _OUT_OF_PICTURE)
            values[k] = (values[k] - value) >> 1 if end else value


@njit(cache=True, nogil=True)
def _table(heights: NDArray[np.int16], points: Floats, steps: Floats) -> NDArray[np.int8]:
    table, values = np.empty((len(points), len(steps)), np.int8), np.empty(len(steps), np.int32)
    every = np.arange(len(steps)).astype(np.uint16)
    for i in range(len(points)):
        measure_features(heights, points, steps, np.full(len(steps), i, np.uint32), every, values)
        for f in range(len(steps)):
            table[i, f] = values[f]
    return table
