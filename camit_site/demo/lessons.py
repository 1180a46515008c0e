"""Three simulated lesson videos, and their behaviours. Only the videos are made here."""

import uuid
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from sessions.behaviours import surveying
from sessions.behaviours.models import KIND
from sessions.behaviours.sources import PICTURE, Scope
from sessions.models import Run, Take
from sessions.runs import lifecycle
from students.models import Student, User
from students.storage import api as storage
from vision.simulate import behaviour

_STUDENT = "Amara"
# Each word is a way of moving. One grows over the weeks, and another dwindles.
_LESSONS = (
    (15, {"scales": 11, "chords": 7, "waving": 4}),
    (8, {"scales": 8, "chords": 7, "waving": 7}),
    (1, {"scales": 4, "chords": 7, "waving": 11}),
)
_ROUNDS = 2


def upload(teacher: User) -> list[Take]:
    """Those that an earlier start has not. Gives them all, or none if the student has gone."""
    if not (student := teacher.students.filter(name=_STUDENT, simulated=True).first()):
        return []
    return [_upload(student, number, *lesson) for number, lesson in enumerate(_LESSONS, 1)]


def survey(lessons: list[Take]) -> None:
    """Look through them together, unless somebody has."""
    if lessons and not (found := surveying.survey_of(Scope(lessons[0].student), PICTURE)).run:
        surveying.start(found)


@storage.visit()
def _upload(student: Student, number: int, days_ago: int, seconds: dict[str, int]) -> Take:
    day = timezone.localtime(timezone.now() - timedelta(days=days_ago))
    take = Take(
        id=uuid.uuid5(student.pk, f"lesson {number}"),
        student=student,
        kind=KIND,
        state=Take.State.ANALYSING,
        simulated=True,
        started_at=day.replace(hour=17, minute=0),
        upload_name=f"Simulated lesson {number}.mp4",
    )
    if Take.objects.filter(pk=take.pk).exists():
        return take
    take.folder.mkdir(parents=True, exist_ok=True)
    order = behaviour.script(list(seconds), _ROUNDS, seed=number)
    behaviour.video([(label, seconds[label]) for label, _ in order], take.upload_path, number)
    with transaction.atomic():
        take.save()
        lifecycle.start_run(take, Run.Job.READ)
    return take
