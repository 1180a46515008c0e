"""Users, students, invitations and cameras. Views reach them only through `visible_to` and `editable_by`."""

import uuid
from datetime import timedelta
from pathlib import Path
from typing import Self

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from students.storage import api as storage

NAME_LENGTH = 80


class User(AbstractUser):
    class Role(models.TextChoices):
        TEACHER = "teacher"
        STUDENT = "student"
        PARENT = "parent"
        RESEARCHER = "researcher"

    role = models.CharField(max_length=16, choices=Role, default=Role.TEACHER)
    simulated = models.BooleanField(default=False)

    @property
    def is_teacher(self) -> bool:
        return self.role == self.Role.TEACHER

    @property
    def is_student(self) -> bool:
        return self.role == self.Role.STUDENT

    @property
    def is_parent(self) -> bool:
        return self.role == self.Role.PARENT

    @property
    def is_researcher(self) -> bool:
        return self.role == self.Role.RESEARCHER


class StudentQuerySet(models.QuerySet["Student"]):
    def visible_to(self, user: User) -> Self:
        """Those whose takes the user may watch: a teacher's students, a parent's children, or oneself."""
        if user.is_teacher:
            return self.filter(pk__in=user.students.values("pk"))
        if user.is_parent:
            return self.filter(pk__in=user.children.values("pk"))
        return self.filter(account=user, holds_uploads=False)

    def editable_by(self, user: User) -> Self:
        return self.filter(teachers=user)

    def recordable_by(self, user: User) -> Self:
        """Those whom the user may put before a camera. Nobody is, until their consent is noted."""
        return self.none() if user.is_parent else self.visible_to(user).exclude(consented_at=None)

    def uploadable_by(self, user: User) -> Self:
        return self.recordable_by(user) | self.holding_for(user)

    def holding_for(self, user: User) -> Self:
        """The one, if any, who stands for the user's own research."""
        return self.filter(account=user, holds_uploads=True)


class Student(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=NAME_LENGTH)
    teachers = models.ManyToManyField(User, related_name="students")
    parents = models.ManyToManyField(User, blank=True, related_name="children")
    account = models.OneToOneField(
        User, null=True, blank=True, on_delete=models.SET_NULL, related_name="student"
    )
    simulated = models.BooleanField(default=False)
    holds_uploads = models.BooleanField(default=False, help_text="No person, but its researcher's takes")
    created_at = models.DateTimeField(default=timezone.now)

    lost_teacher_at = models.DateTimeField(null=True, blank=True)
    consented_at = models.DateTimeField(null=True, blank=True, help_text="Empty: nothing may be recorded")
    consent_note = models.CharField(max_length=200, blank=True, help_text="Who agreed, and how")
    consent_noted_by = models.ForeignKey(
        User, null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )

    objects = StudentQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("uploads") if self.holds_uploads else reverse("student", args=[self.pk])

    def note_consent(self, teacher: User, note: str = "") -> None:
        self.consented_at, self.consent_note, self.consent_noted_by = timezone.now(), note, teacher
        self.save(update_fields=["consented_at", "consent_note", "consent_noted_by"])

    @property
    def folder(self) -> Path:
        """For files that are about the student but belong to no one take."""
        return storage.folder_of("students", self)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> Self:
        """A link is worth no more than its maker's own right to the student."""
        taught = Student.objects.filter(pk=OuterRef("student"), teachers=OuterRef("made_by"))
        still_taught = Q(student=None) | Exists(taught)
        usable = self.filter(still_taught, expires_at__gt=timezone.now(), made_by__is_active=True)
        return usable.exclude(role=User.Role.STUDENT, student__account__isnull=False)

    def editable_by(self, user: User) -> Self:
        return self.filter(Q(made_by=user) | Q(student__in=Student.objects.editable_by(user)))


class Invitation(models.Model):
    """A link that works once. Using or cancelling it deletes the row."""

    LIFE = timedelta(days=14)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    token_hash = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=16, choices=User.Role)
    made_by = models.ForeignKey(User, on_delete=models.CASCADE, related_name="invitations")
    student = models.ForeignKey(
        Student, null=True, blank=True, on_delete=models.CASCADE, related_name="invitations"
    )
    hands_over = models.BooleanField(default=False, help_text="Its maker stops teaching the student")
    expires_at = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["expires_at"]

    def __str__(self) -> str:
        return f"Invitation for a {self.role}"


class DeviceQuerySet(models.QuerySet["Device"]):
    def visible_to(self, user: User) -> Self:
        # A camera shows whoever sits under it, so not even the owner's students may look through it.
        return self.filter(owner=user)

    def editable_by(self, user: User) -> Self:
        return self.visible_to(user)


class Device(models.Model):
    """A paired `camit agent`; the pages call it a camera. Deleting the row revokes its token."""

    SEEN_EVERY = timedelta(seconds=5)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="devices")
    name = models.CharField(max_length=80)
    token_hash = models.CharField(max_length=64, unique=True)
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(null=True, blank=True)

    objects = DeviceQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def connected(self) -> bool:
        return self.seen_at is not None and timezone.now() - self.seen_at < 2 * self.SEEN_EVERY


class PairingCode(models.Model):
    owner = models.OneToOneField(User, on_delete=models.CASCADE)
    code_hash = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Pairing code of {self.owner}"


class PairingFailure(models.Model):
    """A wrong code. Rows rather than a cache, so that the count holds across processes and restarts."""

    address = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Wrong code from {self.address}"
