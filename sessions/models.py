"""A take and the background work on it. Frames and series are files in the take's folder, never rows."""

import uuid
from datetime import timedelta
from pathlib import Path
from typing import Any, Self

from django.db import models
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from students.assignments import Assignment
from students.models import Device, Student, User
from students.storage import api as storage
from vision.io.formats import TABLE_SUFFIXES


class TakeQuerySet(models.QuerySet["Take"]):
    def visible_to(self, user: User) -> Self:
        """Those of the students whom the user may watch, and what the user uploaded for their research."""
        return self.filter(student__in=Student.objects.visible_to(user) | Student.objects.holding_for(user))

    def editable_by(self, user: User) -> Self:
        """A teacher's students' takes, one's own research, and a student's own until they are analysed."""
        if user.is_researcher or user.is_teacher:
            return self.visible_to(user)
        return self.filter(student__account=user, made_by=user, results_name="")


class Take(models.Model):
    class State(models.TextChoices):
        RECORDING = "recording"
        UPLOADING = "uploading"
        ANALYSING = "analysing"
        DONE = "done"
        UNFINISHED = "unfinished", "Not analysed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="takes")
    made_by = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    kind = models.CharField(max_length=16, default="posture", help_text="A key of the catalog of analyses")
    state = models.CharField(max_length=16, choices=State, db_index=True)
    simulated = models.BooleanField(default=False)
    guided = models.BooleanField(default=False, help_text="Postures were shown on request: it has no score")
    started_at = models.DateTimeField(default=timezone.now)
    heard_at = models.DateTimeField(default=timezone.now, help_text="Last sign of its agent or uploader")
    recording_warnings = models.JSONField(default=list, blank=True, help_text="Such as why it ends early")

    assignment = models.ForeignKey(
        Assignment, null=True, blank=True, on_delete=models.SET_NULL, related_name="takes"
    )
    passages = models.JSONField(default=list, blank=True, help_text="The metres and tempi asked for")
    seen_by_teacher = models.BooleanField(default=False)
    # SQLite knows no time zones, and a streak is a run of consecutive numbers.
    day_number = models.PositiveIntegerField(default=0, help_text="The ordinal of its start's local date")

    device = models.ForeignKey(Device, null=True, blank=True, on_delete=models.SET_NULL, related_name="takes")
    awaits_frames = models.BooleanField(default=False, help_text="Its agent may still hold some")
    stopped_after_s = models.FloatField(null=True, blank=True, help_text="If stopped with the agent away")

    upload_name = models.CharField(max_length=255, blank=True)
    upload_bytes = models.PositiveBigIntegerField(default=0)
    upload_fingerprint = models.CharField(max_length=64, blank=True)
    upload_mirrored = models.BooleanField(default=False, help_text="The video is stored as in a mirror")

    # From the latest analysis. Lists of takes need these three, and should not have to parse `summary`.
    score = models.FloatField(null=True, blank=True)
    duration_s = models.FloatField(default=0)
    main_fault = models.CharField(max_length=80, blank=True)
    camera = models.CharField(max_length=8, blank=True, help_text="depth or webcam")
    model_name = models.CharField(max_length=255, blank=True, help_text='Such as "depth version 3"')
    scoring_key = models.CharField(max_length=16, blank=True, help_text="Of the categories that scored it")
    summary = models.JSONField(default=dict, blank=True)
    warnings = models.JSONField(default=list, blank=True)
    # Every attempt writes under a name of its own, so one that was given up for dead can spoil nothing.
    results_name = models.CharField(max_length=64, blank=True)
    replay_name = models.CharField(max_length=64, blank=True)
    has_footage = models.BooleanField(default=True, help_text="False once it is older than its teachers keep")

    objects = TakeQuerySet.as_manager()

    class Meta:
        ordering = ["-started_at"]
        indexes = [
            models.Index(fields=["student", "-started_at"]),
            # These two let the roster find streaks and unseen takes without reading the rows.
            models.Index(fields=["student", "state", "day_number", "kind"]),
            models.Index(fields=["student", "state", "seen_by_teacher", "kind"]),
        ]

    def __str__(self) -> str:
        return f"Take {self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.day_number = timezone.localdate(self.started_at).toordinal()
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        page = {"movement": "video", "behaviour": "take-behaviours"}.get(self.kind, "take")
        return reverse(page, args=[self.pk])

    @property
    def folder(self) -> Path:
        return storage.folder_of("takes", self)

    @property
    def is_table(self) -> bool:
        """Whether it was uploaded as a table of numbers, which is kept as it came."""
        return self.upload_path.suffix in TABLE_SUFFIXES

    @property
    def recording_path(self) -> Path:
        return self.folder / ("recording.csv" if self.is_table else "recording.camit")

    @property
    def upload_path(self) -> Path:
        # Readers go by the suffix, which is checked against a list. No more of the name reaches the disk.
        return self.folder / f"upload{Path(self.upload_name).suffix.lower()}"

    def set(self, **fields: object) -> None:
        """Change these fields and no others: the site and the worker both hold copies of the row."""
        for name, value in fields.items():
            setattr(self, name, value)
        Take.objects.filter(pk=self.pk).update(**fields)


