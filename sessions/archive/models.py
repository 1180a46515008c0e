"""Collections, and what is known of each video in them.

A video is a `Take` of kind "movement". It belongs to its owner's `holds_uploads` student, who is on no
roster, so it never counts as practice and nobody else can open it.
"""

import re
import uuid
from pathlib import Path, PurePath
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from sessions.models import Take
from students.models import Student, User

KIND = "movement"
COPY_NAME = "playable.mp4"
RESEARCH_ROLES = (User.Role.RESEARCHER, User.Role.TEACHER)


def holder_of(user: User) -> Student:
    """A researcher's is made with the account, and a teacher's when it is first needed."""
    made = {"name": "Uploads", "consented_at": timezone.now(), "consent_noted_by": user}
    return Student.objects.get_or_create(account=user, holds_uploads=True, defaults=made)[0]


class CollectionQuerySet(models.QuerySet["Collection"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(student__account=user)

    def editable_by(self, user: User) -> Self:
        return self.visible_to(user)


class Collection(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="collections")
    title = models.CharField(max_length=255)
    notes = models.TextField(max_length=5000, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = CollectionQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.pk])

    @property
    def name(self) -> str:
        return self.title


class VideoQuerySet(models.QuerySet["Video"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(take__student__account=user).select_related("take", "collection")

    def editable_by(self, user: User) -> Self:
        return self.visible_to(user)

    def ready(self) -> Self:
        """Those that have been read through, and can be played."""
        return self.exclude(intake_name="")

    def measured(self) -> Self:
        """Those with a `series.csv`. `take.summary["regions"]` has the regions as they were measured."""
        return self.exclude(take__results_name="")


class Video(models.Model):
    """Its key is its take's. The original is `take.upload_path`, and is never changed."""

    take = models.OneToOneField(Take, primary_key=True, on_delete=models.CASCADE, related_name="video")
    collection = models.ForeignKey(Collection, on_delete=models.CASCADE, related_name="videos")
    title = models.CharField(max_length=255)
    notes = models.TextField(max_length=5000, blank=True)

    # From reading it through. Its length is `take.duration_s`.
    intake_name = models.CharField(max_length=64, blank=True, help_text="The folder of what that made")
    width = models.PositiveIntegerField(default=0, help_text="As a player shows it")
    height = models.PositiveIntegerField(default=0)
    frame_count = models.PositiveIntegerField(default=0)
    has_sound = models.BooleanField(default=False)
    copy_reason = models.CharField(max_length=200, blank=True, help_text="Empty: the original is played")

    # What the next run measures.
    regions = models.JSONField(default=list, blank=True, help_text="Each as `Region.as_json` gives it")
    options = models.JSONField(default=dict, blank=True, help_text="Methods, time range, alpha, threshold")

    objects = VideoQuerySet.as_manager()

    class Meta:
        ordering = ["title", "take_id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("video", args=[self.pk])

    @property
    def intake_folder(self) -> Path:
        return self.take.folder / self.intake_name

    @property
    def playable_path(self) -> Path:
        return self.intake_folder / COPY_NAME if self.copy_reason else self.take.upload_path

    @property
    def results_folder(self) -> Path:
        return self.take.folder / self.take.results_name

    @property
    def file_stem(self) -> str:
        """The original's, without what some system forbids in a name, and short enough to add to."""
        stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", PurePath(self.take.upload_name).stem)
        return stem.encode()[:180].decode(errors="ignore").strip(". ") or "video"

    @property
    def original_name(self) -> str:
        return self.file_stem + PurePath(self.take.upload_name).suffix

    @property
    def media_name(self) -> str:
        """Of the file that the page plays. If the original needed a copy, ELAN's clock would differ too."""
        return f"{self.file_stem}-playable.mp4" if self.copy_reason else self.original_name


class Tier(models.Model):
    """A line of the timeline that came from an ELAN file."""

    video = models.ForeignKey(Video, on_delete=models.CASCADE, related_name="tiers")
    name = models.CharField(max_length=255)
    annotations = models.JSONField(help_text="Each is [start_s, end_s, text]")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
