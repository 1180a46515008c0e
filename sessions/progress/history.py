"""A student's takes over a period, as the history's charts and the report need them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models.fields.json import KeyTransform

from sessions.kinds import DEFAULT_KIND, KINDS
from sessions.posture.categories import Categories, Posture, categories_for
from sessions.progress.counting import SCORER, practised, today_number
from students.models import Student
from vision.frame import SIDES

FREE_PLAY = "Free play"
_FOCUS_TAKES = 5


class Entry(NamedTuple):
    take_id: UUID
    started_at: datetime
    day_number: int
    duration_s: float
    guided: bool
    score: float | None
    camera: str
    scorer: str
    exercise: str | None
    main_fault: str
    posture_s: Mapping[str, Mapping[str, float]] | None
    measures: Mapping[str, Any] | None


@dataclass(frozen=True)
class ExerciseTotal:
    name: str
    takes: int
    played_s: float
    score: float | None
    """The mean of the comparable scores."""


class History:
    def __init__(
        self, student: Student, days: int | None, exercise_id: int | None = None, kind: str = DEFAULT_KIND
    ) -> None:
        """Of one kind of practice, in the last `days` days or in all time."""
        self.kind = kind
        takes: Any = practised().filter(student=student, kind=kind).order_by("started_at")
        today = today_number()
        if days:
            takes = takes.filter(day_number__gt=today - days)
        if exercise_id:
            takes = takes.filter(assignment__exercise=exercise_id)
        columns = ("pk", "started_at", "day_number", "duration_s", "guided", "score", "camera", SCORER)
        parts = (KeyTransform(key, "summary") for key in ("posture_s", "measures"))
        self.entries = [
            Entry(*row)
            for row in takes.values_list(*columns, "assignment__exercise__name", "main_fault", *parts)
        ]
        self.simulated = takes.filter(simulated=True).exists() or student.simulated
        self.categories: Categories = categories_for(student)
        self.last_day = date.fromordinal(today)
        first = self.entries[0].day_number if self.entries else today
        self.first_day = date.fromordinal(today - days + 1 if days else first)

        self.played = [each for each in self.entries if not each.guided]
        """Without the guided takes, whose faults are shown on purpose."""
        self.scored = [each for each in self.played if each.score is not None]
        self.comparable = [each for each in self.scored if each.scorer == self.scored[-1].scorer]
        """Those scored by the same model as the latest."""

    @property
    def total_s(self) -> float:
        return sum(each.duration_s for each in self.entries)

    @property
    def days_practised(self) -> int:
        return len({each.day_number for each in self.entries})

    @property
    def mixed_models(self) -> bool:
        """Whether one kind of camera's takes were not all scored alike, which re-scoring would mend."""
        scorers = {(each.camera, each.scorer) for each in self.scored}
        return len(scorers) > len({camera for camera, _ in scorers})

    @property
    def score(self) -> float | None:
        return _mean_score(self.comparable)

    @property
    def change(self) -> int | None:
        """The mean of the later half of the comparable scores, less that of the earlier half."""
        half = len(self.comparable) // 2
        earlier, later = _mean_score(self.comparable[:half]), _mean_score(self.comparable[half:])
        return None if earlier is None or later is None else round(later - earlier)

    def by_exercise(self) -> list[ExerciseTotal]:
        """The most played first."""
        groups = defaultdict(list)
        for entry in self.played:
            groups[entry.exercise or FREE_PLAY].append(entry)
        comparable = {each.take_id for each in self.comparable}
        totals = [
            ExerciseTotal(
                name,
                len(entries),
                sum(each.duration_s for each in entries),
                _mean_score([each for each in entries if each.take_id in comparable]),
            )
            for name, entries in groups.items()
        ]
        return sorted(totals, key=lambda total: -total.played_s)

    def posture_s(self, entries: list[Entry]) -> dict[str, dict[str, float]]:
        """For each hand, the time in each posture. A merged posture counts as the one that it became."""
        totals: dict[str, dict[str, float]] = {side: defaultdict(float) for side in SIDES}
        for entry in entries:
            for side, seconds in (entry.posture_s or {}).items():
                for label, time_s in seconds.items():
                    totals[side][self.categories[label].label] += time_s
        return {side: dict(seconds) for side, seconds in totals.items()}

    @cached_property
    def shares(self) -> dict[str, list[tuple[Posture, float]]]:
        """For each hand, the per cent of its time in each posture, the good ones first."""
        return {
            side: sorted(
                (
                    (self.categories[label], 100 * s / sum(seconds.values()))
                    for label, s in seconds.items()
                    if s
                ),
                key=lambda share: (share[0].kind != "fine", share[0].label),
            )
            for side, seconds in self.posture_s(self.played).items()
        }

    @property
    def postures(self) -> list[Posture]:
        """All that either hand had."""
        return list(dict.fromkeys(posture for shares in self.shares.values() for posture, _ in shares))

    @cached_property
    def focus(self) -> tuple[Posture, str] | None:
        """The fault that took most time in the latest takes, and what to tell its hand.

        Where a take does not time its faults, it is the commonest main fault.
        """
        faults = [
            (time_s, label, side)
            for side, seconds in self.posture_s(self.scored[-_FOCUS_TAKES:]).items()
            for label, time_s in seconds.items()
            if self.categories[label].kind == "fault"
        ]
        if not faults:
            mains = (each.main_fault for each in reversed(self.scored[-_FOCUS_TAKES:]) if not each.posture_s)
            common = Counter(filter(None, mains)).most_common(1)
            fault = KINDS[self.kind].fault(self.categories, common[0][0]) if common else None
            return (fault, fault.cue) if fault else None
        _, label, side = max(faults)
        return self.categories[label], self.categories[label].cue_for(side)


def _mean_score(entries: list[Entry]) -> float | None:
    scores = [each.score for each in entries if each.score is not None]
    return fmean(scores) if scores else None
