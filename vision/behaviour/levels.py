"""Steps 1 and 2 for a series that only wanders: posture, drift or noise, with no rhythm and at one pace.

Profiles have no scale, so in such a series every few seconds would be a behaviour of their own. All that can
tell its moments apart is a column that stays at one level and then at another, and is seldom in between.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.fft import irfft, rfft
from scipy.ndimage import gaussian_filter1d, median_filter, uniform_filter1d
from scipy.spatial.distance import pdist

from vision.behaviour.clusters import FINER, MOST_CLUSTERED, large_clusters
from vision.behaviour.features import Steps, evenly
from vision.behaviour.profiles import profiles_of
from vision.behaviour.series import RATE, SAMPLES, Piece, Series

_WINDOW = 4 * RATE * SAMPLES
_MOST_WINDOWS = 1000
_SMOOTHING = 1.5
"""In samples. Noise would hide both a rhythm and a change of pace."""
_RHYTHM, _ONE_COLUMN, _RHYTHMIC_SHARE = 0.7, 0.1, 0.1
"""Noise and drift echo by 0.3 to 0.7, and a little more in a single column. Walking does by 0.9."""
_BRISK = 0.85
"""A window's pace is this quantile of its speeds: a gesture of a second raises it, and a jump does not."""
_PACES = 0.42
"""The pace of noise, drift or steady playing changes by 0.1 to 0.4, and that of activities by over 0.5."""
_STILL = 0.1
"""Speeds below this share of a column's usual one are all the same stillness."""
_HELD = 2 * RATE
_APART, _SLIGHT = 3.0, 0.1
"""Two levels are at least this many of their interquartile ranges apart, each widened by the second."""
_BETWEEN, _CROSSING = 0.1, 0.5 * RATE
"""Midway between them may lie this share of the rarer one's steps, and this many for each change."""
_OTHER_LEVEL = 100
"""Farther than any two profiles are apart."""


def has_rhythm(series: Series) -> bool:
    """A quick one or a slow one, in some part of it. A series too short to tell may have."""
    short, long = _windows(series, _WINDOW), _windows(series, 2 * _WINDOW)
    if not len(short):
        return True
    least = _RHYTHM + _ONE_COLUMN / short.shape[1] ** 2
    return any(_rhythm(each) >= least for each in (short, long) if len(each))


def keeps_one_pace(series: Series) -> bool:
    """Of a series that is long enough to show that it has no rhythm."""
    return _change_of_pace(_windows(series, _WINDOW), series.weights) <= _PACES


def levels_of(series: Series) -> NDArray[np.int64]:
    """A number for each step, the same wherever every column is at the same level and as lively."""
    tracks = np.concatenate([_tracks(each.samples) for each in series.stretches])
    known = np.tile(np.concatenate([each.known for each in series.stretches]), 2)
    levels = np.zeros(len(tracks), np.int64)
    for track, seen in zip(tracks.T, known.T, strict=True):
        own = np.digitize(track, _borders(track[seen]))
        levels = np.unique(levels * (own.max() + 1) + own, return_inverse=True)[1]
    # Columns cross their borders at slightly different times. Such a scrap goes to the run before or after.
    for first, last in series.pieces:
        runs = runs_of(levels[first:last], [0, last - first])
        held = np.array([start for start, end in runs if end - start >= _HELD] or [0])
        latest = (np.searchsorted(held, np.arange(last - first), "right") - 1).clip(0)
        levels[first:last] = levels[first + held[latest]]
    return levels


def runs_of(numbers: NDArray[np.int64], edges: Sequence[int] | NDArray[np.int64]) -> list[Piece]:
    """The pieces in which the number stays the same, also cut at `edges`."""
    return list(pairwise(np.union1d(np.flatnonzero(np.diff(numbers)) + 1, edges).tolist()))


