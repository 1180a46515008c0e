"""Some weeks of simulated practice. Only the frames are made here; the worker does the rest."""

import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from camit_site.demo import conductor
from camit_site.demo.pianists import Pianist, fault_stretch_s
from sessions.footage.importing import store
from sessions.models import Run, Take
from sessions.runs import lifecycle
from students.models import User
from students.storage import api as storage
from vision.frame import Frame


@dataclass(frozen=True)
class Planned:
    """A take that is yet to be recorded. Its frames are made only as they are read."""

    student: str
    takes_ago: int
    days_ago: int
    exercise: str
    kind: str
    frames: Iterable[Frame]
    comments: dict[float, str] = field(default_factory=dict)


def conducted() -> Iterator[Planned]:
    """The newest first."""
    for takes_ago, (days_ago, tempo_bpm, style) in enumerate(conductor.TAKES):
        frames = conductor.practice(tempo_bpm, style)
        yield Planned(conductor.NAME, takes_ago, days_ago, conductor.EXERCISE, "conducting", frames)


def played(pianist: Pianist) -> Iterator[Planned]:
    """The newest first."""
    for takes_ago, (days_ago, fault_share) in enumerate(pianist.takes.items()):
        exercise = pianist.exercises[takes_ago % len(pianist.exercises)]
        frames, middle_s = pianist.practice(takes_ago, fault_share), sum(fault_stretch_s(fault_share)) / 2
        comments = {middle_s: pianist.comment} if pianist.comment and not takes_ago else {}
        yield Planned(pianist.name, takes_ago, days_ago, exercise, "posture", frames, comments)


@storage.visit()
def record(teacher: User, plan: Planned) -> None:
    """Unless an earlier start has, or the student has gone."""
    if not (student := teacher.students.filter(name=plan.student, simulated=True).first()):
        return
    assignment = student.assignments.filter(exercise__name=plan.exercise).first()
    day = timezone.localtime(timezone.now() - timedelta(days=plan.days_ago))
    take = Take(
        id=uuid.uuid5(student.pk, str(plan.takes_ago)),
        student=student,
        kind=plan.kind,
        state=Take.State.ANALYSING,
        simulated=True,
        # After school, whenever the demo is started.
        started_at=day.replace(hour=16, minute=7 * plan.takes_ago),
        assignment=assignment,
        passages=assignment.exercise.passages if assignment else [],
        seen_by_teacher=plan.days_ago > 3,
    )
    if Take.objects.filter(pk=take.pk).exists():
        return
    take.folder.mkdir(parents=True, exist_ok=True)
    store(take, plan.frames)
    with transaction.atomic():
        take.save()
        for time_s, text in plan.comments.items():
            take.comments.create(time_s=time_s, author=teacher, text=text)
        lifecycle.start_run(take, Run.Job.ANALYSE)