class RunQuerySet(models.QuerySet["Run"]):
    def active(self) -> Self:
        return self.filter(state__in=[Run.State.QUEUED, Run.State.RUNNING])

    def cancel(self) -> None:
        """A worker that is busy with one of them stops at its next heartbeat."""
        self.active().update(state=Run.State.CANCELLED)

    def claim(self, run_id: int, worker: str) -> "Run | None":
        """The run, for exactly one of those who ask while it is queued."""
        claimed = self.filter(pk=run_id, state=Run.State.QUEUED).update(
            state=Run.State.RUNNING,
            worker=worker,
            attempts=F("attempts") + 1,
            progress=0,
            heartbeat_at=timezone.now(),
        )
        return self.select_related("take", "student").filter(pk=run_id).first() if claimed else None


class Run(models.Model):
    """The truth about one piece of background work. Celery only delivers its id."""

    STALE_AFTER = timedelta(seconds=45)
    MAX_ATTEMPTS = 3

    class Job(models.TextChoices):
        ANALYSE = "analyse", "Looking at the hands"
        REPLAY = "replay", "Making the replay"
        FILM = "film", "Making the video"
        INTAKE = "intake", "Reading the video"
        PROPOSE = "propose", "Looking for performers"
        MEASURE = "measure", "Measuring the movement"
        ANNOTATE = "annotate", "Drawing the regions into the video"
        ELAN = "elan", "Writing the ELAN files"
        CAPTURE = "capture", "Reading the motion capture"
        COMPARE = "compare", "Comparing with the motion capture"
        COORDINATE = "coordinate", "Finding who moves together"
        READ = "read", "Reading the recording"
        SURVEY = "survey", "Looking through the recordings"
        PATTERN = "pattern", "Learning the pattern"
        PREPARE = "prepare", "Getting ready to learn"
        TEACH = "teach", "Learning"
        RESCORE = "rescore", "Scoring older takes again"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    # A run is about one take or else about all of a student's, never both.
    take = models.ForeignKey(Take, null=True, blank=True, on_delete=models.CASCADE, related_name="runs")
    student = models.ForeignKey(Student, null=True, blank=True, on_delete=models.CASCADE, related_name="runs")
    job = models.CharField(max_length=16, choices=Job)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    options = models.JSONField(default=dict, blank=True, help_text="The model and options that it used")
    progress = models.FloatField(default=0, help_text="From 0 to 1")
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(default=timezone.now, help_text="While queued: when it was last sent")

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Run {self.pk} ({self.job})"

    @property
    def is_active(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def whose(self) -> uuid.UUID | None:
        """The id of the student whom it is about."""
        if self.take_id is None:
            return self.student_id
        return Take.objects.filter(pk=self.take_id).values_list("student", flat=True).first()

    def as_claimed(self) -> RunQuerySet:
        """This row, unless it has since been cancelled, deleted or given to another attempt."""
        return Run.objects.filter(pk=self.pk, state=self.State.RUNNING, attempts=self.attempts)
