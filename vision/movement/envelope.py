"""How loud a video's sound is, on the clock of its pictures."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.io.limits import MAX_TIME_S
from vision.io.video.sound import RATE_HZ, read_sound

STEP_S = 0.02


def envelope(
    path: Path, start_s: float = 0, end_s: float | None = None
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Times, `STEP_S` apart, and the sound's root mean square round each, where full scale is 1.

    Both are empty for a video without sound. Where the sound has a gap it is NaN.
    """
    sums = np.zeros((2, 0))
    steps = 0
    for time_s, samples in read_sound(path):
        if time_s > min(end_s or MAX_TIME_S, MAX_TIME_S):
            break
        bins = np.rint((time_s - start_s + np.arange(len(samples)) / RATE_HZ) / STEP_S).astype(np.intp)
        samples, bins = samples[bins >= 0], bins[bins >= 0]
        if not len(bins):
            continue
        first, steps = bins[0], max(steps, bins[-1] + 1)
        if steps > sums.shape[1]:
            sums = np.pad(sums, ((0, 0), (0, steps)))
        sums[:, first : bins[-1] + 1] += np.bincount(bins - first, samples**2), np.bincount(bins - first)
    times_s = start_s + STEP_S * np.arange(steps)
    energy, counts = sums[:, :steps]
    kept = times_s <= (end_s or MAX_TIME_S)
    return times_s[kept], np.sqrt(energy / np.where(counts, counts, np.nan))[kept]
