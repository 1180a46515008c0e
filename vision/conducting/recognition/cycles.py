"""The hand's way from one top to another, in a form that does not depend on who makes it or how it is seen.

Time in which the hand waits is left out, so a fermata, a staccato and a beginner's stop at each corner change
nothing. Height is scaled by its spread. "Across" is the level direction in which the hand moves most, once
what merely follows the height has been taken away: that undoes a lean, and a camera above or to one side.
"""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.measure.arrays import Floats, Indices

STEPS = 48
UP, RISING, ACROSS, CROSSING = range(4)
"""The columns of a shape."""

_WAITING, _MOVING = 0.05, 0.3
"""Shares of a cycle's usual speed, between which its clock goes from stopped to running."""
_NARROW = 0.35
"""A width under this share of the height is not enlarged, since it may be only a wobble."""
_UP_WEIGHT, _ACROSS_WEIGHT, _DIRECTION_WEIGHT = 0.85, 0.7, 0.65


@dataclass(frozen=True)
class Cycles:
    shapes: NDArray[np.float32]
    """Shape (cycles, STEPS, 4)."""
    places: Floats
    """Shape (cycles, STEPS): the step of the path at each step of the shape."""
    sizes: Floats
    """The spread of the height."""
    widths: Floats
    """The spread across, as a share of the size."""
    openings: Floats
    """How far the hand ends from where it began, as a share of the size."""
    moving: Floats
    """For how many steps of the path the hand moved."""

    @classmethod
    def of(cls, points: Floats, firsts: Indices, lasts: Indices) -> "Cycles":
        shapes, places = np.empty((len(firsts), STEPS, 4), np.float32), np.empty((len(firsts), STEPS))
        figures = np.empty((4, len(firsts)))
        firsts, lasts = (np.ascontiguousarray(each, np.int64) for each in (firsts, lasts))
        _describe(np.ascontiguousarray(points), firsts, lasts, shapes, places, figures)
        # Which way the hand is going shows a small rebound as plainly as a large one.
        for place, direction, gain in ((UP, RISING, 4.0), (ACROSS, CROSSING, 1.3)):
            change = gain * np.gradient(shapes[:, :, place], axis=1)
            shapes[:, :, direction] = _DIRECTION_WEIGHT * change / np.sqrt(0.25 + change * change)
        shapes[:, :, ACROSS:] *= _ACROSS_WEIGHT
        shapes[:, :, UP] *= _UP_WEIGHT
        return cls(shapes, places, *figures)


@njit(cache=True, nogil=True, error_model="numpy")
def _describe(
    points: Floats,
    firsts: Indices,
    lasts: Indices,
    shapes: NDArray,
    places: Floats,
    figures: Floats,
) -> None:
    speeds, clock, found = np.zeros(len(points)), np.zeros(len(points)), np.empty((STEPS, 3))
    for step in range(1, len(points)):
        for axis in range(3):
            speeds[step] += (points[step, axis] - points[step - 1, axis]) ** 2
        speeds[step] = math.sqrt(speeds[step])
    for cycle in range(len(firsts)):
        first, last = firsts[cycle], lasts[cycle]
        total = squares = 1e-300
        for step in range(first + 1, last + 1):
            total, squares = total + speeds[step], squares + speeds[step] ** 2
        # Averaged along the path and not over time, which a wait would lower.
        usual = squares / total
        clock[first] = 0
        for step in range(first + 1, last + 1):
            rate = (speeds[step] / usual - _WAITING) / (_MOVING - _WAITING)
            clock[step] = clock[step - 1] + min(max(rate, 1e-6), 1.0)
        step = first + 1
        for index in range(STEPS):
            due = clock[last] * (index + 0.25) / (STEPS - 0.5)
            while step < last and clock[step] < due:
                step += 1
            short = (clock[step] - due) / (clock[step] - clock[step - 1])
            places[cycle, index] = step - short
            for axis in range(3):
                found[index, axis] = points[step, axis] * (1 - short) + points[step - 1, axis] * short
        opening = 0.0
        for axis in range(3):
            opening += (found[-1, axis] - found[0, axis]) ** 2
            mean = 0.0
            for index in range(STEPS):
                mean += found[index, axis] / STEPS
            for index in range(STEPS):
                found[index, axis] -= mean
        yy, xy, zy, xx, zz, xz = 1e-300, 0.0, 0.0, 0.0, 0.0, 0.0
        for index in range(STEPS):
            x, y, z = found[index, 0], found[index, 1], found[index, 2]
            yy, xy, zy, xx, zz, xz = yy + y * y, xy + x * y, zy + z * y, xx + x * x, zz + z * z, xz + x * z
        xx, zz, xz = xx - xy * xy / yy, zz - zy * zy / yy, xz - xy * zy / yy
        angle = math.atan2(2 * xz, xx - zz) / 2
        cos, sin = math.cos(angle), math.sin(angle)
        uu = max(cos * cos * xx + 2 * cos * sin * xz + sin * sin * zz, 0.0)
        size, width = math.sqrt(yy / STEPS), math.sqrt((uu + _NARROW**2 * yy) / STEPS)
        for index in range(STEPS):
            x, y, z = found[index, 0], found[index, 1], found[index, 2]
            shapes[cycle, index, UP] = y / size
            shapes[cycle, index, ACROSS] = (cos * (x - y * xy / yy) + sin * (z - y * zy / yy)) / width
        figures[0, cycle], figures[1, cycle] = size, math.sqrt(uu / yy)
        figures[2, cycle], figures[3, cycle] = math.sqrt(opening) / size, clock[last]
