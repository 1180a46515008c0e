"""A standing person made of capsules, with the palms wherever they are asked to be."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.random import Generator

from vision.simulate.render import Floats, Row

_RIGHT, _AHEAD, _UP = np.eye(3)


class Stuff(IntEnum):
    ROOM = 0
    SKIN = 1
    SHIRT = 2
    TROUSERS = 3
    HAIR = 4
    EYE = 5
    LIPS = 6


def _limb(start: Floats, end: Floats, radii: tuple[float, float], stuff: Stuff) -> Row:
    return (*start, *end, *radii, 1.0, stuff)


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)


@dataclass(frozen=True)
class Figure:
    """The world is the renderer's, with the middle of the shoulders at its origin."""

    size: float = 1.0
    """1 is an adult of 1.75 m. The next four are shares of what is usual at that size."""
    girth: float = 1.0
    breadth: float = 1.0
    arm: float = 1.0
    hand: float = 1.0
    curl: float = 0.3
    """Of the fingers: 0 is straight, 1.2 a fist."""
    elbows_out: float = 0.8
    roll: float = 0.9
    """Of the hands, in radians from palm down towards thumb up."""
    wrist_up: float = 0.0
    wrist_ahead: float = 0.25
    sleeve_mm: float = 4.0
    """What a sleeve adds to the forearm's radius."""
    finger_mm: float = 10.0
    """Their radius. Thick ones stand for a hand that the camera has blurred."""
    baton_mm: float = 0.0

    @classmethod
    def random(cls, rng: Generator) -> "Figure":
        """From a child of about nine to a tall adult."""
        low = (0.76, 0.85, 0.9, 0.92, 0.88, 0, 0.2, -0.2, -0.2, 0, -6, 8, -900)
        high = (1.08, 1.3, 1.2, 1.1, 1.1, 1.25, 1.2, 1.5, 0.5, 0.5, 14, 15, 350)
        return cls(*rng.uniform(low, high))

    @property
    def floor_mm(self) -> float:
        return -1430 * self.size

    def shoulders(self, sway: Floats) -> Floats:
        """Shape (2, 3), the left first."""
        return sway + np.outer([-175, 175], _RIGHT) * self.size * self.breadth

    def pose(self, palms: Floats, sway: Floats) -> tuple[list[Row], Floats]:
        """The capsules, and where the palms got to: an arm reaches only so far."""
        rows, reached = list(self._body(sway)), np.empty((2, 3))
        for arm, (side, shoulder) in enumerate(zip((-1, 1), self.shoulders(sway), strict=True)):
            elbow, reached[arm] = self._reach(side, shoulder, palms[arm])
            rows += self._arm(side, shoulder, elbow, reached[arm])
        return rows, reached

    def _body(self, sway: Floats) -> Iterator[Row]:
        size, girth = self.size, self.girth * self.size

        def at(x: float, y: float, z: float) -> Floats:
            return np.array([x * (self.breadth if z < 20 else 1), y, z]) * size + sway * max(1 + z / 1000, 0)

        def part(start: Floats, end: Floats, wide: float, narrow: float, stuff: Stuff) -> Row:
            return _limb(start, end, (wide * size, narrow * size), stuff)

        for side in (-1, 1):
            yield _limb(
                at(side * 58, 0, -75), at(side * 45, 0, -430), (105 * girth, 100 * girth), Stuff.SHIRT
            )
            yield part(at(0, -10, 10), at(side * 170, 0, -5), 62, 52, Stuff.SHIRT)
            knee = at(side * 100, 15, -950)
            yield _limb(at(side * 80, 0, -530), knee, (92 * girth, 60 * size), Stuff.TROUSERS)
            yield part(knee, at(side * 115, 0, -1370), 60, 42, Stuff.TROUSERS)
            yield part(at(side * 115, 0, -1395), at(side * 140, 150, -1400), 42, 34, Stuff.HAIR)
            yield part(at(side * 25, 76, 214), at(side * 37, 71, 214), 9, 9, Stuff.EYE)
            yield part(at(side * 31, 82, 214), at(side * 31, 82, 213), 6, 6, Stuff.HAIR)
            yield part(at(side * 16, 84, 233), at(side * 48, 69, 234), 4.5, 3.5, Stuff.HAIR)
            yield part(at(0, 78, 148), at(side * 23, 69, 151), 7, 3.5, Stuff.LIPS)
            yield part(at(side * 76, 0, 212), at(side * 72, 2, 185), 13, 9, Stuff.SKIN)
        yield part(at(0, -5, 40), at(0, 0, 150), 52, 48, Stuff.SKIN)
        yield part(at(0, 10, 222), at(0, 26, 158), 77, 53, Stuff.SKIN)
        yield part(at(0, -8, 246), at(0, -28, 215), 82, 76, Stuff.HAIR)
        yield part(at(0, 83, 210), at(0, 90, 181), 6, 13, Stuff.SKIN)

    def _reach(self, side: int, shoulder: Floats, palm: Floats) -> tuple[Floats, Floats]:
        upper, lower = 300 * self.size * self.arm, 310 * self.size * self.arm
        along = _unit(palm - shoulder)
        length = np.clip(np.linalg.norm(palm - shoulder), 0.3 * upper, 0.98 * (upper + lower))
        to_elbow = (length**2 + upper**2 - lower**2) / (2 * length)
        hang = side * self.elbows_out * _RIGHT - _UP - 0.3 * _AHEAD
        bend = _unit(hang - along * (hang @ along)) * np.sqrt(upper**2 - to_elbow**2)
        return shoulder + along * to_elbow + bend, shoulder + along * length

    def _arm(self, side: int, shoulder: Floats, elbow: Floats, palm: Floats) -> Iterator[Row]:
        size, sleeve = self.size, self.sleeve_mm
        along = _unit(_unit(palm - elbow) + self.wrist_ahead * _AHEAD + self.wrist_up * _UP)
        flat = _unit(np.cross(along, _UP - 0.6 * _AHEAD))
        across = flat * np.cos(self.roll) - side * np.cross(flat, along) * np.sin(self.roll)
        under = np.cross(along, across)
        wrist = palm - 52 * size * self.hand * along
        yield _limb(shoulder, elbow, (50 * size * self.girth, 39 * size + sleeve), Stuff.SHIRT)
        cuff = wrist + 0.12 * (elbow - wrist)
        yield _limb(elbow, cuff, (39 * size + sleeve, 27 * size + sleeve), Stuff.SHIRT)
        yield _limb(cuff, wrist, (26 * size, 25 * size), Stuff.SKIN)
        size *= self.hand
        if side > 0 and self.baton_mm > 0:
            yield _limb(palm, palm + (self.baton_mm + 100) * _unit(along - 0.4 * across), (5, 2), Stuff.EYE)
        for offset in (-30, -10, 10, 30):
            joint = palm + size * (45 * along + offset * across)
            yield _limb(wrist + 0.4 * size * offset * across, joint, (17 * size, 13 * size), Stuff.SKIN)
            for bone, length in enumerate((42, 25, 20), 1):
                angle = 0.9 * self.curl * bone
                tip = joint + size * length * (np.cos(angle) * along + np.sin(angle) * under)
                yield _limb(joint, tip, (self.finger_mm * size, 0.9 * self.finger_mm * size), Stuff.SKIN)
                joint = tip
        thumb = palm + size * (35 * along - side * (62 - 30 * self.curl) * across + 28 * under)
        yield _limb(wrist, thumb, (20 * size, 10 * size), Stuff.SKIN)
