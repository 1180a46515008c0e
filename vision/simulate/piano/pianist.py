"""A simulated student playing, frame by frame."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.frame import SIDES
from vision.simulate.piano.hand import Hand, Pose, build_hand
from vision.simulate.piano.scene import Scene, Shot
from vision.simulate.render import Floats

_SETTLE_S = 0.07


@dataclass(frozen=True)
class Passage:
    """A stretch of playing: each hand's posture, or None for a hand out of view."""

    seconds: float
    left: str | None
    right: str | None


def perform(
    seed: int,
    passages: Iterable[Passage],
    fps: float = 30,
    *,
    take: int = 0,
    camera_turn_deg: float | None = None,
    picture: tuple[int, int] = (640, 480),
) -> Iterator[Shot]:
    """Play the passages. `seed` picks the student, the piano and the camera; `take` varies the playing."""
    scene = Scene.random(np.random.default_rng([2, seed]), picture, turn_deg=camera_turn_deg)
    return perform_in(scene, passages, fps, np.random.default_rng([3, seed, take]))


def perform_in(scene: Scene, passages: Iterable[Passage], fps: float, rng: Generator) -> Iterator[Shot]:
    players = {side: _Playing(scene, side, rng) for side in SIDES}
    index, end_s = 0, 0.0
    for passage in passages:
        end_s += passage.seconds
        postures = {"left": passage.left, "right": passage.right}
        while (time_s := index / fps) < end_s - 1e-9:
            hands = [
                players[side].at(time_s, 1 / fps, posture) for side, posture in postures.items() if posture
            ]
            yield scene.shoot(hands, postures, time_s, rng)
            index += 1


class _Playing:
    """One hand through time: it wanders along the keys, plays notes and eases between postures."""

    def __init__(self, scene: Scene, side: str, rng: Generator) -> None:
        self._scene, self._side = scene, side
        self._rates_hz = rng.uniform(0.05, 0.45, (11, 3))
        self._phases = rng.uniform(0, 2 * math.pi, (11, 3))
        self._fingering = rng.integers(5, size=64)
        self._notes_per_s = rng.uniform(1.5, 4)
        self._manner = rng.normal([2, 3, 6, 32, 10, -2], [4, 3, 1.5, 4, 5, 4])
        self._shape: Floats | None = None

    def at(self, time_s: float, step_s: float, posture: str) -> Hand:
        # Eleven slow, unrelated wanderings, each of unit spread and never beyond 2.5.
        drift = np.sin(2 * math.pi * self._rates_hz * time_s + self._phases).sum(axis=1) / 1.22
        target = self._scene.habit.shape(posture)
        before = target if self._shape is None else self._shape
        self._shape = target + (before - target) * math.exp(-step_s / _SETTLE_S)
        wrist, knuckles, bend = self._shape + drift[:3] * [2, 1.5, 3]
        yaw, roll, spread, thumb, arm_yaw, arm_pitch = self._manner + drift[3:9] * [5, 3, 2, 6, 4, 2]
        note, phase = divmod(time_s * self._notes_per_s, 1)
        lifts = [1.0] * 5
        lifts[self._fingering[int(note + 1) % 64]] += 12 * math.sin(math.pi * phase) ** 2
        lifts[self._fingering[int(note) % 64]] = -10 * min(1, 2 * math.sin(math.pi * phase))
        pose = Pose(
            wrist, knuckles, bend, yaw, roll, spread, thumb, tuple(lifts), 0.0, 0.0, arm_yaw, arm_pitch
        )
        outward_mm = self._scene.anatomy.size * (105 + 20 * drift[9])
        x_mm = outward_mm if self._side == "right" else -outward_mm
        return build_hand(self._scene.anatomy, pose, self._side, x_mm, 42 + 8 * drift[10])
