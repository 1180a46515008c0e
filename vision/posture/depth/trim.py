"""Trimming one frame: the hands are kept exactly, and the rest only roughly."""

from dataclasses import replace

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.frame import DepthFrame, Detail
from vision.posture.depth.segment.forest import FOREARM, LEFT, RIGHT, Forest
from vision.posture.depth.segment.regions import HIGHEST_MM, LOWEST_MM
from vision.posture.depth.segment.relief import Pixels, Relief
from vision.posture.depth.segment.sightings import Sighting, find_sightings
from vision.posture.sight import Floats

_GRID_MM = 13
_STEP_M = 0.002
_FLOOR_MM = LOWEST_MM - 130
"""Below this no feature can tell a reading from a hole."""


def trim_to(relief: Relief, forest: Forest, within: Detail | None = None) -> DepthFrame:
    """The frame, trimmed to whatever looks like a hand over this surface; perhaps looking only `within`."""
    return _trimmed(relief.frame, relief, *_worth_keeping(relief, forest, within))


def trim_all(frame: DepthFrame) -> DepthFrame:
    """The frame with nothing exact, for when there is no surface."""
    return _trimmed(frame, None, np.zeros((0, 2), np.int32), 0)


def _worth_keeping(relief: Relief, forest: Forest, within: Detail | None) -> tuple[Pixels, int]:
    """Grid points on or near hands and wrists, and the margin in pixels that joins them up."""
    stride = max(round(_GRID_MM / relief.mm_per_px), 1)
    pixels = relief.grid(stride, LOWEST_MM, HIGHEST_MM, within)
    votes = forest.vote(relief, pixels, trees=3, enough=0.8)
    limb = votes[:, LEFT] + votes[:, RIGHT] + votes[:, FOREARM] > 0.25
    pixels, votes = pixels[limb], votes[limb]
    return pixels[_near(relief.places_mm(pixels), find_sightings(relief, pixels, votes, stride))], stride


def _near(places_mm: Floats, sightings: list[Sighting]) -> NDArray[np.bool_]:
    near = np.zeros(len(places_mm), bool)
    for sighting in sightings:
        near |= np.hypot(*(places_mm[:, :2] - sighting.knuckles_mm).T) < 1.6 * max(sighting.palm_mm, 65)
    return near


def _trimmed(frame: DepthFrame, relief: Relief | None, keep: Pixels, margin_px: int) -> DepthFrame:
    """The frame with exact depth within `margin_px` of `keep`, and one rounded value a block elsewhere."""
    camera = frame.camera
    block = max(round(camera.width / 160), 1)
    step = max(round(_STEP_M / camera.depth_unit_m), 1)
    heights = relief.height_mm if relief else np.zeros(frame.depth.shape, np.int16)
    depth, exact = _trim(frame.depth, heights, keep, margin_px, block, step)
    return replace(
        frame, depth=depth, detail=Detail(block, step, exact), surface=relief.surface if relief else None
    )


@njit(cache=True, nogil=True, error_model="numpy")
def _trim(
    depth: NDArray[np.uint16], heights: NDArray[np.int16], keep: Pixels, margin: int, block: int, step: int
) -> tuple[NDArray[np.uint16], NDArray[np.bool_]]:
    height, width = depth.shape
    exact = np.zeros((-(-height // block), -(-width // block)), np.bool_)
    for k in range(len(keep)):
        u, v = keep[k, 0], keep[k, 1]
        for j in range(max(v - margin + 1, 0) // block, min(v + margin - 1, height - 1) // block + 1):
            for i in range(max(u - margin + 1, 0) // block, min(u + margin - 1, width - 1) // block + 1):
                exact[j, i] = True
    out, line = np.empty_like(depth), np.empty(width + block, np.uint16)
    most, per_step = 65535 // step, np.float32(1 / step)
    for j in range(exact.shape[0]):
        middle = min(j * block + block // 2, height - 1)
        for i in range(exact.shape[1]):
            u = np.uint32(min(i * block + block // 2, width - 1))
            value = (
                min(int(depth[middle, u] * per_step + 0.5), most) * step * (heights[middle, u] > _FLOOR_MM)
            )
            for k in range(block):
                line[np.uint32(i * block + k)] = value
        kept = np.flatnonzero(exact[j])
        for v in range(j * block, min((j + 1) * block, height)):
            row = out[v]
            for column in range(width):
                row[column] = line[column]
            for own in kept:
                for k in range(block):
                    u = np.uint32(min(own * block + k, width - 1))
                    row[u] = depth[v, u] * (heights[v, u] > _FLOOR_MM)
    return out, exact
