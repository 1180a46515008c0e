"""Adding up a take's readings: series, spans and the score."""

import math
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.frame import SIDES
from vision.posture.categories import Category
from vision.posture.sight import PROBLEMS
from vision.results import Reading, Report, Span

LEAST_JUDGED_S = 1.0
_LEAST_SHARE, _ALWAYS_ENOUGH_S = 0.15, 20.0
"""A score needs a second of judged playing, and this share of the take unless there is plenty."""

_UNTAUGHT = "A score from an ordinary camera needs examples of this student's postures first."
_WORDS = ("setup", "view", "state", "posture")
_LONGEST_FRAME_S = 0.5
"""A longer wait for the next frame is a gap in the recording, in which nothing was seen."""

_BRIDGE_S = 0.25
"""A span goes on through a break shorter than this."""


class Tally:
    def __init__(self) -> None:
        self._columns: dict[str, Any] = {"time_s": array("d")}

    def add(self, reading: Reading) -> None:
        self._columns["time_s"].append(reading.time_s)
        for name, value in reading.values.items():
            words = name.endswith(_WORDS)
            if name not in self._columns:
                self._columns[name] = [] if words else array("d")
            self._columns[name].append(math.nan if value is None and not words else value)

    def report(self, categories: Mapping[str, Category], options: dict[str, Any], untaught: bool) -> Report:
        times_s = np.array(self._columns["time_s"])
        lasts_s = _frame_lengths(times_s)
        posture_s = {side: self._seconds(f"{side}_posture", lasts_s) for side in SIDES}
        both_s = posture_s["left"] + posture_s["right"]
        fine_s, faults_s = (
            {label: s for label, s in both_s.items() if categories[label].kind == kind}
            for kind in ("fine", "fault")
        )
        judged = np.zeros(len(times_s), bool)
        for side in SIDES:
            verdicts = self._columns.get(f"{side}_posture", [])
            judged |= np.array([label in fine_s or label in faults_s for label in verdicts], bool)
        judged_s = float(lasts_s[judged].sum())
        problems_s = self._seconds("setup", lasts_s)
        warnings = [f"For {s:.1f} s {PROBLEMS[key]}." for key, s in problems_s.most_common() if key != "ok"]
        reason = _UNTAUGHT if untaught else self._no_score_reason(categories, judged_s, lasts_s)
        good_s, bad_s = sum(fine_s.values()), sum(faults_s.values())
        summary = {
            "score": None if reason else round(100 * good_s / (good_s + bad_s)),
            "no_score_reason": reason,
            "duration_s": round(float(times_s[-1] + lasts_s[-1]), 3) if len(times_s) else 0.0,
            "frames": len(times_s),
            "judged_s": round(judged_s, 3),
            "main_fault": max(faults_s, key=faults_s.__getitem__, default=None),
            "posture_s": {
                side: {label: round(s, 3) for label, s in posture_s[side].items()} for side in SIDES
            },
            "measures": self._medians(),
            "options": options,
        }
        spans = [span for side in SIDES for span in self._spans(side, times_s, lasts_s)]
        return Report(summary, self._columns, sorted(spans, key=lambda span: span.start_s), warnings)

    def _seconds(self, column: str, lasts_s: NDArray) -> Any:
        """A Counter of the time that each word of a column lasted."""
        seconds: Any = Counter()
        for word, last_s in zip(self._columns.get(column, []), lasts_s.tolist(), strict=True):
            if word is not None:
                seconds[word] += last_s
        return seconds

    def _medians(self) -> dict[str, dict[str, float]]:
        """For each hand, the usual value of each measure while it played."""
        medians: dict[str, dict[str, float]] = {side: {} for side in SIDES}
        for side, found in medians.items():
            states = np.array(self._columns.get(f"{side}_state", []), object)
            playing = np.isin(states, ["judged", "untaught"])
            for name, column in self._columns.items():
                is_measure = name.startswith(side) and name.endswith(("_mm", "_pct", "_deg"))
                if is_measure and len(values := np.array(column)[playing & np.isfinite(column)]):
                    found[name.removeprefix(f"{side}_")] = round(float(np.median(values)), 1)
        return medians

    def _no_score_reason(
        self, categories: Mapping[str, Category], judged_s: float, lasts_s: NDArray
    ) -> str | None:
        if categories and not any(category.kind == "fine" for category in categories.values()):
            return "None of the model's postures is marked as good posture."
        if judged_s >= max(LEAST_JUDGED_S - 1e-6, min(_LEAST_SHARE * lasts_s.sum(), _ALWAYS_ENOUGH_S)):
            return None
        if lasts_s.sum() < LEAST_JUDGED_S:
            return "The take was too short to score."
        [(setup, _)] = self._seconds("setup", lasts_s).most_common(1)
        if setup != "ok":
            return f"The hands could not be judged: {PROBLEMS[setup]}."
        return "The hands were not seen playing for long enough to score."

    def _spans(self, side: str, times_s: NDArray, lasts_s: NDArray) -> Iterator[Span]:
        label, start_s, end_s, total, count = None, 0.0, 0.0, 0.0, 0
        verdicts, confidences = (
            self._columns.get(f"{side}_{name}", []) for name in ("posture", "confidence")
        )
        rows = zip(times_s.tolist(), lasts_s.tolist(), verdicts, confidences, strict=True)
        for time_s, last_s, verdict, confidence in rows:
            if verdict is None:
                continue
            if verdict != label or time_s - end_s > _BRIDGE_S:
                if label is not None:
                    yield Span(start_s, end_s, side, label, total / count)
                label, start_s, total, count = verdict, time_s, 0.0, 0
            end_s, total, count = time_s + last_s, total + confidence, count + 1
        if label is not None:
            yield Span(start_s, end_s, side, label, total / count)


def _frame_lengths(times_s: NDArray) -> NDArray:
    """How long each frame stands for: until the next, or the usual time at a gap and at the end."""
    steps_s = np.diff(times_s, append=math.inf)
    usual_s = np.median(steps_s[:-1]) if len(times_s) > 1 else 1 / 30
    return np.where(steps_s > max(_LONGEST_FRAME_S, 2 * usual_s), usual_s, steps_s)
