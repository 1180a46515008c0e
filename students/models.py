"""Users, students and paired cameras. Views reach them only through `visible_to` and `editable_by`."""

import uuid
from datetime import timedelta
from typing import Self

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone


class User(AbstractUser):
    class Role(models.TextChoices):
        TEACHER = "teacher"
        STUDENT = "student"

    role = models.CharField(max_length=16, choices=Role, default=Role.TEACHER)
    simulated = models.BooleanField(default=False)

    @property
    def is_teacher(self) -> bool:
        return self.role == self.Role.TEACHER


class StudentQuerySet(models.QuerySet["Student"]):
    def visible_to(self, user: User) -> Self:
        """Those whose takes the user may watch and record."""
        return self.filter(Q(pk__in=user.students.values("pk")) | Q(account=user))

    def editable_by(self, user: User) -> Self:
        return self.filter(teachers=user)


class Student(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=80)
    teachers = models.ManyToManyField(User, related_name="students")
    account = models.OneToOneField(
        User, null=True, blank=True, on_delete=models.SET_NULL, related_name="student"
    )
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = StudentQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("student", args=[self.pk])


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
