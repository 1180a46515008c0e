"""An articulated hand and its forearm."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.simulate.render import Floats, Part, Row, capsule

_UP = np.array([0.0, 0.0, 1.0])
_FINGER_LENGTHS = (0.92, 1.0, 0.95, 0.77)
_KNUCKLE_SETBACK = (0.02, 0.0, 0.05, 0.13)
_BONE_SHARES = np.array([0.47, 0.3, 0.23])


@dataclass(frozen=True)
class Anatomy:
    """One person's hands. Lengths are millimetres before `size` scales them; 1 is an adult."""

    size: float
    palm_length: float
    knuckle_span: float
    knuckle_setback: float
    knuckle_radius: float
    palm_fullness: float
    """How far the back of the hand thickens towards the wrist, 0-1."""
    dome: float
    wrist_radius: float
    wrist_squash: float
    elbow_radius: float
    forearm_length: float
    finger_length: float
    finger_radius: float
    thumb_length: float
    thumb_web: bool
    sleeve_from: float
    """Where the cuff is, behind the wrist."""
    sleeve_slack: float

    @classmethod
    def random(cls, rng: Generator) -> "Anatomy":
        u = rng.uniform
        wrist_radius = u(21, 33)
        finger_radius = u(7, 10.5)
        return cls(
            size=u(0.62, 1.15),
            palm_length=u(76, 104),
            knuckle_span=u(54, 74),
            knuckle_setback=u(0.2, 1.4),
            knuckle_radius=finger_radius + u(0.5, 5),
            palm_fullness=rng.random(),
            dome=u(0, 6),
            wrist_radius=wrist_radius,
            wrist_squash=min(u(15, 24) / wrist_radius, 1),
            elbow_radius=u(32, 46),
            forearm_length=u(230, 290),
            finger_length=u(80, 104),
            finger_radius=finger_radius,
            thumb_length=u(90, 125),
            thumb_web=rng.random() < 0.6,
            sleeve_from=u(0, 110) if rng.random() < 0.4 else math.inf,
            sleeve_slack=u(2, 15),
        )


@dataclass(frozen=True)
class Pose:
    """How a hand is held. Heights are of joint centres, in mm before scaling by the hand's size."""

    wrist_height: float
    knuckle_height: float
    bend_deg: float
    """At the fingers' middle joints."""
    yaw_deg: float = 0.0
    """Positive points the fingers towards the thumb's side."""
    roll_deg: float = 0.0
    """Positive lifts the thumb's side."""
    spread_deg: float = 5.0
    thumb_deg: float = 30.0
    tip_lifts: tuple[float, ...] = (0.0,) * 5
    """From thumb to little finger; negative is a pressed key."""
    fan_deg: float = 0.0
    """Extra bend of the little finger over the index, as in a grip."""
    lift: float = 0.0
    """Of the whole hand."""
    arm_yaw_deg: float = 0.0
    arm_pitch_deg: float = 0.0
    """Positive has the elbow above the wrist."""


@dataclass(frozen=True)
class Hand:
    """A posed hand in the world."""

    side: str
    size: float
    pose: Pose
    capsules: list[Row]
    wrist: Floats
    knuckles: Floats
    tips: Floats
    elbow: Floats


