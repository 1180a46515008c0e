"""How far today's takes have got with each assignment."""

from dataclasses import dataclass

from django.db.models import Max, Q, Sum

from sessions.progress.counting import practised, today_number
from students.assignments import Assignment, AssignmentQuerySet


@dataclass(frozen=True)
class Goal:
    assignment: Assignment
    played_s: float
    best_score: float | None

    @property
    def share(self) -> float:
        """Of the goal, from 0 to 1."""
        in_minutes = self.assignment.unit == Assignment.Unit.MINUTES
        return min(1, (self.played_s / 60 if in_minutes else self.best_score or 0) / self.assignment.goal)

    @property
    def met(self) -> bool:
        return self.share == 1


def goals_today(assignments: AssignmentQuerySet) -> list[Goal]:
    current = list(assignments.current().select_related("exercise"))
    totals = (
        practised()
        .filter(student__in=assignments.values("student"), day_number=today_number())
        .values_list("assignment")
        .annotate(Sum("duration_s"), best=Max("score", filter=Q(guided=False)))
    )
    reached = {assignment_id: (played_s, best) for assignment_id, played_s, best in totals}
    return [Goal(assignment, *reached.get(assignment.pk, (0, None))) for assignment in current]
