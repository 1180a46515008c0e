"""Recordings as one series of even samples, in stretches that end at each break."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from vision.behaviour.columns import standard_columns
from vision.behaviour.findings import Moment
from vision.errors import InputError
from vision.frame import TableFrame
from vision.measure.arrays import Floats

RATE = 8
"""Steps a second. Lengths in this package are given as seconds times this; a slow series has longer steps."""
SAMPLES = 2
"""In a step. The filters work on samples, and all that follows on steps."""

Piece = tuple[int, int]
"""Steps from the first up to the second, all in one stretch."""

_BREAK_S = 1.0
_SHORTEST_STRETCH = RATE
_SHORTEST_SERIES = 5 * RATE
_SLOWEST_STROKE = 0.8 * RATE * SAMPLES


@dataclass(frozen=True)
class Stretch:
    recording: int
    start_s: float
    end_s: float
    samples: NDArray[np.float32]
    """Shape (steps * SAMPLES, columns), with no NaN."""
    known: NDArray[np.bool_]
    """Shape (steps, columns). Where false, `samples` only bridge a long gap."""


@dataclass(frozen=True)
class Series:
    stretches: list[Stretch]
    edges: NDArray[np.int64]
    """The step at which each stretch starts, and the number of steps."""
    step_s: float
    weights: Floats
    """How much each column says of the pace of the whole."""
    warnings: list[str]

    @property
    def pieces(self) -> list[Piece]:
        return list(zip(self.edges[:-1].tolist(), self.edges[1:].tolist(), strict=True))

    def moment(self, piece: Piece, label: str, confidence: float) -> Moment:
        index = int(np.searchsorted(self.edges, piece[0], "right")) - 1
        own, (first, last) = self.stretches[index], self.edges[index : index + 2].tolist()
        start_s, end_s = (own.end_s if n == last else own.start_s + (n - first) * self.step_s for n in piece)
        return Moment(own.recording, round(start_s, 6), round(end_s, 6), label, round(confidence, 3))

    def pieces_of(self, moment: Moment) -> list[Piece]:
        """What was measured of a moment. One of no length is taken as the two seconds about it."""
        reach = RATE * (moment.end_s == moment.start_s)
        found = []
        for own, (first, last) in zip(self.stretches, self.pieces, strict=True):
            if (
                own.recording == moment.recording
                and own.start_s <= moment.end_s
                and moment.start_s < own.end_s
            ):
                start = first + int(np.floor((moment.start_s - own.start_s) / self.step_s)) - reach
                end = first + int(np.ceil((moment.end_s - own.start_s) / self.step_s)) + reach
                found.append((max(start, first), min(end, last)))
        return [(start, end) for start, end in found if end > start]


def steps_of(pieces: Sequence[Piece]) -> NDArray[np.int64]:
    return np.concatenate([np.arange(*piece) for piece in pieces])


def even_series(recordings: Sequence[TableFrame], shortest: int = _SHORTEST_SERIES) -> Series:
    values, weights, warnings = standard_columns(recordings)
    rows = [_known_rows(table.times_s, own) for table, own in zip(recordings, values, strict=True)]
    waits_s = np.concatenate([np.diff(times_s) for times_s, _ in rows])
    # Sparse rows get longer steps, so that a segment always holds several of them.
    step_s = max(1 / RATE, 0.8 * float(np.median(waits_s))) if len(waits_s) else 1 / RATE
    stretches = list(_stretches(rows, step_s))
    if stretches and (slowness := _stroke(stretches) / _SLOWEST_STROKE) > 1:
        step_s *= min(slowness, max(sum(len(each.known) for each in stretches) / (4 * _SHORTEST_SERIES), 1))
        stretches = list(_stretches(rows, step_s))
    edges = np.cumsum([0, *(len(each.known) for each in stretches)])
    if edges[-1] < shortest:
        need_s, has_s = max(shortest, _SHORTEST_STRETCH) * step_s, edges[-1] * step_s
        raise InputError(
            f"it is too short to find behaviours in: they need {need_s:.3g} s of measurements, "
            f"and it has {has_s:.3g} s in unbroken stretches"
        )
    return Series(stretches, edges, step_s, weights, warnings)


def _known_rows(times_s: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Those that have a value, and of several at one time the last."""
    kept = np.flatnonzero(~np.isnan(values).all(axis=1))
    kept = kept[np.diff(times_s[kept], append=np.inf) > 0]
    return times_s[kept], values[kept]


