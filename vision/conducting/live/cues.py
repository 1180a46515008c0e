"""When to speak: at the end of a bar, of the worst fault of the last few, and not the same one too often."""

import math

from vision.conducting.coaching import feedback
from vision.conducting.coaching.measures import Bars, measure
from vision.conducting.faults import FAULTS
from vision.conducting.live.follower import Known
from vision.conducting.plan import Plan
from vision.conducting.recognition.matching import Matcher
from vision.conducting.recognition.timeline import Timeline
from vision.conducting.samples import Samples
from vision.results import Cue

_BARS, _QUIET_S, _REPEAT_S = 3, 6.0, 20.0


class Cues:
    def __init__(self, matcher: Matcher, plan: Plan | None) -> None:
        self._matcher, self._plan = matcher, plan
        self._faults: set[str | None] = set()
        self._given_s: dict[str, float] = {}

    def after_bar(self, known: Known, samples: Samples, hand: int) -> Cue | None:
        """A fault must be there after two bars running."""
        end = len(known.stretch.steps) - known.since - 1 + known.count
        stretch = known.stretch.rows(slice(max(end - _BARS * known.count, 0), end))
        timeline, time_s = Timeline.of([stretch], self._matcher), samples.times_s[-1]
        if not (count := len(timeline.bars()[0])):
            return None
        bars = Bars.of(timeline, [stretch], known.bar + 1 - count)
        items = feedback.feedback(measure([stretch], timeline, bars, samples, hand, self._plan), self._plan)
        poor = [each for each in items if each.verdict == "poor" or (each.aspect == "tempo" and each.fault)]
        lasting = [each for each in poor if each.fault in self._faults]
        self._faults = {each.fault for each in poor}
        fault = feedback.main_fault(
            [e for e in lasting if time_s > self._given_s.get(e.fault or "", -math.inf) + _REPEAT_S]
        )
        if not fault or time_s < max(self._given_s.values(), default=-math.inf) + _QUIET_S:
            return None
        self._given_s[fault] = time_s
        text = FAULTS[fault].cue
        if fault == "wrong_pattern" and self._plan:
            text = f"{text}: this is in {self._plan.section(known.bar + 1).metre}"
        return Cue("conducting", fault, text)