def level_clusters(
    kernel: Steps, segments: Sequence[Piece], levels: NDArray[np.int64], grain: int
) -> list[list[Piece]]:
    """A cluster for each level. Another grain splits or joins them by their profiles."""
    chosen = [segments[n] for n in evenly(len(segments), MOST_CLUSTERED).tolist()]
    found, groups = np.unique(levels[[start for start, _ in chosen]], return_inverse=True)
    if grain and len(chosen) > 1:
        count = len(found)
        for _ in range(abs(grain)):
            count = math.ceil(count * FINER) if grain > 0 else max(math.floor(count / FINER), 1)
        apart = pdist(profiles_of(kernel, chosen)) + _OTHER_LEVEL * pdist(groups[:, None], "hamming")
        groups = fcluster(linkage(apart, "complete"), count, "maxclust")
    return large_clusters(chosen, groups)


def _windows(series: Series, length: int) -> Steps:
    """Shape (windows, columns, length): velocities, or NaN where a column is unknown."""
    views: list[Steps] = []
    for stretch in series.stretches:
        if len(stretch.samples) > length:
            speeds = np.diff(gaussian_filter1d(stretch.samples, _SMOOTHING, axis=0), axis=0)
            speeds[~stretch.known.repeat(SAMPLES, axis=0)[1:]] = np.nan
            views.extend(sliding_window_view(speeds, length, axis=0)[:: length // 4])
    return np.array([views[n] for n in evenly(len(views), _MOST_WINDOWS).tolist()])


def _rhythm(windows: Steps) -> float:
    """How well the velocities correlate with their own past, in the windows where they do best."""
    length = windows.shape[2]
    centred = np.nan_to_num(windows - windows.mean(axis=2, keepdims=True))
    power = (abs(rfft(centred, 2 * length)) ** 2).sum(axis=1)
    lags = np.arange(length * 5 // 8)
    echoes = irfft(power)[:, lags] / (length - lags)
    # Any smooth movement is like its near past. An echo counts only after it has been unlike it.
    rhythms = (echoes * (np.minimum.accumulate(echoes, axis=1) < 0)).max(axis=1) / (echoes[:, 0] + 1e-12)
    return float(np.quantile(rhythms, 1 - _RHYTHMIC_SHARE))


def _change_of_pace(windows: Steps, weights: NDArray) -> float:
    """The deviation of the logarithm of the pace, from window to window."""
    speeds = abs(windows)
    brisk, mean = (np.ma.masked_invalid(each) for each in (np.quantile(speeds, _BRISK, 2), speeds.mean(2)))
    variances = np.ma.log(brisk + _STILL * mean.mean(axis=0) + 1e-6).var(axis=0)
    return math.sqrt(np.ma.average(variances, weights=weights)) if variances.count() else math.inf


def _tracks(samples: Steps) -> Steps:
    """Each column's place and then its pace at each step, by medians, which keep a jump sharp."""
    speeds = uniform_filter1d(abs(np.gradient(samples, axis=0)), SAMPLES, axis=0)
    places = median_filter(samples[::SAMPLES], (RATE + 1, 1))
    return np.hstack([places, np.log(median_filter(speeds[::SAMPLES], (_HELD + 1, 1)) + 0.01)])


def _borders(track: Steps) -> list[float]:
    """The values that part a track's levels: those that it passes seldom, and then quickly."""
    if len(track) < 2 * _HELD:
        return []
    ordered, best, border = np.sort(track), np.inf, None
    for value in np.linspace(ordered[0], ordered[-1], 40)[1:-1].tolist():
        sides = np.split(ordered, [np.searchsorted(ordered, value)])
        if (rarer := min(map(len, sides))) < _HELD:
            continue
        low, high = (side[len(side) * np.arange(1, 4) // 4] for side in sides)
        way = high[1] - low[1]
        if way < _APART * ((np.ptp(low) + np.ptp(high)) / 2 + _SLIGHT):
            continue
        middle = (low[1] + high[1]) / 2
        between = np.ptp(np.searchsorted(ordered, [middle - way / 4, middle + way / 4]))
        changes = np.count_nonzero(np.diff(track[abs(track - middle) >= way / 4] > middle))
        if between <= min(_BETWEEN * rarer, _CROSSING * changes) and between / rarer < best:
            best, border = between / rarer, middle
    if border is None:
        return []
    return [*_borders(track[track < border]), border, *_borders(track[track >= border])]
