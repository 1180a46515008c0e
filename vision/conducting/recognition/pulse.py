"""A steady beat in a pattern that no template fits. It has a tempo, but no metre."""

import numpy as np
from numpy.typing import NDArray

from vision.conducting.recognition.beats import GUESSED, Stretch
from vision.conducting.recognition.landing import DOWN, landings
from vision.conducting.recognition.trace import RATE_HZ, Trace
from vision.measure.arrays import Floats, true_runs

_LEAST_BEATS = 8
_BEAT_S = (0.22, 2.0)
_OFF_TIME, _USUALLY_OFF = 0.3, 0.11
_WIDEST, _SHORTEST_STROKE = 1.6, 0.25
_BOUNCING, _RESTING = 0.19, 0.42
"""The share of its time that the hand spends in the lowest quarter of its strokes: a ball spends 0.13, a
pendulum 0.33."""


def pulses(trace: Trace, taken: NDArray[np.bool_]) -> list[Stretch]:
    """Among the steps that are not `taken`."""
    turns = trace.turns[: (len(trace.turns) - 1) // 2 * 2 + 1]
    tops, lows = turns[::2], turns[1::2]
    windows = np.column_stack([tops[:-1], lows, lows, tops[1:]]).astype(float)
    steps, came, _ = landings(trace.points, np.tile(DOWN, (len(lows), 1)), windows)
    gaps_s = np.diff(steps) / RATE_HZ
    sound = ~(taken | trace.unseen)[lows] & (came > 4 * trace.noise)
    joined = sound[1:] & sound[:-1] & (gaps_s > _BEAT_S[0]) & (gaps_s < _BEAT_S[1])
    off = abs(np.diff(np.log(gaps_s.clip(1e-3))))
    # Three beats in a row that keep time.
    steady = joined[1:] & joined[:-1] & (off < _OFF_TIME)
    found: list[Stretch] = []
    for first, end in true_runs(steady):
        rows = slice(first + bool(found and found[-1].steps[-1] >= steps[first]), end + 2)
        spreads = trace.points[int(steps[first]) : int(steps[end + 1])].std(axis=0)
        if (
            end + 2 - first >= _LEAST_BEATS
            and off[first:end].mean() < _USUALLY_OFF
            and np.hypot(spreads[0], spreads[2]) < _WIDEST * spreads[1]
            and np.median(came[rows]) > max(_SHORTEST_STROKE * 3 * spreads[1], 8 * trace.noise)
            and low_share(trace, steps[rows]) < _RESTING
        ):
            none = np.zeros(len(steps[rows]), np.int64)
            found.append(
                Stretch(
                    trace,
                    steps[rows],
                    none,
                    none,
                    np.full(len(none), GUESSED),
                    none + came[rows].max(),
                    none == 0,
                    len(none) / 2,
                )
            )
    return found


def bounces_in_one(trace: Trace, lows: Floats) -> bool:
    """Straight down and up is two beats, unless the hand bounces and so marks only the bottom."""
    return len(lows) > 1 and low_share(trace, lows) < _BOUNCING and _top_moves(trace, lows)


def low_share(trace: Trace, lows: Floats) -> float:
    heights = _strokes(trace, lows)
    return float(np.median((heights < 0.25).mean(axis=1)))


def _top_moves(trace: Trace, lows: Floats) -> bool:
    """A ball's flight is a parabola."""
    part = np.linspace(0, 1, 32)
    return bool(abs(np.median(_strokes(trace, lows), axis=0) - 4 * part * (1 - part)).mean() < 0.08)


def _strokes(trace: Trace, lows: Floats) -> Floats:
    """The height from each low to the next, from 0 to 1."""
    heights = trace.at(np.linspace(lows[:-1], lows[1:], 32, axis=1))[..., 1]
    return (heights - heights.min(axis=1, keepdims=True)) / (np.ptp(heights, axis=1, keepdims=True) + 1e-300)
