"""A hand's landmarks as numbers that do not depend on its size, its place or its side."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.posture.sight import Floats

WIDTH = 148
VIEW = slice(-8, -5)
"""Where the features say how the camera sees the hand: see `Shape.view`."""
MEASURES = slice(-4, None)
"""Wrist height, arch height, how far the back of the hand faces up, and bend, in these units:"""
HEIGHT_UNIT, BEND_UNIT_DEG = 1 / 3, 80.0

_PARENTS = [0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 0, 17, 18, 19]
_KNUCKLES = [5, 9, 13, 17]
_LONG_KNUCKLES, _LONG_TIPS = [5, 9, 13], [8, 12, 16]
_FINGER_BONES = np.array([(5, 6, 7), (9, 10, 11), (13, 14, 15)])
_FACING = 0.05
"""In hand lengths: a hand that faces neither way fades between the two, and does not flip."""
_BONES_IN_A_HAND_LENGTH = 4.8
"""All twenty bones, end to end, over the length from wrist to middle fingertip."""


@dataclass(frozen=True)
class Shape:
    length_px: float
    """From the wrist to the middle fingertip, were the hand held straight."""
    wrist_height: float
    """Above the fingertips in the picture, in hand lengths; a true height only from the side."""
    arch_height: float
    """The same of the knuckles."""
    bend_deg: float
    """Of the long fingers, from their first bone to their last."""
    wrist_angle_deg: float
    """In the picture, positive with the hand bent back; NaN if the forearm is not seen."""
    view: NDArray
    """The line of sight's share along the palm, across it, and through it. A side view is (0, 1, 0)."""
    from_side: bool
    """Whether this frame looks like a side view."""
    features: Floats


def shape_of(joints_px: NDArray, elbow_px: NDArray) -> Shape | None:
    """None for landmarks that are not those of any hand, such as NaN or all in one place."""
    joints = (joints_px - joints_px[0]).astype(float)
    bones = joints[1:] - joints[_PARENTS]
    lengths = np.linalg.norm(bones, axis=1)
    along = joints[_KNUCKLES].mean(axis=0)
    through = _cross(along, joints[5] - joints[17])
    if not np.linalg.norm(through) > 1e-4 * lengths.sum() ** 2:
        return None
    length_px = lengths.sum() / _BONES_IN_A_HAND_LENGTH
    joints, directions = joints / length_px, bones / (lengths[:, None] + 1e-9)
    along, through = along / np.linalg.norm(along), through / np.linalg.norm(through)
    across = _cross(through, along)
    # A playing hand shows its back to the camera or to the top of the picture, whichever hand it is.
    back = through if through[1] + through[2] < 0 else -through

    tips_y = joints[_LONG_TIPS, 1].mean()
    wrist_height, arch_height = tips_y, tips_y - joints[_LONG_KNUCKLES, 1].mean()
    first, last = directions[_FINGER_BONES[:, 0]], directions[_FINGER_BONES[:, 2]]
    bend_deg = np.degrees(np.arccos(np.clip((first * last).sum(axis=1), -1, 1))).mean()
    angle_deg = _rise_deg(along[:2]) - _rise_deg(joints_px[0, :2] - elbow_px)
    view = np.abs([along[2], across[2], back[2]])
    # The models' depth is a guess, so the picture must agree: the hand across it, its knuckles in a bunch.
    tips, span = joints[_LONG_TIPS, :2].mean(axis=0), math.dist(joints[5, :2], joints[17, :2])
    from_side = view[1] > 0.5 and -back[1] > 0.3 and abs(tips[0]) > 0.9 * abs(tips[1]) and span < 0.28
    # The picture's own axes, mirrored to face one way. Those of the palm would spread depth's errors.
    facing = math.tanh((joints[_KNUCKLES, 0].mean() + joints[5, 0] - joints[17, 0]) / _FACING)
    vectors = np.concatenate([joints[1:], directions])
    features = [
        vectors[:, 0] * facing,
        vectors[:, 1],
        np.abs(vectors[:, 2]),
        lengths / length_px,
        view,
        [angle_deg / 40],
        [wrist_height / HEIGHT_UNIT, arch_height / HEIGHT_UNIT, -back[1], bend_deg / BEND_UNIT_DEG],
    ]
    return Shape(
        float(length_px),
        float(wrist_height),
        float(arch_height),
        float(bend_deg),
        angle_deg,
        view,
        bool(from_side),
        np.concatenate(features, dtype=np.float32),
    )


def _cross(a: NDArray, b: NDArray) -> NDArray:
    """`np.cross` takes twenty times as long over one pair."""
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def _rise_deg(step_px: NDArray) -> float:
    return math.degrees(math.atan2(-step_px[1], abs(step_px[0])))
