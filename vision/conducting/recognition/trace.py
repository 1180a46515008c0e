"""A palm's samples as an even, smooth path, in whatever unit they came."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from vision.measure.arrays import Floats, Indices

RATE_HZ = 50
SPARSE_S = 0.085
"""Samples further apart than this may miss whole strokes."""

_GAP_S, _LONGEST_GAP_S = 0.2, 2.0
"""A longer gap is shortened to the second, so that the path is no longer than its samples need."""
_SMOOTHING_S = (0.015, 0.055)
_NEARBY_S = 6.0
_LEAST_TURN, _PLAIN_TURN, _LEAST_STROKE = 0.04, 0.1, 0.2
"""Shares of the height that the hand covers nearby, and of its top speed."""


@dataclass(frozen=True)
class Trace:
    times_s: Floats
    """Of each step. Steps are `1 / RATE_HZ` apart, except in a long gap."""
    points: Floats
    """Shape (steps, 3): across, up, and depth or 0."""
    unseen: NDArray[np.bool_]
    """The steps that lie in a gap between samples."""
    noise: float
    """Of one sample's height."""
    jitter: float
    """What is left of that in the length of a step."""
    step_s: float
    """The usual time between samples."""

    @classmethod
    def of(cls, times_s: Floats, points: Floats) -> "Trace | None":
        """From what `seen` gives. None if that is too little to hold a beat."""
        if len(times_s) < 5 or times_s[-1] - times_s[0] < 0.2:
            return None
        steps_s = np.diff(times_s)
        step_s, noise = float(np.median(steps_s)), 0.0
        if step_s < SPARSE_S:
            # Fourth differences leave little of a smooth movement; 2.67 is their lower quartile for unit
            # noise. The median would take in the bounces of a fast beat.
            noises = np.percentile(abs(np.diff(points, 4, axis=0)), 25, axis=0) / 2.67
            noise = float(noises[1])
            # At a lower rate a whole bounce may be one sample.
            points = _without_spikes(points, noises) if step_s < SPARSE_S / 2 else points
        clock_s = np.append(0, np.cumsum(np.minimum(steps_s, _LONGEST_GAP_S)))
        grid_s = np.arange(int(clock_s[-1] * RATE_HZ) + 1) / RATE_HZ
        even = np.column_stack([np.interp(grid_s, clock_s, column) for column in points.T])
        # Just enough smoothing to bring the noise in the hand's speed down to a twelfth of that speed.
        shake = noise * np.sqrt(max(step_s, 1 / RATE_HZ) / (4 * np.sqrt(np.pi))) / RATE_HZ
        over_s = np.clip((12 * shake / _usual_speed(even)) ** (2 / 3), *_SMOOTHING_S)
        smooth = gaussian_filter1d(even, over_s * RATE_HZ, axis=0, mode="nearest")
        gaps_s = steps_s[np.searchsorted(clock_s[1:-1], grid_s, side="right")]
        return cls(
            np.interp(grid_s, clock_s, times_s),
            smooth,
            gaps_s > max(_GAP_S, 4 * step_s),
            noise,
            shake / over_s**1.5,
            step_s,
        )

    @cached_property
    def travel(self) -> Floats:
        """The length of the path up to each step, leaving out what noise adds. It always rises."""
        steps = np.linalg.norm(np.diff(self.points, axis=0), axis=1)
        least = 1e-3 * steps.mean() + 1e-30
        return np.append(0, np.cumsum(np.maximum(steps - 1.6 * self.jitter, least)))

    @cached_property
    def speeds(self) -> Floats:
        """In lengths a step."""
        return np.linalg.norm(np.gradient(self.points, axis=0), axis=1)

    @cached_property
    def turns(self) -> Indices:
        """The steps at which the hand is highest and lowest by turns, from a top on."""
        return _swings(self.points[:, 1], _LEAST_TURN, 2 * self.noise)

    def counts(self, firsts: Indices, lasts: Indices) -> Indices:
        """Between those steps, the bounces of any size, the plain ones, and the strokes: shape (3, pairs)."""
        return np.array(
            [np.searchsorted(each, lasts) - np.searchsorted(each, firsts) for each in self._events]
        )

    @cached_property
    def _events(self) -> tuple[Indices, Indices, Indices]:
        plain = _swings(self.points[:, 1], _PLAIN_TURN, 3 * self.noise)
        return self.turns[1::2], plain[1::2], _swings(-self.speeds, _LEAST_STROKE, 3 * self.jitter)[1::2]

    def at(self, steps: Floats) -> Floats:
        """The points at steps that need not be whole."""
        return between(self.points, steps)

    def time_s(self, steps: Floats) -> Floats:
        return between(self.times_s[:, None], steps)[..., 0]


def between(rows: Floats, places: Floats) -> Floats:
    """Linear interpolation down the rows, at a cost that does not grow with their number."""
    places = np.clip(places, 0, len(rows) - 1)
    before = np.minimum(places.astype(int), len(rows) - 2)
    return rows[before] + (rows[before + 1] - rows[before]) * (places - before)[..., None]


def seen(times_s: Floats, points: Floats) -> tuple[Floats, Floats]:
    """The samples that have a place and a time of their own. Depth is bridged where only it is missing."""
    known = np.isfinite(points[:, :2]).all(axis=1)
    times_s, points = times_s[known], points[known]
    new = np.diff(times_s, prepend=-np.inf) > 1e-6
    times_s, points = times_s[new], points[new]
    deep = np.isfinite(points[:, 2])
    if not deep.all():
        points[:, 2] = np.interp(times_s, times_s[deep], points[deep, 2]) if deep.mean() > 0.5 else 0
    return times_s, points


def _without_spikes(points: Floats, noises: Floats) -> Floats:
    """A tracker that jumps away for one sample is put back between its neighbours."""
    two_before, before, here, after, two_after = (points[n : len(points) - 4 + n] for n in range(5))
    middle = (before + after) / 2
    usual = np.maximum(np.maximum(abs(before - two_before), abs(two_after - after)), abs(after - before))
    mended = points.copy()
    mended[2:-2] = np.where(abs(here - middle) > 2.5 * usual + 5 * noises, middle, here)
    return mended


def _usual_speed(even: Floats) -> float:
    """Averaged along the path and not over time, which idling would lower."""
    speeds = np.linalg.norm(even[5:] - even[:-5], axis=1) / 5
    return float((speeds**2).sum() / speeds.sum()) if speeds.any() else 1.0


def _swings(values: Floats, share: float, least: float) -> Indices:
    nearby = int(_NEARBY_S * RATE_HZ)
    covered = maximum_filter1d(values, nearby) - minimum_filter1d(values, nearby)
    return _turns(values.copy(), np.maximum(share * covered, least))


@njit(cache=True, nogil=True)
def _turns(height: Floats, least: Floats) -> Indices:
    """A turn counts once the hand has come back from it by `least`. The last one has not yet."""
    turns = np.empty(len(height), np.int64)
    count, best, sign = 0, 0, 1.0
    for step in range(len(height)):
        back = sign * (height[best] - height[step])
        if back < 0:
            best = step
        elif back > least[step]:
            turns[count] = best
            count, best, sign = count + 1, step, -sign
    turns[count] = best
    return turns[: count + 1]
