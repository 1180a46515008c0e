"""What each folder held when it was last written to, and how long a teacher keeps footage."""

from django.db import models
from django.utils import timezone

from sessions.models import Take
from students.models import Student, User


class Seal(models.Model):
    """Of a take's folder or, with no take, of the student's own."""

    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="seals")
    take = models.OneToOneField(Take, null=True, on_delete=models.CASCADE, related_name="seal")
    size_bytes = models.PositiveBigIntegerField(default=0)
    digests = models.JSONField(default=dict, help_text="For each `Kept.key`, each file's [size, SHA-256]")

    class Meta:
        # For the sums of each student's disk use, without reading the digests.
        indexes = [models.Index(fields=["student", "size_bytes"])]

    def __str__(self) -> str:
        return f"Seal of {self.take or self.student}"


class Retention(models.Model):
    """A teacher who has none keeps everything."""

    class Days(models.IntegerChoices):
        MONTH = 31, "a month"
        QUARTER = 92, "three months"
        HALF = 183, "six months"
        YEAR = 366, "a year"
        TWO_YEARS = 731, "two years"

    teacher = models.OneToOneField(User, on_delete=models.CASCADE, related_name="retention")
    days = models.PositiveSmallIntegerField(choices=Days)
    chosen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_days_display()
