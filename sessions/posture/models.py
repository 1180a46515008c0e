"""What teaching by example stores: categories, labels, open questions and each student's models."""

from pathlib import Path
from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from sessions.models import Take
from students.models import Student, User
from vision.results import Span


class PostureCategory(models.Model):
    """A new posture, or a change to one that is built in or the studio's. `categories.py` reads these.

    Labels, models and results hold only its `label`, which never changes, so no change here loses any.
    """

    NEW_PREFIX = "own_"

    class Kind(models.TextChoices):
        FAULT = "fault", "A fault: it lowers the score"
        FINE = "fine", "Fine: it raises the score"
        IGNORE = "ignore", "Ignore it: it does not count"

    class Colour(models.TextChoices):
        GREEN = "green"
        ORANGE = "orange"
        PINK = "pink"
        BLUE = "blue"
        PURPLE = "purple"
        TEAL = "teal"
        OLIVE = "olive"
        RED = "red"
        GREY = "grey"

    class Shape(models.TextChoices):
        STAR = "star"
        DIAMOND = "diamond"
        TRIANGLE = "triangle"
        SQUARE = "square"
        CIRCLE = "circle"
        WAVE = "wave"
        CROSS = "cross"

    teacher = models.ForeignKey(
        User, null=True, blank=True, on_delete=models.SET_NULL, related_name="+", help_text="For a studio"
    )
    student = models.ForeignKey(
        Student, null=True, blank=True, on_delete=models.CASCADE, related_name="posture_categories"
    )
    label = models.CharField(max_length=32, db_index=True)
    name = models.CharField(max_length=30)
    colour = models.CharField(max_length=16)
    symbol = models.CharField(max_length=16)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.FAULT)
    cue = models.CharField(max_length=80, blank=True)
    cue_after_s = models.FloatField(default=3, validators=[MinValueValidator(0), MaxValueValidator(60)])
    retired = models.BooleanField(default=False)
    merged_into = models.CharField(max_length=32, blank=True, help_text="Another category's label")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["teacher", "label"], name="one_category_a_studio"),
            models.UniqueConstraint(fields=["student", "label"], name="one_category_a_student"),
        ]

    def __str__(self) -> str:
        return self.name


class Clip(models.Model):
    """A stretch of a take's footage. It names no result, so it outlives every re-run."""

    class Side(models.TextChoices):
        LEFT = "left"
        RIGHT = "right"
        BOTH = "both"

    side = models.CharField(max_length=8, choices=Side)
    start_s = models.FloatField()
    end_s = models.FloatField()

    class Meta:
        abstract = True
        ordering = ["id"]

    def span(self, label: str = "") -> Span:
        return Span(self.start_s, self.end_s, self.side, label)


class Label(Clip):
    """What somebody said that a hand was doing. Where two overlap, the later counts."""

    class Source(models.TextChoices):
        GUIDED = "guided"
        REPLAY = "replay"
        QUESTION = "question"

    take = models.ForeignKey(Take, on_delete=models.CASCADE, related_name="labels")
    label = models.CharField(max_length=32, db_index=True)
    source = models.CharField(max_length=16, choices=Source)
    made_by = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.label} at {self.start_s:g} s"


class Question(Clip):
    """A clip chosen for the teacher. The row stays once it is closed, so that it is not asked again."""

    take = models.ForeignKey(Take, on_delete=models.CASCADE, related_name="questions")
    is_open = models.BooleanField(default=True)
    answer = models.OneToOneField(Label, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")

    def __str__(self) -> str:
        return f"Question at {self.start_s:g} s"


class PostureModelQuerySet(models.QuerySet["PostureModel"]):
    def in_use(self) -> Self:
        return self.filter(in_use=True)


class PostureModel(models.Model):
    """One version of what has been learnt of a student under one kind of camera."""

    class Camera(models.TextChoices):
        DEPTH = "depth", "Depth camera"
        WEBCAM = "webcam", "Webcam"

    class Doubt(models.TextChoices):
        WORSE = "worse", "It does worse than the one in use."
        FORGETS = "forgets", "It has too few examples of a posture that the one in use knows."
        CONFUSED = "confused", "Its examples of different postures look too much alike."

    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="posture_models")
    camera = models.CharField(max_length=8, choices=Camera)
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    in_use = models.BooleanField(default=False)
    doubt = models.CharField(max_length=16, choices=Doubt, blank=True, help_text="Why it has not been used")
    knows = models.JSONField(default=list, help_text="The labels that it can give")
    seconds = models.JSONField(default=dict, help_text="For each label: of one hand's examples")
    recall = models.JSONField(default=dict, help_text="For each label that could be checked on other takes")
    label_ids = models.JSONField(default=list, help_text="The rows that it learnt from")
    fingerprint = models.CharField(max_length=64, help_text="Of those rows and what they meant")

    objects = PostureModelQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["student", "camera", "number"], name="one_model_a_number"),
            models.UniqueConstraint(
                fields=["student", "camera"], condition=Q(in_use=True), name="one_model_in_use"
            ),
        ]

    def __str__(self) -> str:
        """As `Take.model_name` has it."""
        return f"{self.camera} version {self.number}"

    @property
    def path(self) -> Path:
        return self.student.folder / "models" / f"{self.camera}-version-{self.number}.npz"

    @property
    def accuracy(self) -> float | None:
        return sum(self.recall.values()) / len(self.recall) if self.recall else None
