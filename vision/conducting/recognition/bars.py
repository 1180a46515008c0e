"""Cutting continuous movement into bars.

The paper cuts wherever the hand comes back within 15 cm of its first height. Here every way from one top to a
later one is tried against the templates, and the chain of bars that fits best is kept.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.conducting.recognition.cycles import STEPS, Cycles
from vision.conducting.recognition.matching import WORST, Matcher
from vision.conducting.recognition.trace import RATE_HZ, Trace
from vision.measure.arrays import Floats, Indices

FAIR_COST = 0.4
"""A bar that costs this is no evidence of conducting either way."""

_SHORTEST_BEAT_S, _LONGEST_BAR_S = 0.215, 24.0
_SPARE_TOPS, _MOST_UNSEEN = 3, 0.4
_LEAST_HEIGHT = 8.0
"""Times the noise."""
_SLOW_BEAT_S, _DRAWN_OUT = 2.1, 0.2
"""Slower beats than this cost that much: they are possible, with a fermata, but more beats are likelier."""
_BLOCK = 4096
_NEW_RUN, _NEW_METRE, _UNLIKE, _UNEVEN = 0.5, 0.15, 0.4, 0.5
"""What a bar costs besides its match: for following no other, for another metre or manner, and for each
unit by which it differs from the last in shape and in pace."""
_MOST_UNLIKE = 0.8
_ASIDE = 1.2
"""In spreads of the height, of which a pattern has about three: two bars lie this far to different sides."""


@dataclass(frozen=True)
class Chain:
    """Bars in order of time."""

    firsts: Indices
    lasts: Indices
    views: Indices
    costs: Floats
    cycles: Cycles

    def runs(self) -> list[NDArray[np.intp]]:
        """The bars that follow one another without a break."""
        breaks = np.flatnonzero(self.firsts[1:] != self.lasts[:-1]) + 1
        return np.split(np.arange(len(self.firsts)), breaks) if len(self.firsts) else []


class _Candidates(NamedTuple):
    """A row for each way in which a cycle may be a bar, in order of their ends."""

    firsts: Indices
    lasts: Indices
    views: Indices
    costs: Floats
    places: Floats
    moving: Floats
    spreads: Floats


def candidates(trace: Trace, most_beats: int) -> tuple[Indices, Indices]:
    """The first and last steps of what might be bars, in order of their ends."""
    tops, height = trace.turns[::2], trace.points[:, 1]
    top, low = height[tops], height[trace.turns[1::2]]
    unseen = np.cumsum(trace.unseen)[tops]
    found = [np.empty((2, 0), np.int64)]
    lowest, highest = np.full(len(tops), np.inf), np.full(len(tops), -np.inf)
    for apart in range(1, min(most_beats + _SPARE_TOPS + 1, len(tops))):
        count = len(tops) - apart
        lowest = np.minimum(lowest[:count], low[apart - 1 :][:count])
        highest = np.maximum(highest[:count], np.maximum(top[apart - 1 : -1], top[apart:]))
        lasts_s = trace.times_s[tops[apart:]] - trace.times_s[tops[:count]]
        likely = np.minimum(top[:count], top[apart:]) - lowest > 0.45 * (highest - lowest)
        likely &= highest - lowest > _LEAST_HEIGHT * trace.noise
        likely &= (lasts_s > 2 * _SHORTEST_BEAT_S) & (lasts_s < _LONGEST_BAR_S)
        likely &= unseen[apart:] - unseen[:count] < _MOST_UNSEEN * (tops[apart:] - tops[:count])
        found.append(np.array([tops[:count][likely], tops[apart:][likely]]))
    firsts, lasts = np.hstack(found)
    order = np.argsort(lasts, kind="stable")
    return firsts[order], lasts[order]


def cut(trace: Trace, matcher: Matcher) -> Chain:
    firsts, lasts = candidates(trace, int(matcher.beats[matcher.counted].max()))
    parts = [
        _matched(trace, matcher, firsts[start : start + _BLOCK], lasts[start : start + _BLOCK])
        for start in range(0, max(len(firsts), 1), _BLOCK)
    ]
    found = _Candidates(*map(np.concatenate, zip(*parts, strict=True)))
    chain = _chained(trace, matcher, found)
    if (halves := _halves(trace, matcher, chain, found)).any():
        return _chained(trace, matcher, _Candidates._make(each[~halves] for each in found))
    return chain


def _halves(trace: Trace, matcher: Matcher, chain: Chain, found: _Candidates) -> NDArray[np.bool_]:
    """The candidates that the chain took for bars of two, but that are the halves of a bar of four.

    Each half alone is a fair two, one as drawn and one mirrored. But nobody beats two to either side by
    turns.
    """
    twos, halves = matcher.beats[chain.views] == 2, np.zeros(len(found.firsts), bool)
    pairs = np.flatnonzero(twos[:-1] & twos[1:] & (chain.lasts[:-1] == chain.firsts[1:]))
    first, second = (trace.at(chain.cycles.places[bars])[..., ::2] for bars in (pairs, pairs + 1))
    aside = np.sqrt(((first - second) ** 2).sum(axis=2).mean(axis=1)) / chain.cycles.sizes[pairs]
    beats = matcher.beats[found.views]
    fours = (beats == 4) & (found.costs < FAIR_COST)
    for bar in pairs[aside > _ASIDE]:
        start, end = chain.firsts[bar], chain.lasts[bar + 1]
        if (fours & (found.firsts == start) & (found.lasts == end)).any():
            halves |= (beats == 2) & (found.firsts >= start) & (found.lasts <= end)
    return halves


def _chained(trace: Trace, matcher: Matcher, found: _Candidates) -> Chain:
    firsts, lasts, views, costs, places, moving, spreads = found
    before = np.searchsorted(lasts, firsts), np.searchsorted(lasts, firsts, side="right")
    paces = moving / np.where(matcher.counted, matcher.beats, 2)[views]
    kept = _best_chain(*before, matcher.manners[views], costs, places, moving, paces, spreads)
    firsts, lasts = firsts[kept], lasts[kept]
    return Chain(firsts, lasts, views[kept], costs[kept], Cycles.of(trace.points, firsts, lasts))


def _matched(trace: Trace, matcher: Matcher, firsts: Indices, lasts: Indices) -> _Candidates:
    cycles = Cycles.of(trace.points, firsts, lasts)
    found = matcher.match(cycles, trace.counts(firsts, lasts))
    beats = np.where(matcher.counted, matcher.beats, 1)[found.views]
    beat_s = (lasts - firsts)[found.cycles] / beats / RATE_HZ
    possible, costs = beat_s > _SHORTEST_BEAT_S, found.costs + _DRAWN_OUT * (beat_s > _SLOW_BEAT_S)
    rows, views, costs = found.cycles[possible], found.views[possible], costs[possible]
    places = trace.at(cycles.places[rows, ::2])
    # A bar that is the last one moved a little is more like it than one of another shape.
    places -= 0.5 * places.mean(axis=1, keepdims=True)
    return _Candidates(
        firsts[rows],
        lasts[rows],
        views,
        costs,
        places,
        cycles.moving[rows],
        (cycles.sizes * np.hypot(1, cycles.widths))[rows],
    )


@njit(cache=True, nogil=True)
def _best_chain(
    joins: Indices,
    ends: Indices,
    manners: Indices,
    costs: Floats,
    places: Floats,
    moving: Floats,
    paces: Floats,
    spreads: Floats,
) -> NDArray[np.bool_]:
    """Rows before `ends[row]` end in time for it, and those from `joins[row]` on end just as it begins.

    A bar gains by how well it fits, for as long as it moves, so that long and short bars compete fairly.
    """
    count = len(costs)
    gains, previous, leaders = np.zeros(count + 1), np.empty(count, np.int64), np.empty(count + 1, np.int64)
    leaders[0] = -1
    for row in range(count):
        previous[row] = leaders[ends[row]]
        best = gains[previous[row]] - _NEW_RUN * moving[row]
        for other in range(joins[row], ends[row]):
            apart = 0.0
            for step in range(STEPS // 2):
                for axis in range(3):
                    apart += (places[row, step, axis] - places[other, step, axis]) ** 2
            change = _UNLIKE * min(apart / (STEPS // 2) / (spreads[row] * spreads[other]), _MOST_UNLIKE)
            change += _UNEVEN * math.log(paces[row] / paces[other]) ** 2
            change += _NEW_METRE * (manners[row] != manners[other])
            gain = gains[other] - min(change, _NEW_RUN) * min(moving[row], moving[other])
            if gain > best:
                best, previous[row] = gain, other
        gains[row] = best + (WORST - costs[row]) * moving[row]
        leaders[row + 1] = row if gains[row] > gains[leaders[row]] else leaders[row]
    kept, row = np.zeros(count, np.bool_), leaders[count]
    while row >= 0:
        kept[row], row = True, previous[row]
    return kept
