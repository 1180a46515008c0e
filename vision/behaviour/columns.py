"""Recordings brought to the same columns, in no unit."""

from collections.abc import Sequence

import numpy as np

from vision.behaviour.video import NAMES as VIDEO_NAMES
from vision.errors import InputError
from vision.frame import TableFrame
from vision.measure.arrays import Floats

_SPIKE = 0.002
"""This share of a column's values, at either end, may be a sensor's faults."""


def standard_columns(recordings: Sequence[TableFrame]) -> tuple[list[Floats], Floats, list[str]]:
    """Each recording's values, with mean 0 and deviation 1 over all together; weights; and warnings.

    Columns weigh alike, except a video's, whose sizes compare: a flickering shadow is less than the hands.
    """
    filled = [each for each in recordings if len(each.times_s)]
    names = list(dict.fromkeys(name for each in filled for name in each.names))
    common = [name for name in names if all(name in each.names for each in filled)]
    if not common:
        raise InputError("the recordings have no column in common" if names else "it has no measurements")
    columns, weights, flat = [], [], []
    for name in common:
        column = np.concatenate([each.values[:, each.names.index(name)] for each in filled], dtype=np.float64)
        column[np.isinf(column)] = np.nan
        if parts := _standard(column):
            columns += parts
            weights += [np.nanvar(column) if name in VIDEO_NAMES else 1] * len(parts)
        elif name not in VIDEO_NAMES:
            flat.append(name)
    if not columns:
        raise InputError("nothing in it changes, so there are no behaviours to find")
    left_out = {"never change": flat, "not every recording has": [n for n in names if n not in common]}
    warnings = [f"Columns that {why} were left out: {_some(own)}." for why, own in left_out.items() if own]
    ends = np.cumsum([len(each.times_s) for each in recordings])
    return np.split(np.column_stack(columns), ends[:-1]), np.array(weights), warnings


def _standard(column: Floats) -> list[Floats]:
    """None of a column that is constant, and two of an angle that wraps round."""
    known = column[~np.isnan(column)]
    if len(known) < 2 or np.ptp(known) <= 1e-12 * abs(known).max():
        return []
    if turn := _turn(known):
        point = np.exp(2j * np.pi * column / turn)
        point = (point - np.nanmean(point)) / np.nanstd(point)
        return [point.real, point.imag]
    low, high = np.quantile(known, [_SPIKE, 1 - _SPIKE])
    if high > low:
        column = np.clip(column, 2 * low - high, 2 * high - low)
    return [(column - np.nanmean(column)) / np.nanstd(column)]


def _turn(known: Floats) -> float:
    """A whole turn in the column's unit, if it jumps by about that and seldom by half as much. Else 0."""
    steps, extent = abs(np.diff(known)), np.ptp(known)
    for turn in (360.0, 2 * np.pi):
        jumps, halves = np.sum(steps > 0.75 * turn), np.sum(abs(steps / turn - 0.5) < 0.25)
        if extent <= 1.001 * turn and jumps > 2 * halves:
            return turn
    return 0


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
