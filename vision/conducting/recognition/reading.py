"""All the conducting in one palm's path."""

from dataclasses import replace

import numpy as np

from vision.conducting.recognition.bars import cut
from vision.conducting.recognition.beats import Stretch
from vision.conducting.recognition.folding import unfolded
from vision.conducting.recognition.judging import stretches
from vision.conducting.recognition.matching import Matcher
from vision.conducting.recognition.pulse import bounces_in_one, pulses
from vision.conducting.recognition.trace import RATE_HZ, SPARSE_S, Trace
from vision.measure.arrays import Floats, runs

_BEYOND_CHANCE, _MOST_OF_IT, _ONE_FAIR_BAR = 9.0, 0.55, 0.45
"""Some stretch of a take must have this much evidence, or be this share of it with one fair bar."""
_WORTH_KEEPING, _LEAST_SAMPLES_A_BEAT = 3.0, 3


def stretches_in(trace: Trace, matcher: Matcher) -> list[Stretch]:
    """Stroke by stroke, in order of time."""
    chain = cut(trace, matcher)
    found = [each for each in stretches(trace, chain, matcher) if not _in_one(each, matcher)]
    if trace.step_s > SPARSE_S:
        return found
    stirred = matcher.stirs[chain.views] & (chain.costs < 0.35)
    taken = np.zeros(len(trace.points), bool)
    for first, last in zip(chain.firsts[stirred], chain.lasts[stirred], strict=True):
        taken[first:last] = True
    for each in found:
        taken[max(int(each.steps[0]) - 5, 0) : int(each.steps[-1]) + 6] = True
    return sorted(found + pulses(trace, taken), key=lambda each: each.steps[0])


def read(times_s: Floats, points: Floats, matcher: Matcher, least_height: float = 0.0) -> list[Stretch]:
    """A whole take, from the samples that `seen` gives."""
    if (trace := Trace.of(times_s, points)) is None:
        return []
    found = _sparse(times_s, points, matcher) if trace.step_s > SPARSE_S else stretches_in(trace, matcher)
    found = [each for each in found if np.median(each.heights) > least_height]
    found = [each for each in found if each.evidence > _WORTH_KEEPING or _is_the_take(each)]
    return found if any(each.evidence >= _BEYOND_CHANCE or _is_the_take(each) for each in found) else []


def _sparse(times_s: Floats, points: Floats, matcher: Matcher) -> list[Stretch]:
    """What folding finds, and between that, what has enough samples to be read stroke by stroke."""
    found, read_s = [], []
    for even_s, drawn in unfolded(times_s, points):
        if trace := Trace.of(even_s, drawn):
            chain = cut(trace, matcher)
            folded = [_evened(each) for each in stretches(trace, chain, matcher, averaged=True)]
            found += folded
            if folded or matcher.stirs[chain.views].any():
                read_s += [even_s[0], even_s[-1] + 1 / RATE_HZ]
    places = np.searchsorted(np.sort(read_s), times_s, side="right")
    for start, stop in runs(places):
        if places[start] % 2 == 0 and (trace := Trace.of(times_s[start:stop], points[start:stop])):
            for each in stretches_in(trace, matcher):
                samples = np.ptp(np.searchsorted(times_s, each.times_s))
                if samples >= _LEAST_SAMPLES_A_BEAT * (len(each.steps) - 1):
                    found.append(each)
    return sorted(found, key=lambda each: each.times_s[0])


def _evened(stretch: Stretch) -> Stretch:
    """Where the samples happen to lie bends an averaged bar, so its beats are spaced evenly again."""
    rows, downbeats = np.arange(len(stretch.steps)), np.flatnonzero(stretch.numbers == 1)
    if len(downbeats) < 2:
        return replace(stretch, folded=True)
    even = rows * np.ptp(stretch.steps[downbeats]) / np.ptp(downbeats)
    steps = even + np.interp(rows, downbeats, (stretch.steps - even)[downbeats])
    steps += np.mean(stretch.steps - steps)
    return replace(stretch, steps=steps, folded=True).rows(
        (steps >= 0) & (steps < len(stretch.trace.points) - 1)
    )


def _in_one(stretch: Stretch, matcher: Matcher) -> bool:
    up_and_down = matcher.up_and_down[stretch.views]
    dense = stretch.trace.step_s < SPARSE_S
    return (
        dense
        and up_and_down.mean() > 0.8
        and bounces_in_one(stretch.trace, stretch.steps[stretch.numbers == 1])
    )


def _is_the_take(stretch: Stretch) -> bool:
    fair = stretch.costs.min() < _ONE_FAIR_BAR or not stretch.numbers.any()
    return fair and _share(stretch) > _MOST_OF_IT


def _share(stretch: Stretch) -> float:
    """Of all the movement, counting a stroke before the first beat. A tracker's wild jumps count little."""
    trace, count = stretch.trace, len(stretch.steps)
    first, last = stretch.steps[[0, -1]].astype(int)
    moved = np.diff(trace.travel)
    moved = moved.clip(max=moved[first : last + 1].mean())
    return float(moved[first:last].sum() * count / (count - 1) / moved.sum())
