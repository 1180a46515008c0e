"""A conductor's pose in a depth picture."""

from dataclasses import replace

import numpy as np

from vision.conducting.palms.arms import Arm, find_arms
from vision.conducting.palms.cloud import Cloud, Floats, project
from vision.conducting.palms.trunk import Trunk, find_trunk
from vision.frame import DepthFrame, Detail, Pose, Surface

_STEP_M = 0.008
_KEPT_M = 1.2
"""What is farther than this behind the chest is not stored."""


class DepthPalms:
    def __init__(self) -> None:
        self._trunk: Trunk | None = None

    def __call__(self, frame: DepthFrame) -> DepthFrame:
        cloud, pose = Cloud.of(frame), Pose.unseen()
        self._trunk = trunk = find_trunk(cloud, self._trunk)
        if trunk:
            palms_m = _by_side(find_arms(cloud, trunk), trunk)
            pose = Pose(palms_m, trunk.shoulders_m, project(frame.camera, palms_m))
        return replace(_rough(frame, cloud, trunk), pose=pose)


def palm_of(arm):
    near = (arm.from_tip_m > 0.05) & (arm.from_tip_m < 0.17)
    p = arm.points_m[near].mean(axis=0) if near.any() else arm.tip_m
    return p * (1 + 0.022 / np.linalg.norm(p))


def _by_side(arms: list[Arm], trunk: Trunk) -> Floats:
    """By the shoulder that each arm comes from, so that crossed hands keep their sides."""
    palms_m = np.full((2, 3), np.nan, np.float32)
    arms = sorted(arms, key=lambda arm: -arm.shoulder_m[0])
    first = len(arms) == 1 and arms[0].shoulder_m[0] < trunk.chest_m[0]
    for side, arm in enumerate(arms, int(first)):
        palms_m[side] = palm_of(arm)
    return palms_m


def _rough(frame: DepthFrame, cloud: Cloud, trunk: Trunk | None) -> DepthFrame:
    """Enough of the picture for a replay. The pose is stored beside it, so nothing need be exact."""
    block, unit_m = cloud.stride_px, frame.camera.depth_unit_m
    step = max(round(_STEP_M / unit_m), 1)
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
