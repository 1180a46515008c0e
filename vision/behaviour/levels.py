"""Steps 1 and 2 for a series that only wanders: posture, drift or noise, with no rhythm and at one pace.

Profiles have no scale, so in such a series every few seconds would be a behaviour of their own. All that can
tell its moments apart is a column that stays at one level and then at another, and is seldom in between.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.ndimage import median_filter, uniform_filter1d
from scipy.spatial.distance import pdist

from vision.behaviour.clusters import FINER, MOST_CLUSTERED, large_clusters
from vision.behaviour.features import Steps
from vision.behaviour.profiles import profiles_of
from vision.behaviour.series import RATE, SAMPLES, Piece, Series
from vision.measure.arrays import runs, spread_rows

_HELD = 2 * RATE
_APART, _SLIGHT = 3.0, 0.1
"""Two levels are at least this many of their interquartile ranges apart, each widened by the second."""
_BETWEEN, _CROSSING = 0.1, 0.5 * RATE
"""Midway between them may lie this share of the rarer one's steps, and this many for each change."""
_OTHER_LEVEL = 100
"""Farther than any two profiles are apart."""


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
        held = np.array([start for start, end in runs(levels[first:last]) if end - start >= _HELD] or [0])
        latest = (np.searchsorted(held, np.arange(last - first), "right") - 1).clip(0)
        levels[first:last] = levels[first + held[latest]]
    return levels


def level_clusters(
    kernel: Steps, segments: Sequence[Piece], levels: NDArray[np.int64], grain: int
) -> list[list[Piece]]:
    """A cluster for each level. Another grain splits or joins them by their profiles."""
    chosen = [segments[n] for n in spread_rows(len(segments), MOST_CLUSTERED).tolist()]
    found, groups = np.unique(levels[[start for start, _ in chosen]], return_inverse=True)
    if grain and len(chosen) > 1:
        count = len(found)
        for _ in range(abs(grain)):
            count = math.ceil(count * FINER) if grain > 0 else max(math.floor(count / FINER), 1)
        apart = pdist(profiles_of(kernel, chosen)) + _OTHER_LEVEL * pdist(groups[:, None], "hamming")
        groups = fcluster(linkage(apart, "complete"), count, "maxclust")
    return large_clusters(chosen, groups)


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
