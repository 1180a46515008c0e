"""One hand, followed live. Beats are noticed sample by sample; the last few bars say which beats they are."""

import math
from bisect import bisect
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from vision.conducting.live.ictus import Expectation, Ictus
from vision.conducting.patterns import OTHER
from vision.conducting.plan import Plan
from vision.conducting.recognition.beats import GUESSED, Stretch
from vision.conducting.recognition.matching import Matcher
from vision.conducting.recognition.reading import stretches_in
from vision.conducting.recognition.timeline import Timeline
from vision.conducting.recognition.trace import RATE_HZ, Trace, seen
from vision.measure.arrays import Floats

MEMORY_S = 24.0
_CLEAR = 3.0
_LEAST_MEMORY_S, _LOOK_EVERY_S, _LOST_S, _STILL_S = 6.0, 0.3, 0.5, 0.6


@dataclass(frozen=True)
class Known:
    """What the latest stretch showed. Beats are counted on from the downbeat of its last matched bar."""

    stretch: Stretch
    metre: str
    count: int
    """Of the beats in a bar; 0 if there is no pattern."""
    beat_s: float
    bar: int
    """Of that downbeat, from 0."""
    since: int
    """The stretch's beats after it."""
    end_s: float


class Follower:
    def __init__(self, matcher: Matcher, plan: Plan | None, least_height: float) -> None:
        self._matcher, self._plan, self._least_height = matcher, plan, least_height
        self._counts = {each.name: each.beats for each in matcher.templates}
        self._rows: deque[tuple[float, ...]] = deque()
        self._ictus, self._expected = Ictus(), Expectation()
        self._looked_s = self._moved_s = -math.inf
        self._stood = np.zeros(3)
        self._bars: list[tuple[float, int]] = []
        """When each bar began, and how many beats it has."""
        self.beats_s: list[float] = []
        self.known: Known | None = None
        self.floor, self.height = np.zeros(3), 0.0
        """Where the downbeat lands, and how tall the pattern is, or the best guess so far."""

    def recall(self, times_s: Floats, points: Floats) -> None:
        """Take in samples that are too old to be followed one by one."""
        self._rows.extend(map(tuple, np.column_stack(seen(times_s, points)).tolist()))

    def add(self, time_s: float, point: Floats) -> bool:
        """Whether a beat fell."""
        if np.isnan(point[:2]).any() or (self._rows and time_s - self._rows[-1][0] < 0.004):
            return False
        self._rows.append((time_s, *point.tolist()))
        while self._rows[0][0] < time_s - MEMORY_S:
            self._rows.popleft()
        flat = np.nan_to_num(point)
        if math.dist(flat[:2], self._stood[:2]) > max(0.08 * self.height, 7 * self._expected.noise):
            self._stood, self._moved_s = flat, time_s
        if (beat_s := self._ictus.update(time_s, flat, self._expected)) is not None:
            self.beats_s.append(beat_s)
        # A straight stroke may end a bar without a beat that shows, until its pattern is known.
        if beat_s is not None or time_s - self._looked_s > _LOOK_EVERY_S * (
            1 + 2 * self._is_conducting(time_s)
        ):
            self._look(time_s)
        return beat_s is not None

    def state(self, time_s: float) -> str:
        if not self._rows or time_s - self._rows[-1][0] > _LOST_S:
            return "unseen"
        if self._is_conducting(time_s):
            return "conducting"
        return "still" if time_s - self._moved_s > _STILL_S else "moving"

    def place(self) -> tuple[int, int] | None:
        """The bar and the beat in it, both from 0."""
        if not (known := self.known) or not known.count:
            return None
        bar, beat, count = known.bar, known.since + self._unexplained(known), known.count
        # Somebody who is keeping to the plan will change metre where it does.
        plan = self._plan if self._plan and self._plan.section(bar).metre == known.metre else None
        while beat >= count:
            bar, beat = bar + 1, beat - count
            count = self._counts.get(plan.section(bar).metre, count) if plan else count
        return bar, beat

    def _unexplained(self, known: Known) -> int:
        return len(self.beats_s) - bisect(self.beats_s, known.end_s + 0.4 * known.beat_s)

    def _is_conducting(self, time_s: float) -> bool:
        """Through one bar that is not recognised, as at a change, but not through a stop."""
        if not (known := self.known):
            return False
        waited_s = time_s - max([known.end_s, *self.beats_s[-1:]])
        return waited_s < max(2.2 * known.beat_s, 1.2) and self._unexplained(known) <= max(known.count, 4) + 2

    def _look(self, time_s: float) -> None:
        self._looked_s, known = time_s, self.known
        rows = np.array(self._rows)
        # Three bars or so are enough, and keep each look short.
        keep = 3 * max(known.count, 4) + 3 if known else 20
        if len(self.beats_s) > keep:
            rows = rows[rows[:, 0] > min(self.beats_s[-keep], time_s - _LEAST_MEMORY_S)]
        if (trace := Trace.of(*seen(rows[:, 0], rows[:, 1:]))) is None:
            return
        recent = trace.points[-int(_LEAST_MEMORY_S * RATE_HZ) :]
        height = float(np.ptp(recent[:, 1]))
        if height > self._least_height and time_s - self._moved_s < 2 * _STILL_S:
            found = stretches_in(trace, self._matcher)
            # A pattern that is being followed gives way only to a clear reading of another.
            following = self._is_conducting(time_s) and known and known.count
            found = [
                each
                for each in found
                if np.median(each.heights) > self._least_height
                and not (following and self._contradicts(each))
            ]
            if found:
                self._learn(found[-1])
        known = self.known if self._is_conducting(time_s) else None
        if not known and (not self.known or time_s - self.known.end_s > _LEAST_MEMORY_S):
            self.floor, self.height = np.median(recent, axis=0), max(height, 4 * self._least_height)
            self.floor[1] = recent[:, 1].min()
        self._expected = Expectation(trace.noise, self.height or math.inf)
        if self.known and time_s - self.known.end_s < _LEAST_MEMORY_S:
            stretch, count = self.known.stretch, self.known.count
            bounces = not count or bool(self._matcher.bounces[stretch.views[-1]])
            self._expected = replace(self._expected, beat_s=self.known.beat_s, bounces=bounces)
            if known and count:
                coming = (known.since + self._unexplained(known) + 1) % count
                self._expected = replace(self._expected, marked=stretch.marked[coming - known.since - 1])

    def _contradicts(self, stretch: Stretch) -> bool:
        same = self.known and self._matcher.templates[stretch.views[-1]].name == self.known.metre
        return not stretch.numbers.any() or not (same or stretch.evidence > _CLEAR)

    def _learn(self, stretch: Stretch) -> None:
        times_s, before = stretch.times_s, self.known
        if before and times_s[-1] < before.end_s - 0.5 * before.beat_s:
            return
        beat_s = 60 / Timeline.of([stretch], self._matcher).local_bpm()[-1]
        if math.isnan(beat_s):
            return
        matched = np.flatnonzero((stretch.numbers == 1) & (stretch.costs != GUESSED))
        if not len(matched):
            self.known = Known(stretch, OTHER, 0, beat_s, len(self._bars) - 1, 0, times_s[-1])
            return
        last = int(matched[-1])
        self._count_bars(stretch.rows(slice(last + 1)), beat_s)
        template, since = self._matcher.templates[stretch.views[last]], len(times_s) - 1 - last
        self.known = Known(
            stretch, template.name, template.beats, beat_s, len(self._bars) - 1, since, times_s[-1]
        )
        first, end = stretch.steps[[max(last - 1, 0), -1]].astype(int)
        self.floor = stretch.trace.at(stretch.steps[matched[-2:]]).mean(axis=0)
        self.height = float(np.ptp(stretch.trace.points[first : end + 1, 1]))

    def _count_bars(self, stretch: Stretch, beat_s: float) -> None:
        """The latest reading of the last two bars stands, or of all while it reaches back to the first."""
        downbeats, bars = stretch.rows(stretch.numbers == 1), self._bars
        new = list(
            zip(downbeats.times_s.tolist(), self._matcher.beats[downbeats.views].tolist(), strict=True)
        )
        # A bar or two that led nowhere was a false start.
        false_start = 0 < len(bars) <= 2 and new[0][0] > bars[-1][0] + 2.5 * bars[-1][1] * beat_s
        if not bars or false_start or stretch.times_s[0] < bars[0][0] + 0.5 * beat_s:
            bars.clear()
        else:
            known_until_s = min(bars[-1][0], new[-2:][0][0]) - 0.5 * beat_s
            new = [each for each in new if each[0] > known_until_s]
            del bars[bisect(bars, (new[0][0] - 0.5 * beat_s, 0)) :]
        if bars:
            (then_s, count), now_s = bars[-1], new[0][0]
            beats = bisect(self.beats_s, now_s + beat_s / 2) - bisect(self.beats_s, then_s + beat_s / 2)
            missed = int(min(beats, (now_s - then_s) / beat_s) / count + 0.4) - 1
            bars += [(then_s + (now_s - then_s) * (n + 1) / (missed + 1), count) for n in range(missed)]
        bars += new
