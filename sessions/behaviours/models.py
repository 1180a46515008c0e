"""Surveys of recordings, what they found in each, and the names that point at footage.

Whatever is known of one take is in rows that go when the take goes. No total is stored, so nothing of a
deleted take is left in a share, a clip or a name.
"""

import uuid
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from sessions.archive.models import Collection
from sessions.models import Run, Take
from students.models import Student, StudentQuerySet, User

KIND = "behaviour"
"""Of a take that is a lesson video or a table, uploaded only to be surveyed."""
NAME_LENGTH = 60


def studied_by(user: User) -> StudentQuerySet:
    """Those whose behaviours the user may look for and name: their students, and their own research."""
    taught = Student.objects.filter(pk__in=Student.objects.editable_by(user).values("pk"))
    return taught | Student.objects.holding_for(user)


def shown_to(user: User) -> StudentQuerySet:
    return Student.objects.visible_to(user) | Student.objects.holding_for(user)


class SurveyQuerySet(models.QuerySet["Survey"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(student__in=shown_to(user)).select_related("student", "take", "collection", "run")

    def editable_by(self, user: User) -> Self:
        return self.visible_to(user).filter(student__in=studied_by(user))


class Survey(models.Model):
    """A look through one take, one collection, or else all of a student's takes."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="surveys")
    take = models.ForeignKey(Take, null=True, blank=True, on_delete=models.CASCADE, related_name="surveys")
    collection = models.ForeignKey(
        Collection, null=True, blank=True, on_delete=models.CASCADE, related_name="surveys"
    )
    source = models.CharField(max_length=32, help_text="Which series: only like can be compared with like")
    sought = models.CharField(
        max_length=NAME_LENGTH, blank=True, help_text="What its marks show. Empty: whatever keeps happening"
    )
    run = models.ForeignKey(Run, null=True, blank=True, on_delete=models.SET_NULL, related_name="surveys")
    created_at = models.DateTimeField(default=timezone.now)

    # Of the latest run that finished.
    found_at = models.DateTimeField(null=True, blank=True)
    grain = models.SmallIntegerField(default=0, help_text="Above 0 is finer")
    groups = models.JSONField(default=list, blank=True, help_text='Each one\'s marked name, or else ""')
    warnings = models.JSONField(default=list, blank=True)

    objects = SurveyQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.sought or f"Behaviours in {self.source}"

    def get_absolute_url(self) -> str:
        return reverse("survey", args=[self.pk])

    @property
    def is_busy(self) -> bool:
        return self.run is not None and self.run.is_active

    @property
    def edition(self) -> str:
        """Groups are numbered anew by every run, so a form says which run it was shown."""
        return self.found_at.isoformat() if self.found_at else ""


class OfRecording(models.Model):
    """A recording is a take, or one performer's region in it."""

    take = models.ForeignKey(Take, on_delete=models.CASCADE, related_name="+")
    lane = models.CharField(max_length=60, blank=True, help_text="The region, in a take that has regions")

    class Meta:
        abstract = True

    @property
    def recording(self) -> tuple[uuid.UUID, str]:
        return self.take_id, self.lane


class Finding(OfRecording):
    survey = models.ForeignKey(Survey, on_delete=models.CASCADE, related_name="findings")
    start_s = models.FloatField(default=0)
    end_s = models.FloatField(default=0)
    measured_s = models.FloatField(default=0, help_text="The time in which anything was measured")
    spans = models.JSONField(default=list, help_text="Each is [start_s, end_s, group, confidence]")
    unusual = models.JSONField(default=list, help_text="Each is [start_s, end_s, how unusual]")
    problem = models.TextField(blank=True, help_text="Why the take could not be read")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Finding {self.pk}"


class Naming(models.Model):
    """What a teacher said of one group. It holds for whichever group shows the same footage."""

    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="namings")
    source = models.CharField(max_length=32)
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    merged_into = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="Another's name")
    hidden = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.shown_name

    @property
    def shown_name(self) -> str:
        return self.merged_into or self.name


class Footage(OfRecording):
    """Where in one recording a named group was. No stretches says that it was not there."""

    naming = models.ForeignKey(Naming, on_delete=models.CASCADE, related_name="footage")
    stretches = models.JSONField(default=list, help_text="Each is [start_s, end_s]")

    def __str__(self) -> str:
        return f"Footage {self.pk}"


class MarkQuerySet(models.QuerySet["Mark"]):
    def editable_by(self, user: User) -> Self:
        return self.filter(survey__student__in=studied_by(user))


class Mark(OfRecording):
    """One example of what a survey seeks."""

    FEWEST, MOST = 2, 20
    SHORTEST_S, LONGEST_S = 0.5, 120

    survey = models.ForeignKey(Survey, on_delete=models.CASCADE, related_name="marks")
    start_s = models.FloatField()
    end_s = models.FloatField()

    objects = MarkQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Mark at {self.start_s:.1f} s"
