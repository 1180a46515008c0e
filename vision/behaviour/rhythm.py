"""Whether a series has a rhythm, or changes its pace. With neither it only wanders: see `levels`."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.fft import irfft, rfft
from scipy.ndimage import gaussian_filter1d

from vision.behaviour.features import Steps
from vision.behaviour.series import RATE, SAMPLES, Series
from vision.measure.arrays import spread_rows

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


def _windows(series: Series, length: int) -> Steps:
    """Shape (windows, columns, length): velocities, or NaN where a column is unknown."""
    views: list[Steps] = []
    for stretch in series.stretches:
        if len(stretch.samples) > length:
            speeds = np.diff(gaussian_filter1d(stretch.samples, _SMOOTHING, axis=0), axis=0)
            speeds[~stretch.known.repeat(SAMPLES, axis=0)[1:]] = np.nan
            views.extend(sliding_window_view(speeds, length, axis=0)[:: length // 4])
    return np.array([views[n] for n in spread_rows(len(views), _MOST_WINDOWS).tolist()])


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
