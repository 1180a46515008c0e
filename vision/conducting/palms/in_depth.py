"""A conductor's pose in a depth picture."""

from dataclasses import replace

import numpy as np

from vision.conducting.palms.cloud import FINE, Cloud, Floats, project
from vision.conducting.palms.networks import NEAR_M, PLACER, SEEKER, STEP_M, within_reach
from vision.conducting.palms.trunk import Trunk, find_trunk
from vision.frame import DepthFrame, Detail, Pose, Surface

_SURE = 0.4
_GRID_M = 0.028
_APART_M = 0.05
_STARTS_M = 0.012 * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], np.float32)
"""The placer is asked from several places at once, and its mean answer is steadier than any one."""
_DEPTH_STEP_M = 0.008
_KEPT_M = 1.2
"""What is farther than this behind the chest is not stored."""


class DepthPalms:
    def __init__(self) -> None:
        self._trunk: Trunk | None = None

    def __call__(self, frame: DepthFrame) -> DepthFrame:
        cloud, pose = Cloud.of(frame), Pose.unseen()
        trunk = find_trunk(cloud, self._trunk)
        if trunk:
            palms_m = _palms(cloud, Cloud.of(frame, FINE), trunk)
            pose = Pose(palms_m, trunk.shoulders_m, project(frame.camera, palms_m))
        # What has no hands may be no person, and is not followed.
        self._trunk = trunk if np.isfinite(pose.palms_m).any() else None
        return replace(_rough(frame, cloud, trunk), pose=pose)


def _palms(cloud: Cloud, fine: Cloud, trunk: Trunk) -> Floats:
    palms_m = np.full((2, 3), np.nan, np.float32)
    points_m = within_reach(cloud, trunk, max(round(cloud.cells(_GRID_M, float(trunk.chest_m[2]))), 1))
    if not len(points_m):
        return palms_m
    nearness = SEEKER(SEEKER.features(cloud, trunk, points_m))
    peaks = nearness.max(axis=0)
    for side in np.flatnonzero(peaks > _SURE).tolist():
        beside = np.linalg.norm(points_m - points_m[nearness[:, side].argmax()], axis=1) < NEAR_M
        palm_m = np.average(points_m[beside], axis=0, weights=nearness[beside, side] ** 2)
        flip = 2 * side - 1
        for _ in range(3):
            starts_m = palm_m + _STARTS_M
            steps = PLACER(PLACER.features(fine, trunk, starts_m, flip)) * np.array([flip, 1, 1], np.float32)
            palm_m = (starts_m + STEP_M * steps).mean(axis=0)
        palms_m[side] = palm_m
    # One hand cannot be both.
    if np.linalg.norm(palms_m[0] - palms_m[1]) < _APART_M:
        palms_m[peaks.argmin()] = np.nan
    return palms_m


def _rough(frame: DepthFrame, cloud: Cloud, trunk: Trunk | None) -> DepthFrame:
    """Enough of the picture for a replay. The pose is stored beside it, so nothing need be exact."""
    block, unit_m = cloud.stride_px, frame.camera.depth_unit_m
    step = max(round(_DEPTH_STEP_M / unit_m), 1)
    chest_m = float(trunk.chest_m[2]) if trunk else 2.0
    steps = np.minimum(np.rint(cloud.depth_m / (unit_m * step)), 65535 // step).astype(np.uint16)
    steps[cloud.depth_m > chest_m + _KEPT_M] = 0
    height, width = frame.depth.shape
    shape = -(-height // block), -(-width // block)
    steps = np.pad(steps, [(0, shape[0] - steps.shape[0]), (0, shape[1] - steps.shape[1])], "edge")
    depth = (steps * np.uint16(step)).repeat(block, 1).repeat(block, 0)[:height, :width]
    # Pictures are shaded by the height above a surface: here, one just behind the conductor.
    surface = Surface((0, 0, -1), (0, -1, 0), 1000 * round(chest_m + 0.15, 2))
    detail = Detail(block, step, np.zeros(shape, bool))
    return replace(frame, depth=np.ascontiguousarray(depth), detail=detail, surface=surface)
