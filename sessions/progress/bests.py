"""Personal bests, and a take against those before it. Only scores of one kind and model are compared."""

from dataclasses import dataclass
from itertools import groupby

from django.db.models import Max, Subquery, Sum

from sessions.kinds import KINDS
from sessions.models import Take
from sessions.progress.counting import SCORER, practised, scored
from students.models import Student


@dataclass(frozen=True)
class Bests:
    takes: dict[str, Take]
    """For each kind that has scores, the first with the highest."""
    streak_days: int
    day_s: float
    """The most time played in one day."""


@dataclass(frozen=True)
class Comparison:
    last: Take | None
    """The scored take before with the same kind of camera, of the same exercise if there is one."""
    change: int | None
    """None if there is no such take, or another model scored it."""
    is_best: bool


def bests(student: Student) -> Bests:
    days = practised().filter(student=student).values_list("day_number").annotate(Sum("duration_s"))
    day_s = dict(days.order_by("day_number"))
    # Along a run of consecutive days, the day less its place in the list stays the same.
    runs = groupby(day - place for place, day in enumerate(day_s))
    return Bests(
        {kind: take for kind in KINDS if (take := _best(student, kind))},
        max((len(list(run)) for _, run in runs), default=0),
        max(day_s.values(), default=0),
    )


def _best(student: Student, kind: str) -> Take | None:
    takes = scored().filter(student=student, kind=kind)
    alike = takes.alias(scorer=SCORER).filter(scorer=Subquery(takes.values(latest=SCORER)[:1]))
    return alike.order_by("-score", "started_at").first()


def compare(take: Take) -> Comparison | None:
    """None for a take whose score does not count."""
    if take.guided or take.score is None:
        return None
    earlier = scored().filter(
        student=take.student_id, kind=take.kind, camera=take.camera, started_at__lt=take.started_at
    )
    same_exercise = (
        take.assignment and earlier.filter(assignment__exercise=take.assignment.exercise_id).first()
    )
    last = same_exercise or earlier.first()
    alike = earlier.filter(model_name=take.model_name, scoring_key=take.scoring_key)
    best = alike.aggregate(best=Max("score"))["best"]
    change = None
    if (
        last
        and last.score is not None
        and (last.model_name, last.scoring_key) == (take.model_name, take.scoring_key)
    ):
        change = round(take.score) - round(last.score)
    return Comparison(last, change, best is not None and take.score > best)
