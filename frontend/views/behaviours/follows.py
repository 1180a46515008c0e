"""The map of what follows what: the largest behaviours round a ring, and an arrow for each common step."""

import cmath
import math
from dataclasses import dataclass

from sessions.behaviours.results import Behaviour, Results

_MOST_PLACES = 12
_STEPS_FROM_EACH = 3
_RARE = 0.15
"""Of the steps from one behaviour. Rarer ones would only hide the rest."""
_RING, _RADIUS, _LABEL_RING = 125, 19, 156
_BEND = 0.16
_HEAD = 11

Steps = dict[Behaviour, list[tuple[Behaviour, int]]]


@dataclass(frozen=True)
class Arrow:
    line: str
    head: str
    width: float


@dataclass(frozen=True)
class Place:
    """Its points are from the middle of the picture."""

    behaviour: Behaviour
    at: complex
    arrows: list[Arrow]

    @property
    def label_at(self) -> complex:
        return self.at * _LABEL_RING / _RING

    @property
    def label_anchor(self) -> str:
        return "middle" if abs(self.at.real) < 1 else "start" if self.at.real > 0 else "end"


def common_steps(results: Results) -> Steps:
    """For each behaviour that anything follows, the commonest next ones, and how often each came."""
    after: Steps = {each: [] for each in results.shown}
    for (first, second), times in results.follows.most_common():
        after[first].append((second, times))
    return {
        first: own[:1]
        + [step for step in own[1:_STEPS_FROM_EACH] if step[1] > _RARE * sum(dict(own).values())]
        for first, own in after.items()
        if own
    }


def places(results: Results, steps: Steps) -> list[Place]:
    shown, most = results.shown[:_MOST_PLACES], max(results.follows.values(), default=1)
    points = {each: cmath.rect(_RING, math.tau * (n / len(shown) - 0.25)) for n, each in enumerate(shown)}
    return [
        Place(
            first,
            at,
            [_arrow(at, points[to], times / most) for to, times in steps.get(first, []) if to in points],
        )
        for first, at in points.items()
    ]


def _arrow(start: complex, end: complex, weight: float) -> Arrow:
    # Each bends to its own left, so that there and back do not lie on one another.
    middle = (start + end) / 2 - 1j * _BEND * (end - start)
    leaving, arriving = (way / abs(way) for way in (middle - start, end - middle))
    width, tip = 1.5 + 4.5 * weight, end - arriving * (_RADIUS + 3)
    base, wing = tip - arriving * _HEAD, 1j * arriving * (3.5 + width / 2)
    line = f"M{_xy(start + leaving * _RADIUS)}Q{_xy(middle, base)}"
    return Arrow(line, _xy(tip, base + wing, base - wing), round(width, 1))


def _xy(*points: complex) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