def _stretches(rows: Sequence[tuple[Floats, Floats]], step_s: float) -> Iterator[Stretch]:
    break_s = _BREAK_S * RATE * step_s
    for recording, (times_s, values) in enumerate(rows):
        breaks = np.flatnonzero(np.diff(times_s) > break_s) + 1
        for times, own in zip(np.split(times_s, breaks), np.split(values, breaks), strict=True):
            if len(times) < 2:
                continue
            # A row lasts until the next one would have come.
            start_s, end_s = float(times[0]), float(times[-1] + np.median(np.diff(times)))
            if (steps := round((end_s - start_s) / step_s)) >= _SHORTEST_STRETCH:
                at_s = start_s + np.arange(steps * SAMPLES + 1) * step_s / SAMPLES
                samples, known = zip(*(_even(times, column, at_s, break_s) for column in own.T), strict=True)
                yield Stretch(recording, start_s, end_s, np.array(samples, np.float32).T, np.array(known).T)


def _even(times_s: Floats, column: Floats, at_s: Floats, break_s: float) -> tuple[Floats, NDArray[np.bool_]]:
    """The column's mean between each two of `at_s`, and whether each step is near enough to its values."""
    middles_s, known = at_s[:-1:SAMPLES] + (at_s[SAMPLES] - at_s[0]) / 2, ~np.isnan(column)
    if known.sum() < 2:
        return np.zeros(len(at_s) - 1), np.zeros(len(middles_s), bool)
    times_s, column = times_s[known], column[known]
    # Means over time, unlike values picked from a fast series, do not turn its noise into movement.
    knots_s = np.union1d(times_s, at_s)
    heights = np.interp(knots_s, times_s, column)
    area = np.concatenate([[0], np.cumsum(np.diff(knots_s) * (heights[1:] + heights[:-1]) / 2)])
    padded_s = np.concatenate([[times_s[0] - break_s], times_s, [times_s[-1] + break_s]])
    after = np.searchsorted(times_s, middles_s) + 1
    near = (padded_s[after] - padded_s[after - 1] <= 1.001 * break_s) & (middles_s > padded_s[0])
    return np.diff(np.interp(at_s, knots_s, area)) / np.diff(at_s), near & (middles_s < padded_s[-1])


def _stroke(stretches: Sequence[Stretch]) -> float:
    """How many samples a movement one way takes, as its length over its top speed. 0 if it cannot be told.

    Smoothing hides the noise that breaks a slow stroke up, but makes strokes of jumps and of noise too.
    Those last under three widths of the smoothing, so only far longer ones are believed.
    """
    samples = np.concatenate([each.samples[:, :24] for each in stretches])[:30_000]
    for width in (1, 2, 4, 8):
        smooth = gaussian_filter1d(samples, width, axis=0)
        if smooth.var(axis=0).sum() < 0.7 * samples.var(axis=0).sum():
            break
        speeds = np.diff(smooth, axis=0).T.ravel()
        turns = np.flatnonzero(np.diff(np.sign(speeds), prepend=2))
        lengths, tops = np.add.reduceat(abs(speeds), turns), np.maximum.reduceat(abs(speeds), turns)
        if lengths.any():
            # By length times speed, so that a drift among quick movements counts for little.
            weights = (lengths * tops).astype(np.float64)
            stroke = np.quantile(lengths / (tops + 1e-12), 0.5, weights=weights, method="inverted_cdf")
            if stroke > 5 * width:
                return float(stroke)
    return 0
