"""A video's motion capture file, and the latest results of each of its studies."""

from pathlib import Path
from typing import Self

from django.db import models

from sessions.archive.models import Video
from sessions.models import Run
from students.models import User


class MotionCaptureQuerySet(models.QuerySet["MotionCapture"]):
    def editable_by(self, user: User) -> Self:
        return self.filter(video__in=Video.objects.editable_by(user)).select_related("video__take")

    def read(self) -> Self:
        return self.exclude(form="")


class MotionCapture(models.Model):
    """A video has one that has been read. A new one takes its place only once that has been read too."""

    video = models.ForeignKey(Video, on_delete=models.CASCADE, related_name="captures")
    name = models.CharField(max_length=255)
    size_bytes = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64)

    form = models.CharField(max_length=20, blank=True, help_text='Such as "C3D". Empty until it is read')
    duration_s = models.FloatField(default=0)
    markers = models.JSONField(default=list, blank=True, help_text="Each is [name, share of frames seen]")
    warnings = models.JSONField(default=list, blank=True)

    objects = MotionCaptureQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return self.video.take.folder / f"motion-capture-{self.pk}"


class Study(models.Model):
    video = models.ForeignKey(Video, on_delete=models.CASCADE, related_name="studies")
    job = models.CharField(max_length=16, help_text="Of the runs that make it")
    folder_name = models.CharField(max_length=64)
    measured_name = models.CharField(max_length=64, help_text="The take's `results_name` at the time")
    options = models.JSONField(help_text="As they were asked for")
    summary = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["video", "job"], name="one_study_of_a_kind")]

    def __str__(self) -> str:
        return f"{self.video} ({self.job})"

    @property
    def folder(self) -> Path:
        return self.video.take.folder / self.folder_name

    @property
    def is_out_of_date(self) -> bool:
        return self.measured_name != self.video.take.results_name


def current_coordination(video: Video) -> Study | None:
    """Who moves together, unless that was found from earlier measurements."""
    return video.studies.filter(job=Run.Job.COORDINATE, measured_name=video.take.results_name).first()
