"""A teacher's exercises, and the daily goals that they set with them."""

from typing import Self

from django.db import models
from django.utils import timezone

from students.models import Student, User
from students.passages import in_words


class ExerciseQuerySet(models.QuerySet["Exercise"]):
    def editable_by(self, user: User) -> Self:
        return self.filter(teacher=user, retired=False)

    def named(self, name: str) -> "Exercise | None":
        # SQLite folds the case of ASCII letters only, and "étude" is "Étude".
        return next((each for each in self if each.name.casefold() == name.casefold()), None)


class Exercise(models.Model):
    # A student who is handed over keeps their history, whatever becomes of the first teacher.
    teacher = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="exercises")
    name = models.CharField(max_length=80)
    instructions = models.CharField(max_length=300, blank=True)
    kind = models.CharField(max_length=16, default="posture", help_text="Of the takes that count towards it")
    passages = models.JSONField(default=list, blank=True, help_text="For conducting: see students.passages")
    retired = models.BooleanField(default=False, help_text="No longer offered; old takes keep its name")

    objects = ExerciseQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def passages_in_words(self) -> str:
        return in_words(self.passages)


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(student__in=Student.objects.visible_to(user))

    def editable_by(self, user: User) -> Self:
        return self.filter(student__in=Student.objects.editable_by(user))

    def current(self) -> Self:
        return self.filter(ended_at=None)


class Assignment(models.Model):
    """An exercise to play every day until the teacher ends it."""

    class Unit(models.TextChoices):
        MINUTES = "minutes", "Minutes a day"
        SCORE = "score", "Score to reach"

    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="assignments")
    exercise = models.ForeignKey(Exercise, on_delete=models.PROTECT, related_name="assignments")
    unit = models.CharField(max_length=8, choices=Unit, default=Unit.MINUTES)
    goal = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.exercise}: {self.goal_in_words}"

    @property
    def goal_in_words(self) -> str:
        if self.unit == self.Unit.SCORE:
            return f"Reach a score of {self.goal}"
        verb = "Conduct" if self.exercise.kind == "conducting" else "Play"
        return f"{verb} for {self.goal} minute{'s' * (self.goal != 1)}"
