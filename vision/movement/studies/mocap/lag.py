"""How far apart the clocks of a video and a motion capture are.

All series here are velocities or speeds at the video's rate, and lags are in samples: the video's sample `i`
is the capture's `i + lag`. The paper correlates positions, whose peak is broad and is moved by a slow drift.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy

from vision.measure.arrays import Floats
from vision.measure.gapped import between_samples, cross_correlation

# A few seconds of anything resemble a few seconds of anything else.
_LEAST_OVERLAP = 0.25
_RIVAL_SHARE = 0.9


def rough_lag(pairs: Sequence[tuple[Floats, Floats]]) -> tuple[int | None, bool]:
    """From a video's series (n,), each with its marker's (m, axes). Also whether another lag is as good.

    The view is not known yet, so each series is correlated with the best mixture of the marker's axes.
    """
    size, other_size = len(pairs[0][0]), len(pairs[0][1])
    evidence = np.zeros(size + other_size - 1)
    for seen, marker in pairs:
        explained, counts = np.zeros(len(evidence)), np.zeros(len(evidence))
        for axis in _independent_axes(marker):
            r, counts = cross_correlation(seen, axis)
            explained += np.nan_to_num(r) ** 2
        # The log-likelihood of the fit, so that a longer overlap counts for more.
        likelihood = -counts * np.log1p(-np.minimum(explained, 0.99))
        evidence += np.where(counts >= _LEAST_OVERLAP * counts.max(), likelihood, 0)
    if not evidence.any():
        return None, False
    rivals, _ = scipy.signal.find_peaks(
        evidence, height=_RIVAL_SHARE * evidence.max(), prominence=0.2 * evidence.max()
    )
    return int(evidence.argmax()) - (size - 1), len(rivals) > 1


def _independent_axes(marker: Floats) -> Iterator[Floats]:
    if len(known := marker[np.isfinite(marker).all(axis=1)]) > 3:
        spreads, axes = np.linalg.eigh(np.atleast_2d(np.cov(known.T)))
        yield from (marker @ axes[:, spreads > 1e-6 * spreads.max()]).T


def fine_lag(seen: Floats, marker: Floats, near: int, reach: int) -> tuple[float, float]:
    """The lag of the highest r within `reach` of `near`, between samples, and that r. NaN if none."""
    r = np.pad(cross_correlation(seen, marker)[0], 1, constant_values=np.nan)
    first = max(near - reach + len(seen), 1)
    if np.isnan(around := r[first : near + reach + len(seen) + 1]).all():
        return np.nan, np.nan
    top = first + int(np.nanargmax(around))
    return top - len(seen) + float(between_samples(*r[top - 1 : top + 2])), float(r[top])


def counted(peaks_r: Floats) -> np.ndarray:
    """Which series have a say in the median. The lag of one that hardly follows its marker is chance."""
    peaks_r = np.nan_to_num(peaks_r, nan=-1)
    return (peaks_r > 0) & (peaks_r >= peaks_r.max() / 2)
