"""From a chain of bars to stretches of beats, keeping only what is convincingly conducting."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vision.conducting.recognition.bars import FAIR_COST, Chain
from vision.conducting.recognition.beats import GUESSED, Stretch, beats_of, extended
from vision.conducting.recognition.cycles import Cycles
from vision.conducting.recognition.matching import Matcher
from vision.conducting.recognition.trace import RATE_HZ, SPARSE_S, Trace
from vision.measure.arrays import runs, true_runs

_CONVINCING = 1.7
"""The evidence that a stretch needs. A beat that is on time and in its place gives about 1."""
_OFF_TIME, _OFF_PLACE = 0.22, 0.5
"""At these a beat is no evidence either way: shares of a beat and of the height."""
_SLOWEST_S, _KEEPS_TIME = 2.2, 0.5
_EVEN, _TRIAL_BARS, _FLICK_S = 0.5, 12, 0.25


def stretches(trace: Trace, chain: Chain, matcher: Matcher, averaged: bool = False) -> list[Stretch]:
    """In order of time. A path that folding has `averaged` has beats less even than the conductor's."""
    sorts = (matcher.counted + 2 * matcher.stirs)[chain.views]
    found = [
        _judged(_recounted(trace, chain, _trimmed(run[a:b], chain, matcher), matcher, averaged), matcher)
        for run in chain.runs()
        for a, b in runs(sorts[run])
        if not matcher.stirs[chain.views[run[a]]]
    ]
    taken, kept = np.zeros(len(trace.points), bool), []
    # The surest stretch has the first claim on the beats round it.
    for stretch in sorted(found, key=lambda each: -each.evidence):
        free = ~taken[stretch.steps.astype(int)]
        if not free.all():
            start, stop = max(true_runs(free), key=np.ptp, default=(0, 0))
            if stop - start < 2 * matcher.beats[stretch.views].max():
                continue
            stretch = stretch.rows(slice(start, stop))
        stretch = _judged(extended(extended(stretch, matcher, taken, 1), matcher, taken, -1), matcher)
        if stretch.evidence >= _CONVINCING:
            kept.append(replace(stretch, numbers=stretch.numbers * matcher.counted[stretch.views]))
            reach = min(np.median(np.diff(stretch.steps)), _SLOWEST_S * RATE_HZ) / 2
            taken[int(max(stretch.steps[0] - reach, 0)) : int(stretch.steps[-1] + reach) + 1] = True
    return sorted(kept, key=lambda each: each.steps[0])


def _trimmed(run: NDArray, chain: Chain, matcher: Matcher) -> NDArray:
    """Doubtful bars at either end, of another pace or metre, are the hand getting ready or part of a bar."""
    plain = matcher.up_and_down[chain.views[run]]
    paces = np.log((chain.lasts - chain.firsts)[run] / matcher.beats[chain.views[run]])
    stray = (chain.costs[run] > FAIR_COST) | (plain & (plain.sum() <= min(2, len(run) / 2)))
    if len(kept := np.flatnonzero(~stray | (abs(paces - np.median(paces)) < 0.25) & ~plain)):
        run = run[kept[0] : kept[-1] + 1]
    if len(run) < 2:
        return run
    ends, inner = run[[0, -1]], run[[1, -2]]
    # The fewer its beats, the more easily a bar is matched by chance.
    doubt, inner_doubt = (
        chain.costs[each] - 0.05 * matcher.beats[chain.views[each]] for each in (ends, inner)
    )
    first, last = (matcher.names[chain.views[ends]] != matcher.names[chain.views[inner]]) & (
        doubt > inner_doubt
    )
    return run[int(first) : len(run) - int(last)]


