"""Which pixels are whose: a coarse grid, refined only where its neighbours disagree."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.posture.depth.segment.forest import Forest
from vision.posture.depth.segment.relief import Pixels, Relief
from vision.posture.depth.segment.sightings import ARM, Sighting, find_sightings, owners

LOWEST_MM, HIGHEST_MM = -90, 280
"""Hands are looked for between these heights."""

_FINE_MM = 3.0
_STEP_MM = 9


@dataclass(frozen=True)
class Regions:
    """The owners of a grid of pixels. It covers the frame's exact blocks."""

    relief: Relief
    forest: Forest
    sightings: list[Sighting]
    owner: NDArray[np.uint8]
    corner_px: NDArray[np.int32]
    stride_px: int

    def refined(self) -> "Regions":
        """The same at half the stride."""
        relief, stride = self.relief, self.stride_px // 2
        detail = relief.frame.detail
        assert detail is not None
        owner, unsure = _split(
            self.owner, self.corner_px, stride, relief.height_mm, detail.exact, detail.block_px
        )
        columns, rows = ((unsure - self.corner_px) // stride).T
        owner[rows, columns] = owners(
            relief, unsure, self.forest.vote(relief, unsure, trees=4, enough=0.8), self.sightings
        )
        return Regions(relief, self.forest, self.sightings, owner, self.corner_px, stride)

    def pixels(self, owner: int) -> Pixels:
        return _pixels(self.owner, owner, self.corner_px, self.stride_px)

    def outline(self, owner: int) -> list[list[int]]:
        """The largest contour round a hand, in pixels."""
        solid = cv2.morphologyEx(
            (self.owner == owner).view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)
        )
        contours, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        contour = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 0.8, True)
        return (contour[:, 0] * self.stride_px + self.corner_px).tolist()


def find_regions(relief: Relief, forest: Forest, sightings: list[Sighting] | None = None) -> Regions | None:
    """Hands and forearms in a trimmed frame, on a grid of about 3 mm. None if there is no sign of a hand."""
    detail = relief.frame.detail
    assert detail is not None
    left, top, width, height = (n * detail.block_px for n in cv2.boundingRect(detail.exact.view(np.uint8)))
    if not width:
        return None
    fine_px = 2 ** max(round(math.log2(_FINE_MM / relief.mm_per_px)), 0)
    stride = 4 * fine_px if fine_px * relief.mm_per_px < 3.9 else 2 * fine_px
    # A grid that stays put in the picture does not make a still hand shimmer.
    corner = np.array([left, top], np.int32) // stride * stride
    pixels = relief.grid(stride, LOWEST_MM, HIGHEST_MM, within=detail)
    votes = forest.vote(relief, pixels)
    sightings = sightings or find_sightings(relief, pixels, votes, stride)
    if not sightings:
        return None
    owner = np.zeros((height // stride + 2, width // stride + 2), np.uint8)
    columns, rows = ((pixels - corner) // stride).T
    owner[rows, columns] = owners(relief, pixels, votes, sightings)
    regions = Regions(relief, forest, sightings, owner, corner, stride)
    while regions.stride_px > fine_px:
        regions = regions.refined()
    return regions


@njit(cache=True, nogil=True)
def _pixels(owner: NDArray[np.uint8], wanted: int, corner: NDArray[np.int32], stride: int) -> Pixels:
    left, top = corner
    pixels, count = np.empty((owner.size, 2), np.int32), 0
    for j in range(owner.shape[0]):
        for i in range(owner.shape[1]):
            if owner[j, i] == wanted:
                pixels[count, 0], pixels[count, 1] = left + i * stride, top + j * stride
                count += 1
    return pixels[:count]


@njit(cache=True, nogil=True)
def _split(
    coarse: NDArray[np.uint8],
    corner: NDArray[np.int32],
    stride: int,
    heights: NDArray[np.int16],
    exact: NDArray[np.bool_],
    block: int,
) -> tuple[NDArray[np.uint8], Pixels]:
    """The finer grid with its plain cells filled in, and the pixels that the forest must be asked about."""
    (rows, columns), (left, top) = coarse.shape, corner
    owner = np.zeros((2 * rows, 2 * columns), np.uint8)
    unsure, count = np.empty((owner.size, 2), np.int32), 0
    for j in range(rows):
        for i in range(columns):
            below, beside = min(j + 1, rows - 1), min(i + 1, columns - 1)
            if not (coarse[j, i] | coarse[below, i] | coarse[j, beside] | coarse[below, beside]):
                continue
            owner[2 * j, 2 * i] = coarse[j, i]
            for down, across in ((0, 1), (1, 0), (1, 1)):
                u, v = left + (2 * i + across) * stride, top + (2 * j + down) * stride
                if u >= heights.shape[1] or v >= heights.shape[0] or not exact[v // block, u // block]:
                    continue
                if not LOWEST_MM <= heights[v, u] <= HIGHEST_MM:
                    continue
                # A cell takes after a corner that it is level with, unless another such corner disagrees.
                found, level = 0, 0
                for jj, ii in ((j, i), (below, i), (j, beside), (below, beside)):
                    cu, cv = left + 2 * ii * stride, top + 2 * jj * stride
                    inside = cu < heights.shape[1] and cv < heights.shape[0]
                    if inside and abs(heights[cv, cu] - heights[v, u]) <= _STEP_MM:
                        level |= 1 << coarse[jj, ii]
                        found = coarse[jj, ii]
                if level == 1 << found and (found or coarse[j, i] == ARM):
                    owner[2 * j + down, 2 * i + across] = found
                else:
                    unsure[count, 0], unsure[count, 1] = u, v
                    count += 1
    return owner, unsure[:count]
