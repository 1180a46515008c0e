"""Following the arms: a hand is where the longest way over the body's surface ends."""

import heapq
from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.conducting.palms.cloud import Cloud, Floats
from vision.conducting.palms.trunk import Trunk

Cells = NDArray[np.int64]

_REACH_M = 1.0
_SMOOTH_M = 0.055
"""Neighbours that differ by more in depth are on different surfaces."""
_LEAP_M, _LEAP_COST = 0.36, 2.0
"""A forearm that points at the camera hides its own elbow, and is reached by a leap."""
_LARGEST_FOREARM_M2 = 0.05
_LIMB_M = 0.15
_SHORTEST_ARM_M, _SHORTEST_BRANCH_M = 0.33, 0.2
_SHOULDER_M = 0.27


@dataclass(frozen=True)
class Arm:
    shoulder_m: Floats
    """Where it leaves the trunk."""
    tip_m: Floats
    points_m: Floats
    """Shape (n, 3): what the camera sees of the hand and the forearm."""
    from_tip_m: Floats
    """Shape (n,), over the surface."""


def find_arms(cloud: Cloud, trunk: Trunk) -> list[Arm]:
    """Up to two. An arm that hangs at the side, or lies against the body, is not found."""
    window = cloud.window(trunk.chest_m, _REACH_M)
    depth_m = np.ascontiguousarray(cloud.depth_m[window])
    points_m, width = cloud.points_m[window].reshape(-1, 3), depth_m.shape[1]
    offsets_m = points_m - trunk.chest_m
    from_chest_m = np.sqrt(np.einsum("ij,ij->i", offsets_m, offsets_m))
    drop_m = offsets_m @ trunk.down
    off_axis_m = np.sqrt(np.maximum(from_chest_m**2 - drop_m**2, 0))
    surfaces = _surfaces(depth_m, from_chest_m < _REACH_M)
    small = np.bincount(surfaces, depth_m.ravel() ** 2) / cloud.cells(1, 1) ** 2 < _LARGEST_FOREARM_M2

    def walk(start_m: Floats, limit_m: float) -> tuple[Floats, Cells]:
        return _walk(points_m, width, surfaces, small, start_m.astype(np.float32), limit_m)

    core = (off_axis_m < 0.11) & (abs(drop_m) < 0.3)
    way_m, before = walk(np.where(core, from_chest_m, np.inf), 1.4)
    side = 2 * round(cloud.cells(_LIMB_M, float(trunk.chest_m[2]) - 0.3) / 2) + 1
    thin = cv2.morphologyEx(depth_m, cv2.MORPH_BLACKHAT, np.ones((side, side), np.uint8)).ravel() > _SMOOTH_M
    # Head, hips and legs are ends too, but lie along the trunk's axis.
    free = thin & (off_axis_m > 0.17 + 0.45 * np.maximum(drop_m - 0.2, 0)) & (drop_m < 0.6)
    free &= (way_m > _SHORTEST_ARM_M) & np.isfinite(way_m)
    arms: list[Arm] = []
    left_m = way_m
    while len(arms) < 2 and (free := free & (left_m > _SHORTEST_BRANCH_M)).any():
        path = [int(np.argmax(np.where(free, left_m + 0.5 * off_axis_m, 0)))]
        while way_m[path[-1]] > _SHOULDER_M and before[path[-1]] >= 0:
            path.append(before[path[-1]])
        start_m = np.full(len(way_m), np.inf)
        start_m[path[0]] = 0
        from_tip_m, _ = walk(start_m, 0.4)
        near = np.isfinite(from_tip_m)
        arms.append(Arm(points_m[path[-1]], points_m[path[0]], points_m[near], from_tip_m[near]))
        start_m[path] = 0
        left_m = np.minimum(left_m, walk(start_m, 0.5)[0])
    return arms


@njit(cache=True, nogil=True)
def _surfaces(depth_m: Floats, wanted: NDArray[np.bool_]) -> Cells:
    """A number from 1 for each smooth surface that has a wanted cell, and 0 for the cells not wanted."""
    rows, columns = depth_m.shape
    labels, stack, count = np.zeros(rows * columns, np.int64), np.empty(rows * columns, np.int64), 0
    for seed in range(rows * columns):
        if labels[seed] or not wanted[seed]:
            continue
        count += 1
        labels[seed], stack[0], top = count, seed, 1
        while top:
            top -= 1
            row, column = divmod(stack[top], columns)
            for r in range(max(row - 1, 0), min(row + 2, rows)):
                for c in range(max(column - 1, 0), min(column + 2, columns)):
                    cell = r * columns + c
                    if (
                        wanted[cell]
                        and not labels[cell]
                        and abs(depth_m[r, c] - depth_m[row, column]) < _SMOOTH_M
                    ):
                        labels[cell], stack[top], top = count, cell, top + 1
    return labels


@njit(cache=True, nogil=True)
def _walk(
    points_m: Floats, width: int, surfaces: Cells, small: NDArray[np.bool_], start_m: Floats, limit_m: float
) -> tuple[Floats, Cells]:
    """Dijkstra: each cell's least distance over the surface, counted from `start_m`, and the cell before it."""
    way_m, before = start_m.copy(), np.full(len(start_m), -1)
    queue = [(way_m[cell], cell) for cell in range(len(way_m)) if way_m[cell] < limit_m]
    heapq.heapify(queue)
    while queue:
        so_far, cell = heapq.heappop(queue)
        if so_far > way_m[cell]:
            continue
        row, column = divmod(cell, width)
        for r in range(max(row - 1, 0), min(row + 2, len(way_m) // width)):
            for other in range(r * width + max(column - 1, 0), r * width + min(column + 2, width)):
                x, y = points_m[other, 0] - points_m[cell, 0], points_m[other, 1] - points_m[cell, 1]
                z = points_m[other, 2] - points_m[cell, 2]
                step = np.sqrt(x * x + y * y + z * z)
                if abs(z) >= _SMOOTH_M:
                    if not (-_LEAP_M < z < 0 and small[surfaces[other]]):
                        continue
                    step *= np.float32(_LEAP_COST)
                if surfaces[other] and so_far + step < min(way_m[other], limit_m):
                    way_m[other], before[other] = so_far + step, cell
                    heapq.heappush(queue, (way_m[other], other))
    return way_m, before
