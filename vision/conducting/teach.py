"""Making a template of a few bars: a new pattern, or one student's way of beating a known one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.signal import find_peaks

from vision.conducting.patterns import OTHER
from vision.conducting.recognition.bars import candidates, cut
from vision.conducting.recognition.beats import beats_of
from vision.conducting.recognition.cycles import ACROSS, STEPS, UP, Cycles
from vision.conducting.recognition.folding import unfolded
from vision.conducting.recognition.judging import evenness_of
from vision.conducting.recognition.matching import Matcher
from vision.conducting.recognition.templates import LONGEST_NAME, MOST_BEATS, Template, average
from vision.conducting.recognition.trace import SPARSE_S, Trace
from vision.conducting.samples import Recorder, Samples
from vision.errors import InputError
from vision.frame import Frame
from vision.measure.arrays import Floats
from vision.results import Span

_MARGIN_S, _ENOUGH_S = 1.0, 120.0
"""A bar's downstroke begins before its label does. No more than the second is used of one pattern."""
_LEAST_BARS, _ALIKE, _TRIALS, _RAGGED = 2, 0.4, 6, -0.5


def learn(frames: Iterable[Frame], spans: Sequence[Span], beats: int | None) -> list[Template]:
    """One template for each name on the track "bar"."""
    bars = sorted(
        (each for each in spans if each.track == "bar" and each.label != OTHER), key=lambda s: s.start_s
    )
    if not bars:
        raise InputError(
            f"no pattern is named: label some bars on the track 'bar', with any name but {OTHER!r}"
        )
    groups = {
        name: [each for each in bars if each.label == name] for name in dict.fromkeys(s.label for s in bars)
    }
    counts = {name: _count(name, group, spans, beats) for name, group in groups.items()}
    recorder = Recorder()
    for frame in frames:
        recorder.add(frame)
    samples = recorder.latest()
    beats_s = np.sort([each.start_s for each in spans if each.track == "beat"])
    return [_taught(name, counts[name], group, beats_s, samples) for name, group in groups.items()]


def _count(name: str, bars: Sequence[Span], spans: Sequence[Span], beats: int | None) -> int:
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"a pattern's name must have from 1 to {LONGEST_NAME} letters")
    numbered = [each for each in spans if each.track == "beat" and re.fullmatch(r"[0-9]{1,2}", each.label)]
    inside = _within(np.array([each.start_s + 0.01 for each in numbered]), bars, 0)
    numbers = [int(each.label) for each, wanted in zip(numbered, inside, strict=True) if wanted]
    written = re.search(r"\b([0-9]{1,2})/[0-9]", name)
    if beats is None and not numbers and not written:
        raise InputError(
            f"how many beats has a bar of {name!r}? Number some on the track 'beat', or give --beats"
        )
    count = beats if beats is not None else max(numbers) if numbers or not written else int(written[1])
    if not 2 <= count <= MOST_BEATS:
        raise InputError(f"a bar of {name!r} must have from 2 to {MOST_BEATS} beats")
    return count


def _within(times_s: Floats, bars: Sequence[Span], margin_s: float) -> np.ndarray:
    starts_s, ends_s = np.array([(each.start_s - margin_s, each.end_s + margin_s / 3) for each in bars]).T
    latest = np.searchsorted(starts_s, times_s, side="right") - 1
    return (latest >= 0) & (times_s <= np.maximum.accumulate(ends_s)[latest])


def _taught(name: str, count: int, bars: Sequence[Span], beats_s: Floats, samples: Samples) -> Template:
    """From the hand that shows more bars, or larger ones."""
    found = []
    for hand in (1, 0):
        times_s, points = samples.path(hand)
        rows = np.flatnonzero(_within(times_s, bars, _MARGIN_S))
        rows = rows[np.cumsum(np.diff(times_s[rows], prepend=0).clip(max=1)) < _ENOUGH_S]
        trace, folded = Trace.of(times_s[rows], points[rows]), None
        if trace and trace.step_s > SPARSE_S:
            folded = max(unfolded(times_s[rows], points[rows]), key=lambda path: len(path[0]), default=None)
            trace = Trace.of(*folded) if folded else trace
        if trace and np.ptp(trace.points[:, 1]) > samples.least_height:
            # Labels of single bars say where the downbeats are. A stretch says nothing.
            downbeats_s = np.array([each.start_s for each in bars] if len(bars) > 2 else [])
            found += [
                _gathered(trace, seed, downbeats_s, bool(folded))
                for seed in _seeds(trace, name, count, beats_s)
            ]
    template, _ = max(found, key=lambda each: each[1], default=(None, 0))
    if not template or template.bars < _LEAST_BARS:
        raise InputError(
            f"no bar of {count} beats repeats where {name!r} is shown: conduct at least three bars alike, "
            "with the hand in view and every beat clear"
        )
    return template


