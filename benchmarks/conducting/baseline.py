"""The paper's own method, on height alone, with templates averaged from four simulated teachers."""

from functools import cache
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import argrelextrema

from vision.frame import TableFrame
from vision.measure import dtw
from vision.results import Report, Span
from vision.simulate.conducting.paths import Passage, Style, perform

METRES = ("2/4", "3/4", "4/4")
_STEPS, _LEAST_MATCH, _TOLERANCE_M = 60, 0.6, 0.15


def analyse(table: TableFrame, metres: bool = True, nearest: bool = False) -> Report:
    """`metres` says that the unit is known. The paper's 15 cm is lessened to a quarter of a small pattern.

    With `nearest` the least DTW distance names a gesture, in place of the paper's share of diagonal steps.
    """
    spans, tempi = [], []
    for times_s, height, beats_s in _gestures(table, metres):
        warped = [dtw.warp(template, _resampled(times_s, height)) for template in _templates()]
        matches = [(np.diff(path, axis=0).sum(axis=1) == 2).sum() / (_STEPS - 1) for _, path in warped]
        best = int(np.argmin([distance for distance, _ in warped]) if nearest else np.argmax(matches))
        if len(beats_s) and (nearest or matches[best] > _LEAST_MATCH):
            spans += [Span(beats_s[0], beats_s[0] + np.ptp(times_s), "bar", METRES[best])]
            tempi += [60 * len(beats_s) / np.ptp(times_s)]
        spans += [Span(t, t, "beat", str(n + 1)) for n, t in enumerate(beats_s)]
    names = [span.label for span in spans if span.track == "bar"]
    summary = {
        "metre": max(METRES, key=names.count) if names else "other",
        "tempo_bpm": float(np.median(tempi)) if tempi else None,
    }
    return Report(summary, {}, spans, [])


def _gestures(table: TableFrame, metres: bool) -> list[tuple[np.ndarray, ...]]:
    """Equations 1 to 3. A Kinect smooths its skeleton, so dense samples are smoothed over a frame."""
    times_s, height = table.times_s, table.values[:, 1]
    if (step_s := np.median(np.diff(times_s))) < 0.05:
        height = gaussian_filter1d(height, 1 / 30 / step_s)
    tolerance = min(_TOLERANCE_M if metres else np.inf, np.ptp(height) / 4)
    [tops], [lows] = argrelextrema(height, np.greater_equal), argrelextrema(height, np.less)
    # The paper starts from the first top, which an idle hand would spoil: the usual high top is kinder.
    tops = tops[height[tops] > np.percentile(height[tops], 90) - tolerance]
    pairs = [(a, b) for a, b in pairwise(tops) if np.ptp(height[a : b + 1]) > tolerance / 2]
    return [(times_s[a : b + 1], height[a : b + 1], times_s[lows[(lows > a) & (lows < b)]]) for a, b in pairs]


def _resampled(times_s: np.ndarray, height: np.ndarray) -> np.ndarray:
    even = np.interp(np.linspace(times_s[0], times_s[-1], _STEPS), times_s, height)
    return (even - even.min()) / np.ptp(even)


@cache
def _templates() -> list[np.ndarray]:
    teachers = [Style("thrown"), Style("round"), Style("thrown", rebound=0.25), Style("round", rebound=0.45)]
    return [
        np.mean(
            [
                _resampled(times_s, height)
                for seed, style in enumerate(teachers)
                for times_s, height, _ in _gestures(
                    perform(seed, [Passage(6, metre, 90)], style).table(), True
                )
            ],
            axis=0,
        )
        for metre in METRES
    ]