def _recounted(trace: Trace, chain: Chain, run: NDArray, matcher: Matcher, averaged: bool) -> Stretch:
    """Equal bars whose beats are far from equal have been miscounted, as when some are too slight to show."""
    stretch, trial = beats_of(trace, chain, run, matcher), run[:_TRIAL_BARS]
    lengths = np.log(chain.lasts[trial] - chain.firsts[trial])
    if len(run) < 2 or (best := evenness_of(stretch)) > _EVEN or np.median(abs(np.diff(lengths))) > 0.15:
        return stretch

    def by_kind(bars: NDArray) -> list[Chain]:
        firsts, lasts = chain.firsts[bars], chain.lasts[bars]
        cycles = Cycles.of(trace.points, firsts, lasts)
        views, costs = matcher.by_kind(cycles, trace.counts(firsts, lasts))
        return [Chain(firsts, lasts, *each, cycles) for each in zip(views.T, costs.T, strict=True)]

    read_as, gaps = np.median(matcher.beats[chain.views[trial]]), np.diff(stretch.steps)
    # A quick flick can pass for a straight stroke, and then makes a beat too short for any hand.
    flicked = np.percentile(gaps, 25) < _FLICK_S * RATE_HZ and not matcher.bounces[stretch.views].any()
    flicked &= not averaged and trace.step_s < SPARSE_S
    best, winner = max(best + 0.3, _EVEN), None
    for kind, other in enumerate(by_kind(trial)):
        likely = other.costs.mean() < min(chain.costs[trial].mean() + 0.3, 0.55)
        likely &= not matcher.stirs[other.views[0]]
        # Every other beat of a ragged bar is even too, and proves nothing.
        count = matcher.beats[other.views[0]]
        if likely and (count >= read_as or (flicked and read_as % count)):
            evenness = evenness_of(beats_of(trace, other, trial - trial[0], matcher))
            best, winner = (evenness, kind) if evenness > best else (best, winner)
    if winner is None:
        return stretch
    recounted = beats_of(trace, by_kind(run)[winner], run - run[0], matcher)
    return recounted if evenness_of(recounted) > _EVEN else stretch


def evenness_of(stretch: Stretch) -> float:
    """Up to 1. A beat that was only placed between others proves nothing."""
    off = np.diff(np.log(np.diff(stretch.steps) + 1e-6)) / (0.35 + stretch.trace.step_s)
    return float(((1 - off**2).clip(-1) * stretch.marked[1:-1]).mean())


def _judged(stretch: Stretch, matcher: Matcher) -> Stretch:
    """Any movement looks like a bar now and then. Conducting keeps time, and returns to the same places."""
    gaps_s, counts = np.diff(stretch.times_s), matcher.beats[stretch.views]
    again = np.flatnonzero(np.arange(len(counts)) >= counts)
    if not len(again):
        return replace(stretch, evidence=0.0)
    # A beat is on time if as long as the one before, or as in the next or last bar: few are all equal.
    logs, later = np.log(gaps_s + 1e-6), again[again < len(gaps_s)]
    off = 0.65 * abs(np.diff(logs, prepend=np.inf))
    earlier = later - counts[later]
    for rows in (later, earlier):
        off[rows] = np.minimum(off[rows], abs(logs[later] - logs[earlier]))
    leeway = _OFF_TIME + stretch.trace.step_s / gaps_s.clip(0.2)
    timing = np.where(gaps_s > _SLOWEST_S, -1, 1 - (off / leeway) ** 2).clip(-1)[1:]
    if timing.mean() < _KEEPS_TIME:
        return replace(stretch, evidence=float(timing.mean() - 1))
    places = stretch.trace.at(stretch.steps)
    moved = np.linalg.norm(places[again] - places[again - counts[again]], axis=1) / stretch.heights[again]
    placing = (1 - (moved * (1 + matcher.up_and_down[stretch.views[again]]) / _OFF_PLACE) ** 2).clip(-1)
    fit = (FAIR_COST - stretch.costs[stretch.costs != GUESSED]).sum()
    return replace(stretch, evidence=float(0.6 * timing.sum() + 0.4 * placing.sum() + fit))
