"""What is known of each step: where every column is, how it moves, and how lively it is in two bands."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, grey_closing, maximum_filter1d
from sklearn.decomposition import PCA

from vision.behaviour.series import RATE, SAMPLES, Series
from vision.measure.arrays import spread_rows

Steps = NDArray[np.float32]

_HZ = RATE * SAMPLES
_WEIGHTS = (1.0, 0.5, 0.4, 0.3)
"""Of place, velocity, and the energy of speed and of tremor."""
_ENERGY_S = 0.4
_POWER = 0.5
"""Energy is a mean of this power. In a mean of squares, one jump would pass for two seconds of movement."""
_QUIET = 0.05
"""Energy below this share of a column's usual energy is all the same stillness."""
_DEEP = 0.1
"""A deep pause is a little better to cut at than a shallow one."""
_PAUSE_S, _LONGEST_PAUSE_S, _PAUSE_AMONG_S = 0.25, 4, 4
_MOST_COLUMNS = 48
_MOST_DIMENSIONS = 32
_FITTED_STEPS = 20_000


@dataclass(frozen=True)
class Features:
    values: Steps
    """Shape (steps, dimensions), along uncorrelated axes, with mean 0 and variances that add up to 1."""
    bustle: Steps
    """Shape (steps,): the log of how much livelier a step is than the pause near it. At most 0 in one."""
    reluctance: float = 1.0
    """Multiplies the cost of every cut."""


def features_of(series: Series) -> Features:
    samples, known = _narrowed(series)
    parts = np.split(samples, series.edges[1:-1] * SAMPLES)

    def smooth(values: NDArray, width_s: float, order: int = 0) -> NDArray:
        # No filter reaches across a break.
        apart = np.split(values, series.edges[1:-1] * SAMPLES)
        return np.concatenate([gaussian_filter1d(each, width_s * _HZ, 0, order) for each in apart])

    speed = _in_usual_sizes(np.concatenate([np.gradient(each, axis=0) for each in parts]), known)
    tremor = _in_usual_sizes(samples - smooth(samples, 0.07), known)
    velocity = _in_usual_sizes(smooth(samples, 0.06, order=1), known)
    # The inverse sine and the logarithm keep a few violent movements from making all the rest look alike.
    groups = [_standard(_by_step(np.arcsinh(each)), known) for each in (samples, velocity)]
    groups += [
        _by_step(np.log(smooth(abs(each) ** _POWER, _ENERGY_S) ** (2 / _POWER) + _QUIET))
        for each in (speed, tremor)
    ]
    weighted = [weight * (each - _mean(each, known)) for weight, each in zip(_WEIGHTS, groups, strict=True)]
    values = _completed(np.hstack(weighted), np.tile(known, len(groups)))
    values = _principal(values, _MOST_DIMENSIONS)
    energies = _by_step(np.log(smooth(speed**2, _PAUSE_S) + _QUIET))
    lively = _mean(energies.T, known.T)
    bustle = [_bustle(each) for each in np.split(lively, series.edges[1:-1])]
    return Features(_unit(values), np.concatenate(bustle))


def with_levels(features: Features, levels: NDArray[np.int64]) -> Features:
    """Each step's level is known too, or the columns that only wander would drown the one that tells.

    No pause draws a cut, as a level changes by a movement.
    """
    commonest = np.argsort(-np.bincount(levels), kind="stable")[:_MOST_DIMENSIONS]
    values = _principal(np.hstack([features.values, levels[:, None] == commonest]), _MOST_DIMENSIONS)
    return replace(features, values=_unit(values), bustle=np.zeros_like(features.bustle))


def _unit(values: Steps) -> Steps:
    return values / max(np.sqrt(values.var(axis=0).sum()), 1e-6)


def _bustle(lively: NDArray) -> NDArray:
    """A pause has movement on both sides. The quiet side of a mere change of pace must not draw a cut."""
    depths = grey_closing(lively, round(_LONGEST_PAUSE_S * RATE) | 1) - lively
    return maximum_filter1d(depths, round(_PAUSE_AMONG_S * RATE) | 1) - (1 + _DEEP) * depths


def _narrowed(series: Series) -> tuple[Steps, NDArray[np.bool_]]:
    """A wide table is brought down to its main directions first, as each column becomes four."""
    samples = np.concatenate([each.samples for each in series.stretches])
    known = np.concatenate([each.known for each in series.stretches])
    if samples.shape[1] <= _MOST_COLUMNS:
        return samples, known
    narrow = _principal(samples, _MOST_COLUMNS // 2)
    return narrow / max(narrow.std(), 1e-6), np.ones((len(known), narrow.shape[1]), bool)


def _principal(values: Steps, most: int) -> Steps:
    some = values[spread_rows(len(values), _FITTED_STEPS)].astype(np.float64)
    if not np.ptp(some, axis=0).any():
        return np.zeros((len(values), 1), np.float32)
    axes = PCA(min(most, *some.shape), svd_solver="covariance_eigh").fit(some)
    # Copies of a column add directions in which nothing varies.
    kept = axes.components_[axes.explained_variance_ratio_ > 1e-6].astype(np.float32)
    return (values - axes.mean_.astype(np.float32)) @ kept.T


def _completed(values: Steps, known: NDArray[np.bool_]) -> Steps:
    """What is unknown of a step is taken from the fullest steps that are most like it in the rest.

    Any fixed value in its place would make a behaviour of every gap.
    """
    values = values * known
    counts = known.sum(axis=1)
    fullest = np.flatnonzero(counts >= np.quantile(counts, 0.75))
    donors, wanting = values[fullest[spread_rows(len(fullest), 1000)]], np.flatnonzero(~known.all(axis=1))
    for start in range(0, len(wanting), 4096):
        rows = wanting[start : start + 4096]
        apart = known[rows] @ (donors**2).T - 2 * values[rows] @ donors.T
        nearest = np.argpartition(apart, min(3, len(donors) - 1), axis=1)[:, :4]
        values[rows] += donors[nearest].mean(axis=1) * ~known[rows]
    return values


def _by_step(samples: NDArray) -> NDArray:
    return samples.reshape(-1, SAMPLES, samples.shape[1]).mean(axis=1)


def _mean(values: NDArray, known: NDArray[np.bool_]) -> NDArray:
    return (values.sum(axis=0, where=known, dtype=np.float64) / known.sum(axis=0).clip(1)).astype(np.float32)


def _standard(values: NDArray, known: NDArray[np.bool_]) -> NDArray:
    return values / (np.sqrt(_mean((values - _mean(values, known)) ** 2, known)) + 1e-4)


def _in_usual_sizes(samples: NDArray, known: NDArray[np.bool_]) -> NDArray:
    return samples / (_mean(_by_step(abs(samples)), known) + 1e-4)
