"""How long a movement takes to come round again."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from vision.measure.arrays import Floats
from vision.measure.gapped import cross_correlation

_WINDOW_S = 24
_SHORTEST_S = 0.2
_LEAST_REPEATS = 3
_LEAST_R = 0.3
_LEAST_SHARE = 0.25


def period(movement: Floats, rate_hz: float) -> dict[str, float]:
    """Of a velocity (n, 2) or an amount of movement (n,): the median over windows, as tempo changes.

    `period_s` and its quartiles are of the windows in which the movement repeats, and NaN if those are few.
    `strongest_period_s` is of all windows: even an irregular movement has a pace.
    """
    size = min(round(_WINDOW_S * rate_hz), len(movement))
    found_s, repeating = [], []
    for start in np.linspace(0, len(movement) - size, 2 * len(movement) // size - 1).astype(int):
        window = movement[start : start + size].reshape(size, -1)
        known = np.asarray(np.isfinite(window).all(axis=1))
        if known.mean() >= 0.5 and window[known].std(axis=0).any():
            centred = np.where(known[:, None], window - window[known].mean(axis=0), np.nan)
            found_s.append(_strongest_s(np.nan_to_num(centred), rate_hz))
            repeating.append(_repeats(centred))
    share = float(np.mean(repeating)) if repeating else np.nan
    low_s, middle_s, high_s = _quartiles(np.compress(repeating, found_s) if share >= _LEAST_SHARE else [])
    regular = {"period_s": middle_s, "period_low_s": low_s, "period_high_s": high_s, "periodic_share": share}
    return regular | {"strongest_period_s": _quartiles(found_s)[1]}


def _quartiles(periods_s: ArrayLike) -> list[float]:
    if not np.isfinite(periods_s).any():
        return [np.nan] * 3
    # Never a mean of two windows, which may have followed the beat and the bar.
    return np.nanquantile(np.asarray(periods_s), [0.25, 0.5, 0.75], method="nearest").tolist()


def _strongest_s(centred: Floats, rate_hz: float) -> float:
    """From the spectrum, as the autocorrelation is as high at the multiples of a period."""
    hz, powers = scipy.signal.periodogram(centred, rate_hz, ("tukey", 0.5), 16 * len(centred), axis=0)
    tops, _ = scipy.signal.find_peaks(power := powers.sum(axis=1))
    tops = tops[(hz[tops] * len(centred) >= _LEAST_REPEATS * rate_hz) & (hz[tops] * _SHORTEST_S <= 1)]
    return float(1 / hz[tops[power[tops].argmax()]]) if len(tops) else np.nan


def _repeats(centred: Floats) -> bool:
    """Whether the autocorrelation has a peak that smooth noise would not give. Any spectrum has a highest."""
    size = len(centred)
    r, weights = np.zeros(size // _LEAST_REPEATS + 2), 0.0
    for axis in centred.T:
        own, counts = (each[size - 1 :][: len(r)] for each in cross_correlation(axis, axis))
        if np.isfinite(own[0]):
            weights += (weight := float(np.nanvar(axis)))
            r += weight * np.where(counts >= size / 4, np.nan_to_num(own), 0)
    r /= weights or 1
    if not len(tops := scipy.signal.find_peaks(r, prominence=_LEAST_R)[0]):
        return False
    # Bartlett's error of r, from how slowly it falls at first. Movement in bursts counts as fewer samples.
    falling = r[: np.argmax(r <= 0) or tops[0]]
    samples = min(3 * np.nansum(centred**2) ** 2 / np.nansum(centred**4), np.isfinite(centred[:, 0]).sum())
    return bool(r[tops].max() >= max(_LEAST_R, 3.5 * np.sqrt((2 * falling @ falling - 1) / samples)))
