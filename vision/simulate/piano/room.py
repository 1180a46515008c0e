"""What surrounds the hands: instruments, tables, clutter and the player's body."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.simulate.piano.hand import Hand
from vision.simulate.render import Floats, Part, Row, capsule

_SHARPS = (0, 1, 3, 4, 5)


@dataclass(frozen=True)
class Room:
    """Everything that stands still, and the white keys, which do not."""

    boxes: list[Row]
    capsules: list[Row]
    white_keys: list[Row]
    """Empty for a bare table."""

    def keys_under(self, hands: list[Hand]) -> list[Row]:
        """The white keys, pressed as far as the fingertips on them."""
        keys = list(self.white_keys)
        for hand in hands:
            for tip, lift in zip(hand.tips, hand.pose.tip_lifts, strict=True):
                if lift < 0 and not hand.pose.lift and tip[1] > 0:
                    keys = [(*k[:5], lift, Part.OTHER) if k[0] <= tip[0] < k[1] else k for k in keys]
        return keys


def random_piano(rng: Generator) -> Room:
    """An upright, a grand or an electronic keyboard, on legs or on a desk."""
    u = rng.uniform
    count, pitch = int(rng.choice([29, 36, 45, 52, 52])), u(22.5, 23.8)
    left = -count * pitch / 2 + u(-80, 80)
    right, length, front = left + count * pitch, u(135, 155), u(44, 58)
    gap, sharp_half, sharp_top = rng.choice([0, u(0.5, 1.5)]), u(5, 7), u(9, 13)
    white: list[Row] = [
        (left + i * pitch, left + (i + 1) * pitch - gap, 0, length, -22, 0, Part.SURFACE)
        for i in range(count)
    ]
    first = rng.integers(7)
    sharps = [left + (i + 1) * pitch for i in range(count - 1) if (i + first) % 7 in _SHARPS]
    boxes: list[Row] = [
        (x - sharp_half, x + sharp_half, front, length, -10, sharp_top, Part.BLACK_KEY) for x in sharps
    ]
    cheek, bottom, slip = u(10, 90), -u(50, 110), rng.choice([0, u(3, 35)])
    boxes.append((left - cheek, right + cheek, -slip, length, bottom, -u(12, 25), Part.CASE))
    cheek_top = u(-5, 50)
    for x in (left - cheek, right):
        boxes.append((x, x + cheek, -slip, length, bottom, cheek_top, Part.CASE))
    back, top = length, 0.0
    # The case climbs away from the keys in steps: a panel or fallboard, a desk, a lid.
    for rise, run in ((u(0, 110), u(20, 300)), (u(0, 200), u(20, 400)), (u(0, 300), u(20, 300))):
        top += rise
        boxes.append((left - cheek, right + cheek, back, back + run, bottom, top, Part.CASE))
        back += run
        if rng.random() < 0.45:
            break
    clutter = _clutter(rng, back - run + 40, back, top) if rng.random() < 0.3 else ([], [])
    if rng.random() < 0.25:
        boxes.append((-u(700, 1200), u(700, 1200), -u(10, 200), u(300, 700), bottom - 30, bottom, Part.OTHER))
    return Room(boxes + clutter[0] + _floor(rng), clutter[1], white)


def random_table(rng: Generator) -> Room:
    u = rng.uniform
    edge = -rng.choice([u(0, 200), u(0, 700)])
    top: Row = (-u(400, 1200), u(400, 1200), edge, u(250, 1200), -30, 0, Part.SURFACE)
    boxes, capsules = _clutter(rng, edge + 30, 400, 0) if rng.random() < 0.7 else ([], [])
    return Room([top, *boxes, *_floor(rng)], capsules, [])


def random_jumble(rng: Generator) -> Room:
    """A corner of any room: furniture and things, with no instrument."""
    boxes, capsules = _floor(rng), []
    for level in rng.uniform(-350, 60, 5):
        x, y, width, length = *rng.uniform(-600, 200, 2), *rng.uniform(30, 700, 2)
        things = _clutter(rng, -400, 400, level)
        boxes += [(x, x + width, y, y + length, level - rng.uniform(20, 400), level, Part.OTHER), *things[0]]
        capsules += things[1]
    return Room(boxes, capsules, [])


def thing_at(place: Floats, rng: Generator) -> Row:
    """Something small that fingers might hold."""
    start, radius = place + rng.normal(0, [15, 15, 4]), rng.uniform(7, 24)
    return capsule(start, start + rng.normal(0, [22, 22, 4]), radius, radius, Part.OTHER, rng.uniform(0.6, 1))


def _floor(rng: Generator) -> list[Row]:
    u = rng.uniform
    floor, seat = -u(600, 800), -u(200, 300)
    boxes: list[Row] = [(-3000, 3000, -3000, 3000, floor - 10, floor, Part.OTHER)]
    boxes.append((-u(200, 450), u(200, 450), -u(550, 700), -u(200, 330), seat - 50, seat, Part.OTHER))
    return boxes[: rng.choice([0, 1, 2, 2])]


def _clutter(rng: Generator, near: float, far: float, level: float) -> tuple[list[Row], list[Row]]:
    """Books, pencils, cables, toys and cups."""
    u = rng.uniform
    boxes: list[Row] = []
    capsules: list[Row] = []
    for _ in range(rng.integers(1, 8)):
        x, y = u(-450, 450), u(near, max(far, near + 1))
        if rng.random() < 0.4:
            width, length, height = np.exp(u(np.log([15, 15, 5]), np.log([260, 260, 150])))
            if level == 0 and y < 130:
                height = min(height, 25)
            boxes.append((x, x + width, y, y + length, level, level + height, Part.OTHER))
        else:
            radius = np.exp(u(np.log(4), np.log(50)))
            start = np.array([x, y, level + radius * u(0, 1)])
            end = start + rng.normal(0, [50, 50, 8]) * rng.choice([0.3, 1, 2])
            capsules.append(capsule(start, end, radius, radius * u(0.6, 1.2), Part.OTHER, u(0.5, 1)))
    return boxes, capsules


@dataclass(frozen=True)
class Body:
    """The seated player, apart from hands and forearms."""

    size: float
    seat: Floats
    """Where the spine meets the level of the keys."""
    lean_mm: float
    knee_top_mm: float
    knee_reach_mm: float
    knees_apart_mm: float

    @classmethod
    def random(cls, rng: Generator, size: float, x_mm: float) -> "Body":
        u = rng.uniform
        seat = np.array([x_mm + u(-50, 50), -size * u(330, 480), 0])
        return cls(size, seat, u(0, 260) * size, -u(45, 190), u(-120, 80), u(60, 150) * size)

    def capsules(self, hands: list[Hand]) -> list[Row]:
        size = self.size
        neck = self.seat + np.array([0, 0.6 * self.lean_mm, 340 * size])
        head = self.seat + np.array([0, self.lean_mm, 460 * size])
        rows = [capsule(head, head + np.array([0, 25, 25]), 80, 78, Part.OTHER)]
        for side in (-1, 1):
            out = np.array([side * size, 0, 0])
            hip = self.seat + 60 * out + np.array([0, 0, self.knee_top_mm - 85 * size])
            knee = np.array([self.seat[0] + side * self.knees_apart_mm, self.knee_reach_mm, 0])
            knee[2] = self.knee_top_mm - 55 * size
            rows.append(capsule(hip, neck + 80 * out - [0, 0, 70 * size], 100 * size, 80 * size, Part.OTHER))
            rows.append(capsule(hip, knee, 80 * size, 55 * size, Part.OTHER))
        for hand in hands:
            shoulder = neck + np.array([-170 if hand.side == "left" else 170, 0, -40]) * size
            rows.append(capsule(hand.elbow, shoulder, 38 * size, 48 * size, Part.OTHER))
        return rows
