"""Comments on a take, and the takes that a teacher offers as examples."""

from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from sessions.models import Take, TakeQuerySet
from students.models import Student, User


class CommentQuerySet(models.QuerySet["Comment"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(take__student__in=Student.objects.visible_to(user))

    def editable_by(self, user: User) -> Self:
        return self.filter(take__student__in=Student.objects.editable_by(user))


class Comment(models.Model):
    """A teacher's words about one moment."""

    MAX_PER_TAKE = 200

    take = models.ForeignKey(Take, on_delete=models.CASCADE, related_name="comments")
    time_s = models.FloatField()
    author = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    text = models.CharField(max_length=500)
    created_at = models.DateTimeField(default=timezone.now)

    objects = CommentQuerySet.as_manager()

    class Meta:
        ordering = ["time_s", "id"]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return f"{reverse('take', args=[self.take_id])}?t={self.time_s:.3f}#player"


class OwnPlaying(models.Model):
    """Marks the student under whom a teacher records themselves. No other's takes can be examples."""

    teacher = models.OneToOneField(User, on_delete=models.CASCADE, related_name="own_playing")
    student = models.OneToOneField(Student, on_delete=models.CASCADE, related_name="own_playing")

    def __str__(self) -> str:
        return f"Own playing of {self.teacher}"


class Example(models.Model):
    """A teacher's own take, which their students may watch beside theirs. Deleting the row withdraws it."""

    take = models.OneToOneField(Take, on_delete=models.CASCADE, related_name="example")
    title = models.CharField(max_length=80)

    def __str__(self) -> str:
        return self.title


def examples_for(students: models.QuerySet[Student]) -> TakeQuerySet:
    """The takes that these students' teachers offer."""
    teachers = students.values("teachers")
    return Take.objects.filter(example__isnull=False, student__own_playing__teacher__in=teachers)


def watchable_by(user: User) -> TakeQuerySet:
    """The takes whose replay the user may play. An example's page, comments and downloads stay closed."""
    examples = examples_for(Student.objects.visible_to(user))
    return Take.objects.visible_to(user) | Take.objects.filter(pk__in=examples.values("pk"))