def build_hand(anatomy: Anatomy, pose: Pose, side: str, x_mm: float, reach_mm: float) -> Hand:
    """Pose a hand with its knuckles at `x_mm` and its furthest fingertip `reach_mm` into the keys."""
    part = Part.LEFT_HAND if side == "left" else Part.RIGHT_HAND
    # A left hand of adult size is built with its wrist over the origin, then mirrored, scaled and moved.
    ahead, thumbward = _heading(pose.yaw_deg), _heading(pose.yaw_deg + 90)
    wrist = pose.wrist_height * _UP
    rise = pose.knuckle_height - pose.wrist_height
    palm = ahead * math.sqrt(max(anatomy.palm_length**2 - rise**2, 900)) + rise * _UP
    roll = math.radians(pose.roll_deg)
    across = thumbward * math.cos(roll) + _UP * math.sin(roll)
    wrist_half = anatomy.wrist_radius * anatomy.wrist_squash
    heel = anatomy.knuckle_radius + anatomy.palm_fullness * max(wrist_half - anatomy.knuckle_radius, 0)

    rows = [
        capsule(
            wrist, wrist + 0.25 * palm, anatomy.wrist_radius, anatomy.wrist_radius, part, anatomy.wrist_squash
        )
    ]
    knuckles, tips = [], []
    for finger, place in enumerate((0.5, 1 / 6, -1 / 6, -0.5)):
        knuckle = wrist + palm * (1 - _KNUCKLE_SETBACK[finger] * anatomy.knuckle_setback)
        knuckle += across * place * anatomy.knuckle_span + _UP * anatomy.dome * (0.625 - 4.5 * place**2)
        base = wrist + 0.15 * palm + across * place * 2 * max(anatomy.wrist_radius - heel + 2, 3)
        rows.append(capsule(base, knuckle, heel, anatomy.knuckle_radius, part))
        joints = _finger(
            knuckle,
            _heading(pose.yaw_deg + 3 * place * pose.spread_deg),
            anatomy.finger_length * _FINGER_LENGTHS[finger],
            pose.bend_deg * _FINGER_LENGTHS[finger] - place * pose.fan_deg,
            0.8 * anatomy.finger_radius + pose.tip_lifts[finger + 1],
        )
        rows += _bones(joints, anatomy.finger_radius * np.array([1.1, 1.0, 0.9, 0.8]), part)
        knuckles.append(knuckle)
        tips.append(joints[-1])
    thumb = _thumb(anatomy, pose, wrist + 0.15 * palm + across * 0.55 * anatomy.wrist_radius)
    rows += _bones(thumb, anatomy.finger_radius * np.array([1.65, 1.3, 1.1, 0.95]), part)
    if anatomy.thumb_web:
        web = 1.2 * anatomy.finger_radius
        rows.append(capsule(thumb[1], knuckles[0] - 0.25 * palm, web, web, part))

    pitch = math.radians(pose.arm_pitch_deg)
    back = -_heading(pose.arm_yaw_deg) * math.cos(pitch) + _UP * math.sin(pitch)
    rows += _forearm(anatomy, wrist, back)

    scale = anatomy.size * np.array([1 if side == "left" else -1, 1, 1])
    middle = np.mean(knuckles, axis=0) * scale
    shift = np.array([x_mm - middle[0], reach_mm - max(tip[1] for tip in tips) * anatomy.size, pose.lift])
    placed = np.array(rows) * [*scale, *scale, anatomy.size, anatomy.size, 1, 1] + [
        *shift,
        *shift,
        0,
        0,
        0,
        0,
    ]
    return Hand(
        side,
        anatomy.size,
        pose,
        [tuple(row) for row in placed.tolist()],
        wrist * scale + shift,
        middle + shift,
        np.array([thumb[-1], *tips]) * scale + shift,
        (wrist + back * anatomy.forearm_length) * scale + shift,
    )


def _heading(yaw_deg: float) -> Floats:
    return np.array([math.sin(math.radians(yaw_deg)), math.cos(math.radians(yaw_deg)), 0.0])


def _bones(joints: Floats, radii: Floats, part: Part) -> list[Row]:
    return [capsule(joints[i], joints[i + 1], radii[i], radii[i + 1], part) for i in range(len(joints) - 1)]


def _finger(knuckle: Floats, heading: Floats, length: float, bend_deg: float, tip_height: float) -> Floats:
    """Four joints of a finger bent by `bend_deg`, turned about its knuckle until the tip is at its height."""
    bones = length * _BONE_SHARES * np.exp(-1j * math.radians(bend_deg) * np.array([0, 1, 1.6]))
    joints = np.concatenate([[0], np.cumsum(bones)])
    slope = math.asin(min(max((tip_height - knuckle[2]) / abs(joints[-1]), -0.97), 0.5))
    joints *= np.exp(1j * (slope - np.angle(joints[-1])))
    return knuckle + np.outer(joints.real, heading) + np.outer(joints.imag, _UP)


def _thumb(anatomy: Anatomy, pose: Pose, base: Floats) -> Floats:
    drop = base[2] - anatomy.finger_radius - pose.tip_lifts[0]
    joints = [base]
    for share, fall, turn_deg in ((0.42, 0.35, 12), (0.32, 0.37, -3), (0.26, 0.28, -14)):
        length = share * anatomy.thumb_length
        down = min(fall * drop, 0.9 * length)
        heading = _heading(pose.yaw_deg + max(pose.thumb_deg + turn_deg, 22 if len(joints) == 1 else -60))
        joints.append(joints[-1] + heading * math.sqrt(max(length**2 - down**2, 1)) - down * _UP)
    return np.array(joints)


def _forearm(anatomy: Anatomy, wrist: Floats, back: Floats) -> list[Row]:
    elbow = wrist + back * anatomy.forearm_length
    squash = anatomy.wrist_squash
    rows = [
        capsule(wrist + 4 * back, elbow, anatomy.wrist_radius, anatomy.elbow_radius, Part.FOREARM, squash)
    ]
    if math.isfinite(anatomy.sleeve_from):
        cuff = anatomy.wrist_radius + anatomy.sleeve_slack
        start = wrist + back * (anatomy.sleeve_from + cuff)
        wide = anatomy.elbow_radius + anatomy.sleeve_slack
        rows.append(capsule(start, elbow, cuff, wide, Part.FOREARM, (squash + 1) / 2))
    return rows
