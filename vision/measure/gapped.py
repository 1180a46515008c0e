"""Series with gaps. NaN is unknown: nothing here reads one as a value, or gives a value in place of one."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from vision.measure.arrays import Floats

# A longer wait between two samples, in usual steps, is a gap.
_GAP_STEPS = 2.5
# Times rounded to milliseconds are this near the true ones.
_SAME_STEPS = 0.05


def usual_step_s(times_s: Floats) -> float:
    """Of two or more rising times. A mean of the steps near the median, as rounding makes each one wrong."""
    steps_s = np.diff(times_s)
    middle_s = np.quantile(steps_s, 0.5, method="lower")
    return float(steps_s[abs(steps_s - middle_s) < 0.4 * middle_s].mean())


def resample(times_s: Floats, values: NDArray, at_s: Floats) -> Floats:
    """`values`, shape (n, ...), at other times: on the line between two neighbours, if both are known."""
    step_s = usual_step_s(times_s)
    after = np.clip(np.searchsorted(times_s, at_s), 1, len(times_s) - 1)
    before = after - 1
    since_s, until_s = at_s - times_s[before], times_s[after] - at_s
    share = since_s / (since_s + until_s)
    share[(since_s < 0) | (until_s < 0) | (since_s + until_s > _GAP_STEPS * step_s)] = np.nan
    share = share.reshape(-1, *[1] * (values.ndim - 1))
    found = values[before] * (1 - share) + values[after] * share
    for rows, away_s in ((before, since_s), (after, until_s)):
        same = abs(away_s) < _SAME_STEPS * step_s
        found[same] = values[rows[same]]
    return found


def change(values: Floats) -> Floats:
    """From the sample before, along the first axis."""
    return np.diff(values, axis=0, prepend=np.nan)


def kernel_smooth(values: Floats, sigma_samples: float) -> Floats:
    """The Nadaraya-Watson estimate with a normal kernel, of even samples along the first axis."""
    known = np.isfinite(values)
    sums, weights = (
        ndimage.gaussian_filter(each, sigma_samples, mode="constant", axes=0)
        for each in (np.where(known, values, 0), known.astype(np.float64))
    )
    return np.divide(sums, weights, out=np.full(values.shape, np.nan), where=known)


def standardise(values: Floats, detrend: bool = False) -> Floats:
    """Each column with mean 0 and deviation 1, perhaps less its straight line. A flat one becomes unknown."""
    if values.ndim > 1:
        return np.column_stack([standardise(column, detrend) for column in values.T])
    found = np.full(len(values), np.nan)
    if len(rows := np.flatnonzero(np.isfinite(values))) < 3:
        return found
    left = values[rows] - values[rows].mean()
    if detrend:
        ramp = rows - rows.mean()
        left -= ramp * (ramp @ left) / (ramp @ ramp)
    if left.std() > 1e-9 * abs(values[rows]).max():
        found[rows] = left / left.std()
    return found


def pearson(first: Floats, second: Floats) -> float:
    """Over the samples that both have. NaN if either is flat there."""
    both = np.isfinite(first + second)
    return float(np.mean(standardise(first[both]) * standardise(second[both]))) if both.any() else np.nan


def cross_correlation(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Pearson's r of `first[i]` and `second[i + lag]`, and the number of samples behind it, for every lag.

    Lags run from `1 - len(first)` to `len(second) - 1`. Each r is over just the samples that both have there.
    """
    lags = len(first) + len(second) - 1
    size = fft.next_fast_len(lags, real=True)

    def powers(values: Floats) -> list[NDArray]:
        scores = standardise(values)
        known, scores = np.isfinite(scores), np.nan_to_num(scores)
        return [fft.rfft(each, size) for each in (known.astype(np.float64), scores, scores**2)]

    firsts, seconds = powers(first[::-1]), powers(second)

    def total(power: int, other_power: int) -> Floats:
        return fft.irfft(firsts[power] * seconds[other_power], size)[:lags]

    counts = np.rint(total(0, 0))
    some = np.maximum(counts, 1)
    mean, other_mean = total(1, 0) / some, total(0, 1) / some
    spread, other_spread = total(2, 0) / some - mean**2, total(0, 2) / some - other_mean**2
    # The transform's rounding must not pass for movement where a series is still.
    moving = (counts >= 3) & (np.minimum(spread, other_spread) > 1e-6)
    scale = np.sqrt(np.where(moving, spread * other_spread, np.nan))
    return np.clip((total(1, 1) / some - mean * other_mean) / scale, -1, 1), counts


def between_samples(before: NDArray | float, peak: NDArray | float, after: NDArray | float) -> NDArray:
    """How far from a peak's sample its top is, by a parabola. 0 if a neighbour is unknown or higher."""
    bend = np.asarray(2 * peak - before - after, np.float64)
    rounded = (peak >= before) & (peak >= after) & (bend > 0)
    return np.divide(after - before, 2 * bend, out=np.zeros(bend.shape), where=rounded)
