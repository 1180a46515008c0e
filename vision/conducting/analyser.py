"""Frame in, beat out."""

from collections.abc import Sequence
from typing import Any

from vision.conducting.plan import Plan
from vision.frame import Frame
from vision.results import Reading, Report

_NAMES = (
    "hand beat_s beat bar metre tempo_bpm target_metre target_bpm palm_x_px palm_y_px pattern_x pattern_y"
)


class ConductingAnalyser:
    def __init__(self, taught: Sequence[Any], plan: Plan | None, hand: str | None) -> None:
        self._times_s: list[float] = []

    def feed(self, frame: Frame) -> Reading:
        self._times_s.append(frame.time_s)
        return Reading(frame.time_s, {"state": "unseen", "beats": 0, **dict.fromkeys(_NAMES.split())})

    def finish(self) -> Report:
        summary = dict.fromkeys(["tempo_bpm", "score", "main_fault", "hand"]) | {
            "metre": "other",
            "no_score_reason": "No conducting was seen.",
            "duration_s": max(self._times_s, default=0.0),
            "frames": len(self._times_s),
            "judged_s": 0.0,
            "beats": 0,
            "bars": [],
            "measures": {},
            "feedback": [],
            "options": {},
        }
        return Report(summary, {"time_s": self._times_s}, [], [])
