"""Where the beats of matched bars fall, and those of the broken bars round them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from vision.conducting.recognition.bars import Chain
from vision.conducting.recognition.cycles import STEPS
from vision.conducting.recognition.landing import DOWN, landings
from vision.conducting.recognition.matching import Matcher
from vision.conducting.recognition.trace import Trace
from vision.measure.arrays import Floats, Indices

_HEIGHT = 3.3
"""A pattern's height over its spread."""
GUESSED = 0.5
"""The cost of a beat that is in no matched bar."""


@dataclass(frozen=True)
class Stretch:
    """Beats that follow one another. Each array has a row for each."""

    trace: Trace
    steps: Floats
    numbers: Indices
    """From 1; 0 in a steady beat with no pattern."""
    views: Indices
    """Of the matcher."""
    costs: Floats
    heights: Floats
    """Of the pattern."""
    marked: NDArray[np.bool_]
    """Whether the hand turned there. Other beats are placed evenly between those at which it did."""
    evidence: float = 0.0
    folded: bool = False

    @property
    def times_s(self) -> Floats:
        return self.trace.time_s(self.steps)

    def rows(self, rows: NDArray | slice) -> "Stretch":
        names = ("steps", "numbers", "views", "costs", "heights", "marked")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})


def beats_of(trace: Trace, chain: Chain, run: NDArray, matcher: Matcher) -> Stretch:
    """Warping says roughly where each beat is, and the hand's own turn says exactly."""
    counts, cycles = matcher.beats[chain.views[run]], chain.cycles
    guesses = np.concatenate(
        [
            np.interp(
                matcher.beat_steps(cycles.shapes[bar], chain.views[bar]), np.arange(STEPS), cycles.places[bar]
            )
            for bar in run.tolist()
        ]
    )
    numbers = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts) + 1
    views, costs, heights = (
        np.repeat(each[run], counts) for each in (chain.views, chain.costs, _HEIGHT * cycles.sizes)
    )
    rough = Stretch(trace, guesses, numbers, views, costs, heights, np.ones(len(views), bool))
    pace = (guesses[-1] - guesses[-counts[-1]]) / (counts[-1] - 1)
    marks = np.concatenate([[chain.firsts[run[0]]], guesses, [max(guesses[-1] + pace, chain.lasts[run[-1]])]])
    # Half way is measured along the path, where a fermata takes no room.
    travel = trace.travel[np.minimum(marks, len(trace.points) - 1).astype(int)]
    halves = np.searchsorted(trace.travel, (travel[1:] + travel[:-1]) / 2).astype(float)
    halves[-1] = chain.lasts[run[-1]] + (0 if matcher.bounces[views[-1]] else pace / 2)
    directions = _directions(rough, matcher)
    windows = np.column_stack([marks[:-2], halves[:-1], halves[1:], marks[2:]])
    steps, came, goes = landings(trace.points, directions, windows)
    landed = (came > 0.02 * heights) & (steps > halves[:-1]) & ~trace.unseen[steps.astype(int)]
    landed[:-1] &= (goes > 0.01 * heights)[:-1]
    steps[[0, -1]] = np.where(landed[[0, -1]], steps[[0, -1]], guesses[[0, -1]])
    steps = _between_marks(steps, landed)
    if len(missed := np.flatnonzero(~landed[1:-1]) + 1):
        # Warping may have been wide of the mark, so look again where the beat is due. Where a straight
        # stroke goes on as it came there is no turn, but the hand slows.
        before, due, after = (steps[missed + shift] for shift in (-1, 0, 1))
        windows = np.column_stack([before, 0.65 * due + 0.35 * before, 0.65 * due + 0.35 * after, after])
        turns = landings(trace.points, directions[missed], windows)
        first, end = int(before[0]), int(after[-1]) + 2
        stops = landings(
            np.outer(trace.speeds[first:end], -DOWN), np.tile(DOWN, (len(missed), 1)), windows - first
        )
        stops[0][:] += first
        turning = directions[missed].any(axis=1)
        again, came, goes = np.where(turning, turns, stops)
        least = np.where(turning, 0.02 * heights[missed], 0.15 * heights[missed] / (after - before + 1))
        found = (
            np.minimum(came, goes) > np.maximum(least, np.where(turning, trace.noise, 2 * trace.jitter))
        ) & ~trace.unseen[again.astype(int)]
        steps[missed[found]], landed[missed[found]] = again[found], True
    steps = np.maximum.accumulate(_between_marks(steps, landed)).clip(max=len(trace.points) - 2)
    return replace(rough, steps=steps + np.linspace(0, 1e-3, len(steps)), marked=landed)


