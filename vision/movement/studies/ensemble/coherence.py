"""Wavelet coherence, after Torrence and Webster (1999): at which periods, and when, two move together.

It takes gaps and cuts, and holds three scales at a time, so that hours of a dozen regions fit in memory.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from vision.measure.arrays import Floats

MAX_COLUMNS = 2400
_OMEGA = 6
_PERIOD_PER_SCALE = 4 * math.pi / (_OMEGA + math.sqrt(2 + _OMEGA**2))
_PERIODS_S = 2 ** (np.arange(-8, 13) / 4)
# A box of 0.6 octaves, over scales a quarter of an octave apart.
_ACROSS_SCALES = (0.7, 1.0, 0.7)
_LEAST_KNOWN = 0.8
# The level of chance is averaged over about this much shifted time, in ten shifts at most.
_CHANCE_S = 600


@dataclass(frozen=True)
class Coherence:
    periods_s: Floats
    maps: NDArray[np.float32]
    """Shape (pairs, periods, columns), from 0 to 1. The columns share the time equally."""
    means: Floats
    """Shape (pairs, periods), like the next two."""
    chance: Floats
    """The mean when one of the two is shifted in time."""
    lags_s: Floats
    """How much later the second is, by the mean phase: within half a period."""


def coherence(
    scores: Floats,
    pairs: Sequence[tuple[int, int]],
    rate_hz: float,
    cuts: Sequence[int] = (),
    progress: Callable[[float], None] = lambda _: None,
) -> Coherence:
    """Of standard scores, shape (regions, n). Unknown near an end or a cut, and where a gap weighs much."""
    samples = scores.shape[1]
    # The wavelet of the scale below needs three samples a period.
    periods_s = _PERIODS_S[(_PERIODS_S * rate_hz >= 3.6) & (4 * _PERIODS_S * rate_hz <= samples)]
    columns = min(MAX_COLUMNS, math.ceil(samples / 2))
    maps = np.full((len(pairs), len(periods_s), columns), np.nan, np.float32)
    means, chance, lags_s = np.full((3, len(pairs), len(periods_s)), np.nan)
    edges = np.array([-1, *cuts, samples])
    later = np.searchsorted(edges, np.arange(samples))
    to_edge = np.minimum(edges[later] - np.arange(samples), np.arange(samples) - edges[later - 1])
    values, known = np.nan_to_num(scores).astype(np.float32), np.isfinite(scores)
    turns = min(math.ceil(_CHANCE_S * rate_hz / samples), 10)
    waves: list[NDArray] = []
    for row, period_s in enumerate(periods_s):
        scale = period_s * rate_hz / _PERIOD_PER_SCALE
        waves = [*waves[1:]] or [_transform(values, scale * 2**-0.25), _transform(values, scale)]
        waves.append(_transform(values, scale * 2**0.25))
        # What is left after smoothing over one scale changes slowly, so it is sampled sparsely.
        step = max(int(scale / 2), 1)
        weight = scipy.ndimage.gaussian_filter1d(known.astype(np.float32), scale, mode="nearest")
        usable = (known & (weight >= _LEAST_KNOWN) & (to_edge >= math.sqrt(2) * scale))[:, ::step]
        bands = np.stack(
            [wave[:, ::step] * share**0.5 for wave, share in zip(waves, _ACROSS_SCALES, strict=True)], 1
        )
        powers = (bands.real**2 + bands.imag**2).sum(axis=1)
        usable &= powers > 1e-8
        count = usable.shape[1]
        places = np.minimum(np.arange(columns) * samples // (columns * step), count - 1)
        for place, (first, second) in enumerate(pairs):
            one, other = ((bands[each], powers[each], usable[each]) for each in (first, second))
            squared, phase = _squared(one, other, scale / step)
            if not (there := np.isfinite(squared)).any():
                continue
            sums, counts = (
                np.add.reduceat(each, places) for each in (np.nan_to_num(squared), there.astype(int))
            )
            np.divide(sums, counts, out=maps[place, row], where=counts > 0, casting="same_kind")
            means[place, row], lags_s[place, row] = squared[there].mean(), phase * period_s / (2 * math.pi)
            # Not at even parts of the recording, at which a strict beat might come round again.
            offsets = (count * (0.15 + 0.7 * (np.arange(1, turns + 1) * 0.618 % 1))).astype(int)
            shifted = np.concatenate(
                [_squared(one, [np.roll(each, by, -1) for each in other], scale / step)[0] for by in offsets]
            )
            if np.isfinite(shifted).any():
                chance[place, row] = np.nanmean(shifted)
        progress((row + 1) / len(periods_s))
    return Coherence(periods_s, maps, means, chance, lags_s)


def _transform(values: NDArray, scale: float) -> NDArray[np.complex64]:
    """By Morlet's wavelet, over the square root of the scale, as the smoothing wants it."""
    times = np.arange(-math.ceil(4 * scale), math.ceil(4 * scale) + 1) / scale
    wavelet = np.exp(1j * _OMEGA * times - times**2 / 2) / scale
    return scipy.signal.oaconvolve(values, wavelet[None].astype(np.complex64), "same", axes=1)


def _squared(one: Sequence[NDArray], other: Sequence[NDArray], sigma: float) -> tuple[NDArray, float]:
    """The squared coherence at each time, and the mean phase by which the first is ahead."""
    both = one[2] & other[2]
    cross = (one[0] * other[0].conj()).sum(axis=0)
    parts = np.array([cross.real, cross.imag, one[1], other[1]]) * both
    real, imaginary, power, other_power = scipy.ndimage.gaussian_filter1d(
        parts, sigma, mode="constant", truncate=3
    )
    size = np.sqrt(np.where(both, power * other_power, np.nan))
    real, imaginary = real / size, imaginary / size
    squared = np.minimum(real**2 + imaginary**2, 1)
    # Where there is little coherence, the phase is chance.
    return squared, math.atan2(np.nansum(imaginary * squared**2), np.nansum(real * squared**2))
