"""How each student is getting on, in three queries however many there are."""

import uuid
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from django.db.models import Count, Exists, F, OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce

from sessions.kinds import DEFAULT_KIND
from sessions.progress.counting import SCORER, practised, scored, today_number, unseen
from students.models import Student, StudentQuerySet

WEEK_DAYS = 7
_TREND_WEEKS = 4
_AWAY_DAYS = 4
_FALL_POINTS = 10
_LOW_SCORE = 50
_NOT_BEGUN = 10
"""The lightest concern: a class that was added a minute ago is no cause for alarm."""


@dataclass
class _Week:
    """The scores that one model gave in seven days."""

    takes: int = 0
    score_sum: float = 0
    fault_s: Counter[str] = field(default_factory=Counter)

    @property
    def score(self) -> float:
        return self.score_sum / self.takes


@dataclass
class Standing:
    student: Student
    days_away: int | None
    """Since the last take; None before the first."""
    streak_days: int
    unseen_takes: int
    is_own_playing: bool
    """Not a student, but where a teacher keeps their own takes."""
    simulated: bool
    """The student is, or their latest take."""
    kind: str
    """Of the latest score, or else of the latest take. Score, trend and main fault are of this kind alone."""
    week_s: list[float] = field(default_factory=lambda: [0.0] * WEEK_DAYS)
    """Time played on each of the last seven days, today last."""
    score: float | None = None
    """The mean of the latest week that has scores, of the last four."""
    trend: int | None = None
    """That, less the mean of the weeks before it which the same model scored."""
    main_fault: str = ""
    scored_this_week: bool = False

    @property
    def total_s(self) -> float:
        return sum(self.week_s)

    @property
    def days_practised(self) -> int:
        return sum(time_s > 0 for time_s in self.week_s)

    @property
    def concerns(self) -> list[tuple[int, str]]:
        """Why a teacher should look, each with a weight, the heaviest first."""
        found: list[tuple[int, str]] = []
        if self.is_own_playing:
            return found
        if not self.student.consented_at:
            found.append((100, "Consent is not noted"))
        elif self.days_away is None:
            found.append((_NOT_BEGUN, "No takes yet"))
        elif self.days_away >= _AWAY_DAYS:
            found.append((30 + min(self.days_away, 30), f"No practice for {self.days_away} days"))
        if self.trend is not None and self.trend <= -_FALL_POINTS:
            found.append((40 - self.trend, f"Score down by {-self.trend}"))
        if self.score is not None and round(self.score) < _LOW_SCORE:
            found.append((70 - round(self.score), f"Score under {_LOW_SCORE}"))
        if self.total_s and not self.scored_this_week:
            found.append((35, "Played, but got no score"))
        return sorted(found, reverse=True)

    @property
    def urgency(self) -> int:
        return sum(weight for weight, _ in self.concerns)

    @property
    def needs_attention(self) -> bool:
        return self.urgency > _NOT_BEGUN


def standings(students: StudentQuerySet) -> list[Standing]:
    today = today_number()
    own = practised().filter(student=OuterRef("pk")).order_by("-day_number").values("day_number")
    day_before = practised().filter(student=OuterRef("student"), day_number=OuterRef("day_number") - 1)
    waiting = unseen().filter(student=OuterRef("pk")).order_by().values("student").annotate(count=Count("*"))
    own_scored = scored().filter(student=OuterRef("pk"))
    listed = students.annotate(
        owner=F("own_playing"),
        last_simulated=Subquery(own.values("simulated")[:1]),
        last_day=Subquery(own[:1]),
        streak_began=Subquery(own.filter(~Exists(day_before))[:1]),
        unseen_takes=Subquery(waiting.values("count")),
        latest_model=Subquery(own_scored.values(scorer=SCORER)[:1]),
        kind=Coalesce(Subquery(own_scored.values("kind")[:1]), Subquery(own.values("kind")[:1])),
    )
    found, models = {}, {}
    for student in listed:
        days_away = None if student.last_day is None else max(0, today - student.last_day)
        # Today is not over, so yesterday's streak still stands.
        streak_days = student.last_day - student.streak_began + 1 if days_away in (0, 1) else 0
        found[student.pk] = Standing(
            student,
            days_away,
            streak_days,
            student.unseen_takes or 0,
            bool(student.owner),
            student.simulated or bool(student.last_simulated),
            student.kind or DEFAULT_KIND,
        )
        models[student.pk] = student.latest_model
    week = practised().filter(student__in=students, day_number__range=(today - WEEK_DAYS + 1, today))
    for student_id, day, time_s in week.values_list("student", "day_number").annotate(Sum("duration_s")):
        found[student_id].week_s[day - today - 1] = time_s
    for student_id, weeks in _weeks(students, models, today).items():
        latest, *earlier = (weeks[weeks_ago] for weeks_ago in sorted(weeks))
        standing = found[student_id]
        standing.score, standing.scored_this_week = latest.score, 0 in weeks
        standing.trend = round(latest.score - fmean(each.score for each in earlier)) if earlier else None
        standing.main_fault = max(latest.fault_s, key=latest.fault_s.__getitem__, default="")
    return list(found.values())


def _weeks(
    students: StudentQuerySet, models: dict[uuid.UUID, str], today: int
) -> dict[uuid.UUID, dict[int, _Week]]:
    """By student and weeks ago, counting only what the model of each one's latest score has scored."""
    days = (today - _TREND_WEEKS * WEEK_DAYS + 1, today)
    groups = (
        scored()
        .filter(student__in=students, day_number__range=days)
        .annotate(weeks_ago=(today - F("day_number")) / WEEK_DAYS, scorer=SCORER)
        .values_list("student", "weeks_ago", "scorer", "main_fault")
        .annotate(Count("score"), Sum("score"), fault_s=Sum(F("duration_s") * (100 - F("score")) / 100))
    )
    weeks: dict[uuid.UUID, dict[int, _Week]] = defaultdict(lambda: defaultdict(_Week))
    for student_id, weeks_ago, model, fault, takes, score_sum, fault_s in groups:
        if model == models[student_id]:
            week = weeks[student_id][weeks_ago]
            week.takes += takes
            week.score_sum += score_sum
            if fault and fault_s:
                week.fault_s[fault] += fault_s
    return weeks