def _between_marks(steps: Floats, marked: NDArray[np.bool_]) -> Floats:
    """A beat that leaves no mark on the path lies evenly between those that do."""
    fixed = np.union1d(np.flatnonzero(marked), [0, len(steps) - 1])
    return np.interp(np.arange(len(steps)), fixed, steps[fixed])


def _directions(stretch: Stretch, matcher: Matcher) -> Floats:
    """Down for a bounce, into the corner for a straight stroke, and none where there is hardly a corner."""
    places = stretch.trace.at(stretch.steps)
    first, last = np.minimum(matcher.beats[stretch.views[[0, -1]]], len(places))
    strokes = np.diff(np.vstack([places[first - 1], places, places[-last]]), axis=0)
    strokes /= np.linalg.norm(strokes, axis=1, keepdims=True) + 1e-300
    corners = strokes[:-1] - strokes[1:]
    sharpness = np.linalg.norm(corners, axis=1, keepdims=True)
    return np.where(
        matcher.bounces[stretch.views, None], DOWN, corners * (sharpness > 0.6) / (sharpness + 1e-300)
    )


def extended(stretch: Stretch, matcher: Matcher, taken: NDArray, way: int) -> Stretch:
    """With the beats of broken or ill-drawn bars at one end, for as long as they come on time."""
    trace, edge = stretch.trace, -1 if way > 0 else 0
    count = int(matcher.beats[stretch.views[edge]])
    bar = stretch.rows(slice(-count, None) if way > 0 else slice(count))
    near = stretch.steps[-2 * count :] if way > 0 else stretch.steps[: 2 * count]
    pace, directions = float(np.median(np.diff(near))), _directions(bar, matcher)
    reaches = np.array([-1, -0.4, 0.4, 1]) * pace
    _, usual, rebounds = landings(trace.points, directions, bar.steps[:, None] + reaches)
    steps = [float(stretch.steps[edge])]
    while len(steps) <= 2 * count:
        like, due = (edge + way * len(steps)) % count, steps[-1] + way * pace
        if not -0.3 * pace < due < len(taken) + 0.2 * pace:
            break
        [step], [came], [goes] = landings(trace.points, directions[[like]], due + reaches[None])
        # A recording may begin on a beat, with no stroke to it.
        stroke = goes if due < 0.4 * pace and step < 3 else came
        turned = goes > 0.03 * came or step < min(due + 0.25 * pace, len(taken) - 4)
        turned &= way > 0 or goes > 0.2 * rebounds[like]
        fits = (
            max(0.2 * usual[like], 2 * trace.noise) < stroke < 3 * bar.heights[0]
            and abs(step - due) < 0.36 * pace
        )
        if not (fits and turned and directions[like].any()) or taken[int(step)] or trace.unseen[int(step)]:
            break
        steps.append(float(step))
    added = len(steps) - 1
    grown = stretch.rows(np.pad(np.arange(len(stretch.steps)), (0, added)[::way], mode="edge"))
    new = slice(len(stretch.steps), None) if way > 0 else slice(added)
    grown.steps[new], grown.costs[new], grown.marked[new] = steps[1:][::way], GUESSED, True
    grown.numbers[new] = (stretch.numbers[edge] - 1 + way * np.arange(1, added + 1)[::way]) % count + 1
    return grown
