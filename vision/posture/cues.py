"""When to speak: only of a fault that lasts, one thing at a time, and less often the more it is repeated."""

import math
from collections import Counter

from vision.posture.categories import Category
from vision.results import Cue

_QUIET_S = 6.0
"""After any cue."""

_REPEAT_S, _LONGEST_REPEAT_S = 15.0, 60.0
"""Before the same cue is given again; the wait doubles each time, up to the second."""

_LAPSE_S = 0.7
"""A fault that stops for less than this has not stopped."""


class Cues:
    def __init__(self) -> None:
        self._faults: dict[tuple[str, str], tuple[float, float]] = {}
        """For a hand and a fault: when it began, and when it was last seen."""
        self._given: Counter[tuple[str, str]] = Counter()
        self._allowed_s: dict[tuple[str, str], float] = {}
        self._quiet_until_s = -math.inf

    def update(self, time_s: float, postures: dict[str, Category]) -> Cue | None:
        """`postures` holds the hands that are judged now."""
        cue = None
        for side, category in postures.items():
            if category.kind != "fault" or not category.cue:
                continue
            fault = (side, category.label)
            began_s, seen_s = self._faults.get(fault, (time_s, time_s))
            began_s = time_s if time_s - seen_s > _LAPSE_S else began_s
            self._faults[fault] = (began_s, time_s)
            if time_s >= max(
                began_s + category.cue_after_s, self._quiet_until_s, self._allowed_s.get(fault, 0)
            ):
                self._quiet_until_s = time_s + _QUIET_S
                self._allowed_s[fault] = time_s + min(
                    _REPEAT_S * 2 ** min(self._given[fault], 8), _LONGEST_REPEAT_S
                )
                self._given[fault] += 1
                cue = Cue(side, category.label, category.cue.replace("{hand}", side))
        return cue
