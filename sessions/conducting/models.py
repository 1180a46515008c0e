"""The patterns that teachers have taught, and the ensembles that may follow a conductor's beat."""

import uuid
from pathlib import Path
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from sessions.models import Run, Take
from students.models import NAME_LENGTH, Student, User
from students.passages import PATTERN_NAME_LENGTH


class PatternQuerySet(models.QuerySet["Pattern"]):
    def editable_by(self, user: User) -> Self:
        return self.filter(take__student__in=Student.objects.editable_by(user))

    def learnt(self) -> Self:
        return self.exclude(file_name="")

    def of_studio(self, teacher: User) -> Self:
        return self.filter(take__student__own_playing__teacher=teacher)

    def for_student(self, student: Student) -> Self:
        """Their own, and their teachers'. What is learnt from one child never judges another."""
        teachers = Student.teachers.through.objects.filter(student=student).values("user")
        return self.filter(Q(take__student=student) | Q(take__student__own_playing__teacher__in=teachers))


class Pattern(models.Model):
    """A stretch of a take that shows one pattern. From a teacher's own take, it serves all their students."""

    MAX_PER_STUDENT = 20

    take = models.ForeignKey(Take, on_delete=models.CASCADE, related_name="patterns")
    name = models.CharField(max_length=PATTERN_NAME_LENGTH)
    beats = models.PositiveSmallIntegerField(help_text="In a bar")
    start_s = models.FloatField()
    end_s = models.FloatField()
    run = models.OneToOneField(Run, null=True, on_delete=models.SET_NULL, related_name="+")
    file_name = models.CharField(max_length=64, blank=True, help_text="Empty until it is learnt")
    ideal = models.JSONField(default=dict, blank=True, help_text="Its drawing, so that pages open no files")

    objects = PatternQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return self.take.folder / self.file_name


class EnsembleQuerySet(models.QuerySet["Ensemble"]):
    def followed_by(self, user: User) -> Self:
        """A player's access lapses once they and the conductor no longer have a teacher in common."""
        teachers = Student.teachers.through.objects.filter(student__account=user).values("user")
        conductors = Student.objects.filter(teachers__in=teachers).exclude(consented_at=None)
        return self.filter(players=user, conductor__in=conductors)

    def visible_to(self, user: User) -> Self:
        """The conductor and their teachers too, who may want it on a big screen."""
        own = Q(conductor__in=Student.objects.recordable_by(user))
        return self.filter(own | Q(pk__in=self.followed_by(user).values("pk")))


class Ensemble(models.Model):
    """Players who see a conductor's live beat and tempo. They are shown its name, never the conductor's."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    conductor = models.OneToOneField(Student, on_delete=models.CASCADE, related_name="ensemble")
    name = models.CharField(max_length=NAME_LENGTH)
    players = models.ManyToManyField(User, blank=True, related_name="ensembles")

    objects = EnsembleQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("follow", args=[self.pk])