def _seeds(trace: Trace, name: str, count: int, beats_s: Floats) -> list[Template]:
    """Single bars to try: those that have the right number of beats, and are most like the next."""
    firsts, lasts = candidates(trace, count)
    bounces, plain, strokes = trace.counts(firsts, lasts)
    bouncing = (plain > count // 2) | (bounces >= count)
    fits = np.where(bouncing, (plain <= count) & (bounces >= count), abs(strokes - count) <= count // 4)
    labelled = np.interp(beats_s, trace.times_s, np.arange(len(trace.times_s)))
    # The last beat of a straight pattern is the top itself, so look a little later than the bar.
    begins, ends = np.searchsorted(labelled, np.array([firsts, lasts]) + 0.25 * (lasts - firsts) / count)
    rows = np.flatnonzero(fits | (ends - begins == count))
    shapes = Cycles.of(trace.points, firsts[rows], lasts[rows]).shapes
    these, following = np.nonzero(lasts[rows, None] == firsts[rows])
    sides = (1, np.where(np.arange(4) < ACROSS, 1, -1))
    apart = np.min([((shapes[these] - shapes[following] * side) ** 2).sum(axis=(1, 2)) for side in sides], 0)
    # Any top would do to start a repeat from. The bar starts from the highest.
    below_top = shapes[these, :, UP].max(axis=1) - shapes[these, 0, UP]
    seeds = []
    for row in rows[these[np.argsort(apart / STEPS + 0.5 * below_top)[:_TRIALS]]]:
        places = labelled[begins[row] : ends[row]]
        if len(places) != count:
            places = _dips(trace, firsts[row], lasts[row], count, bouncing[row])
        if len(places) == count:
            cycle = Cycles.of(trace.points, firsts[[row]], lasts[[row]])
            seeds.append(average(name, trace.points, cycle, places[None], bool(bouncing[row])))
    return seeds


def _dips(trace: Trace, first: int, last: int, count: int, bouncing: bool) -> Floats:
    """A bar's likeliest beats: its plainest bounces, or else its plainest stops and its end."""
    dips, about = find_peaks(-(trace.points[:, 1] if bouncing else trace.speeds)[first:last], prominence=0)
    plainest = first + np.sort(dips[np.argsort(-about["prominences"])[: count - (not bouncing)]])
    return np.append(plainest, [] if bouncing else [last]).astype(float)


def _gathered(trace: Trace, seed: Template, downbeats_s: Floats, folded: bool) -> tuple[Template, float]:
    """The average of the bars that are like the seed, and how good a seed it was."""
    matcher = Matcher([seed])
    chain = cut(trace, matcher)
    if not (alike := chain.costs < _ALIKE).any():
        return seed, 0
    runs = [beats_of(trace, chain, run, matcher) for run in chain.runs()]
    longest = max(runs, key=lambda each: len(each.steps))
    if len(longest.steps) < _LEAST_BARS * seed.beats or (evenness_of(longest) < _RAGGED and not folded):
        return seed, 0
    steps = np.concatenate([each.steps for each in runs])
    steps = steps.reshape(-1, seed.beats)[alike]
    cycles = Cycles.of(trace.points, chain.firsts[alike], chain.lasts[alike])
    template = replace(average(seed.name, trace.points, cycles, steps, seed.bounces), bars=int(alike.sum()))
    height = template.shape[:, UP]
    worth = float(((1 - chain.costs[alike]) * cycles.sizes).sum() / (1 + height.max() - height[0]))
    if len(downbeats_s):
        times_s = trace.time_s(steps)
        off_s = np.median(abs(times_s[:, :1] - downbeats_s).min(axis=1))
        worth *= 1 if off_s < 0.6 * np.median(np.diff(times_s)) else 0.3
    return template, worth
