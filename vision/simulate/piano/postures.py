"""What the built-in postures mean, and how people vary round them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from vision.simulate.piano.hand import Pose
from vision.simulate.render import Floats

SHAPES = {
    # Wrist centre and knuckles above the keys in mm, for an adult hand; bend of the fingers in degrees.
    "correct": np.array([55.0, 60.0, 46.0]),
    "low_wrists": np.array([20.0, 50.0, 44.0]),
    "flat_hands": np.array([45.0, 40.0, 9.0]),
}


@dataclass(frozen=True)
class Habit:
    """One person's way with the postures."""

    severity: float
    """1 for full faults, 0.5 for mild ones."""
    offset: Floats
    curl: float

    @classmethod
    def random(cls, rng: Generator) -> "Habit":
        severity = 0.5 if rng.random() < 1 / 3 else 1.0
        return cls(severity, rng.normal(0, [2.5, 2.0, 2.0]), rng.uniform(0.7, 1.35))

    def shape(self, posture: str) -> Floats:
        shape = SHAPES["correct"] + self.severity * (SHAPES[posture] - SHAPES["correct"])
        return shape * [1, 1, self.curl] + self.offset


def playing_pose(shape: Floats, rng: Generator) -> Pose:
    """One moment of playing with the given wrist height, knuckle height and bend."""
    wrist, knuckles, bend = shape + rng.normal(0, [1.5, 1.5, 3])
    yaw = rng.normal(2, 11)
    return Pose(
        wrist,
        knuckles,
        bend,
        yaw_deg=yaw,
        roll_deg=rng.normal(3, 6),
        spread_deg=rng.uniform(-2, 12),
        thumb_deg=rng.uniform(-10, 15) if rng.random() < 0.08 else rng.uniform(15, 50),
        tip_lifts=tuple(
            rng.choice([-10, 0, 0, 0, 1]) if rng.random() < 0.75 else rng.uniform(0, 20) for _ in "12345"
        ),
        fan_deg=rng.normal(0, 7),
        arm_yaw_deg=yaw * rng.random() + rng.normal(8, 12),
        arm_pitch_deg=rng.normal(-3, 12),
    )


def free_pose(rng: Generator) -> Pose:
    """A hand doing anything: reaching, grasping, hovering, lying flat."""
    u = rng.uniform
    yaw = rng.normal(5, 22)
    # A sensor flattens a lying hand into the table; sinking it a little has the same look.
    lying = rng.random() < 0.22
    wrist = u(2, 25) if lying else u(10, 95)
    knuckles = u(3, 20) if lying else float(np.clip(wrist + u(-30, 35), 14, 80))
    pose = Pose(
        wrist,
        knuckles,
        u(0, 12) if lying else u(0, 75),
        yaw_deg=yaw,
        roll_deg=rng.normal(0, 3) if lying else rng.normal(8, 15),
        spread_deg=u(-3, 14),
        thumb_deg=u(10, 65),
        tip_lifts=tuple(u(-6, 3, 5) if lying else u(0, 15, 5)),
        lift=u(10, 150) if not lying and rng.random() < 0.5 else 0.0,
        arm_yaw_deg=yaw + rng.normal(3, 13),
        arm_pitch_deg=u(-3, 25),
    )
    if lying or rng.random() < 0.65:
        return pose
    return replace(
        pose,
        wrist_height=u(25, 70),
        knuckle_height=u(45, 70),
        bend_deg=u(45, 95),
        fan_deg=u(0, 45),
        roll_deg=u(5, 50),
        spread_deg=u(-4, 4),
        thumb_deg=u(0, 30),
    )
