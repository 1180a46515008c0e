"""Reading samples that are too few to show single strokes, by laying all the bars over one another.

The result is the path that the averaged bar would have drawn, which is then cut like any other. It is given
only for the time in which the samples do follow that bar.
"""

from collections.abc import Iterator

import numpy as np
from scipy import fft
from scipy.ndimage import gaussian_filter1d

from vision.conducting.recognition.trace import RATE_HZ, between
from vision.measure.arrays import Floats

_WINDOW_S, _LEAST_SAMPLES, _MOST_SAMPLES = 20.0, 24, 100
_BAR_S = (0.42, 9.0)
_BINS, _BLUR_BINS = 48, 1.3
_LEVEL_S = 3.0
"""Slower movement than this is the conductor shifting about."""
_FOLLOWS = 0.5
"""The most of the samples' variance that the averaged bar may leave unexplained."""
_SAME_RATE = 0.06


def unfolded(times_s: Floats, points: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Even times and points for each stretch that repeats."""
    level = _smoothed(times_s, points, _LEVEL_S)
    size = np.sqrt(_smoothed(times_s, ((points - level) ** 2).sum(axis=1, keepdims=True), _LEVEL_S)) + 1e-300
    moves = (points - level) / size
    starts_s = np.unique(times_s // (_WINDOW_S / 2)) * _WINDOW_S / 2
    starts_s = np.unique(np.minimum(starts_s, max(times_s[-1] - _WINDOW_S, 0)))
    firsts, ends = np.searchsorted(times_s, [starts_s, starts_s + _WINDOW_S + 1e-6])
    rates_hz, misfits = np.transpose(
        [_rate(times_s[a:b], moves[a:b]) for a, b in zip(firsts, ends, strict=True)]
    )
    free = np.ones(len(times_s), bool)
    for seed in np.argsort(misfits)[: (misfits < _FOLLOWS).sum()]:
        window = slice(firsts[seed], ends[seed])
        if free[window].mean() < 0.5:
            continue
        # Windows that found nothing are followed through, in case they were only hard to read.
        unlike = np.flatnonzero((abs(rates_hz / rates_hz[seed] - 1) > _SAME_RATE) & (misfits < _FOLLOWS / 2))
        first = firsts[max(unlike[unlike < seed], default=0)]
        rows = np.arange(first, ends[min(unlike[unlike > seed], default=-1)])
        rows = rows[abs(times_s[rows] - starts_s[seed]) < 15 * _WINDOW_S]
        bar = _averaged(times_s[window] * rates_hz[seed], moves[window])
        for _ in range(3):
            phases, misfit = _followed(times_s[rows], moves[rows], rates_hz[seed], bar)
            follows = (misfit < _FOLLOWS) & free[rows]
            if follows.sum() >= _LEAST_SAMPLES:
                bar = _averaged(phases[follows], moves[rows[follows]])
        breaks = np.diff(follows) | (np.diff(times_s[rows]) > max(3, 1 / rates_hz[seed]))
        for part in np.split(np.arange(len(rows)), np.flatnonzero(breaks) + 1):
            if (
                follows[part[0]]
                and len(part) >= _LEAST_SAMPLES / 2
                and np.ptp(phases[part]) >= _bars_needed(misfit[part])
            ):
                free[rows[part]] = False
                sampled_s = times_s[rows[part]]
                even_s = np.arange(sampled_s[0], sampled_s[-1], 1 / RATE_HZ)
                drawn = between(
                    np.vstack([bar, bar[0]]), np.interp(even_s, sampled_s, phases[part]) % 1 * _BINS
                )
                yield even_s, drawn * np.median(size[rows[part]])


def _bars_needed(misfit: Floats) -> float:
    """Any wandering repeats roughly for a few bars, so a loose fit must last longer."""
    return float(np.interp(misfit.mean(), [0.08, 0.3], [3, 10]))


def _smoothed(times_s: Floats, values: Floats, over_s: float) -> Floats:
    """A Gaussian average round each of some irregular samples."""
    places = np.append(0, np.cumsum(np.minimum(np.diff(times_s) / over_s * 4, 16)))
    sums = np.zeros((int(places[-1]) + 2, values.shape[1] + 1))
    np.add.at(sums, np.rint(places).astype(int), np.column_stack([values, np.ones(len(values))]))
    local = between(gaussian_filter1d(sums, 4, axis=0, mode="constant"), places)
    return local[:, :-1] / local[:, -1:]


def _rate(times_s: Floats, moves: Floats) -> tuple[float, float]:
    """The bars a second that fold the samples most tightly, and the share of their variance that is left."""
    if len(times_s) < _LEAST_SAMPLES or not moves.any():
        return 1.0, 1.0
    if len(times_s) > _MOST_SAMPLES:
        some = np.sort(np.random.default_rng(0).choice(len(times_s), _MOST_SAMPLES, replace=False))
        times_s, moves = times_s[some], moves[some]
    grid = np.zeros((4096, 3), np.float32)
    np.add.at(grid, np.rint((times_s - times_s[0]) * 25).astype(int), moves)
    power, rates_hz = (abs(fft.rfft(grid, axis=0)) ** 2).sum(axis=1), fft.rfftfreq(len(grid), 1 / 25)
    steps_s = np.diff(times_s)
    # Evenly spaced samples cannot tell a rate from its alias; irregular ones can.
    fastest_hz = 4.5 if steps_s.std() > 0.1 * steps_s.mean() else 0.5 / steps_s.mean()
    peaks = 1 + np.flatnonzero(
        (power[1:-1] > np.maximum(power[2:], power[:-2])) & (rates_hz[1:-1] < fastest_hz)
    )
    tried_hz = np.outer(rates_hz[peaks[np.argsort(-power[peaks])[:3]]], 1 / np.array([1, 2, 3, 4, 6])).ravel()
    longest_s = min(_BAR_S[1], np.ptp(times_s) / 3)
    tried_hz = np.sort(tried_hz[(tried_hz > 1 / longest_s) & (tried_hz < 1 / _BAR_S[0])])[::-1]
    if not len(tried_hz):
        return 1.0, 1.0
    # Each sample is foretold by those of other bars alone, or any slow rate would do.
    apart = (
        np.subtract.outer(times_s, times_s).astype(np.float32) * tried_hz.astype(np.float32)[:, None, None]
    )
    off = (apart - np.rint(apart)) * np.float32(_BINS / _BLUR_BINS / 1.3)
    weights = (abs(apart) > 0.5) / (1 + off * off * off * off)
    foretold = weights @ moves.astype(np.float32) / (weights.sum(axis=2, keepdims=True) + 1e-9)
    misfits = ((moves - foretold) ** 2).sum(axis=(1, 2)) / (moves**2).sum()
    # Two bars repeat as well as one does.
    best = np.argmax(misfits < 1.15 * misfits.min() + 0.02)
    return float(tried_hz[best]), float(misfits[best])


def _averaged(phases: Floats, moves: Floats) -> Floats:
    """One bar, of shape (_BINS, 3)."""
    sums = np.zeros((_BINS, 4))
    np.add.at(
        sums, np.rint(phases * _BINS).astype(int) % _BINS, np.column_stack([moves, np.ones(len(moves))])
    )
    # The wide blur only fills the parts of the bar that no sample shows.
    fine, wide = (gaussian_filter1d(sums, blur, axis=0, mode="wrap") for blur in (_BLUR_BINS, _BINS / 8))
    sums = fine + 0.02 * wide
    return sums[:, :3] / sums[:, 3:]


def _followed(times_s: Floats, moves: Floats, rate_hz: float, bar: Floats) -> tuple[Floats, Floats]:
    """The bars gone by at each sample, letting the tempo drift, and how ill the samples fit there."""
    over_s = max(2.0, 0.8 / rate_hz)
    bins = (np.rint(times_s * rate_hz * _BINS).astype(int)[:, None] + np.arange(_BINS)) % _BINS
    errors = (moves**2).sum(axis=1, keepdims=True) + (bar**2).sum(axis=1) - 2 * moves @ bar.T
    errors = np.take_along_axis(errors, bins, axis=1).clip(max=2)
    shifts = np.unwrap(_smoothed(times_s, errors, over_s).argmin(axis=1), period=_BINS)
    shifts = _smoothed(times_s, shifts[:, None].astype(float), over_s / 2)[:, 0]
    own = errors[np.arange(len(errors)), np.rint(shifts).astype(int) % _BINS]
    phases = np.maximum.accumulate(times_s * rate_hz + shifts / _BINS)
    return phases, _smoothed(times_s, own[:, None], over_s / 2)[:, 0]
