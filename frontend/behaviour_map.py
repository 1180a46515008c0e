"""The map of what follows what: behaviours round a ring, and an arrow for each common step."""

import cmath
import math
from dataclasses import dataclass

from sessions.behaviours.results import Behaviour, Results

_MOST_PLACES = 12
_STEPS_FROM_EACH = 3
_RARE = 0.15
"""Of the steps from one behaviour. Rarer ones would only hide the rest."""
_RING, _RADIUS, _LABEL_GAP = 125, 19, 14
_BEND = 0.16
_HEAD = 11


@dataclass(frozen=True)
class Step:
    to: Behaviour
    times: int
    percent: float
    line: str
    head: str
    width: float


@dataclass(frozen=True)
class Place:
    behaviour: Behaviour
    at: complex
    label_at: complex
    steps: list[Step]


def follows_map(results: Results) -> list[Place]:
    """Empty if nothing ever follows anything. Points are complex, from the middle of the picture."""
    shown, follows = results.shown[:_MOST_PLACES], results.follows
    if not follows:
        return []
    points = {each: cmath.rect(_RING, math.tau * (n / len(shown) - 0.25)) for n, each in enumerate(shown)}
    places = []
    for first, at in points.items():
        total = sum(times for (before, _), times in follows.items() if before is first)
        likeliest = sorted(shown, key=lambda each: -follows[first, each])[:_STEPS_FROM_EACH]
        steps = [
            _step(to, follows[first, to], total, at, points[to], max(follows.values()))
            for to in likeliest
            if follows[first, to] > (0 if to is likeliest[0] else _RARE * total)
        ]
        side = -1 if at.imag < -1 else 1
        places.append(Place(first, at, at + 1j * side * (_RADIUS + _LABEL_GAP), steps))
    return places


def _step(to: Behaviour, times: int, total: int, start: complex, end: complex, most: int) -> Step:
    # Each bends to its own left, so that there and back do not lie on one another.
    middle = (start + end) / 2 - 1j * _BEND * (end - start)
    leaving, arriving = (way / abs(way) for way in (middle - start, end - middle))
    width, tip = 1.5 + 4.5 * times / most, end - arriving * (_RADIUS + 3)
    base, wing = tip - arriving * _HEAD, 1j * arriving * (3.5 + width / 2)
    line = f"M{_xy(start + leaving * _RADIUS)}Q{_xy(middle, base)}"
    return Step(to, times, 100 * times / total, line, _xy(tip, base + wing, base - wing), round(width, 1))


def _xy(*points: complex) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
