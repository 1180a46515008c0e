"""Some weeks of simulated practice. Only the frames are made here; the worker does the rest."""

import uuid
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from camit_site.demo import concert, conductor, lessons
from camit_site.demo.studio import PUPILS, Pupil, teacher
from sessions.footage.importing import store
from sessions.models import Run, Take
from sessions.runs import lifecycle
from students.models import Student
from students.storage import api as storage
from vision.frame import Frame
from vision.simulate.piano.pianist import Passage, perform

_TAKE_S, _FPS = 10, 15


def record_history() -> None:
    """Newest first and in turns, so that every student soon has a take. Goes on where it left off."""
    students = {student.name: student for student in teacher().students.filter(simulated=True)}
    for takes_ago in range(max(len(pupil.fault_shares) for pupil in PUPILS)):
        for pupil in PUPILS:
            if pupil.name in students and takes_ago < len(pupil.fault_shares):
                _play(students[pupil.name], pupil, takes_ago)
        if conductor.NAME in students and takes_ago < len(conductor.TAKES):
            days_ago, tempo_bpm, style = conductor.TAKES[takes_ago]
            frames = conductor.practice(tempo_bpm, style)
            _record(students[conductor.NAME], takes_ago, days_ago, conductor.EXERCISE, "conducting", frames)
    concert.record_concert(teacher())
    if lessons.STUDENT in students:
        lessons.record_lessons(students[lessons.STUDENT])


def _play(student: Student, pupil: Pupil, takes_ago: int) -> None:
    fault_s = _TAKE_S * pupil.fault_shares[-1 - takes_ago]
    good_s = _TAKE_S - fault_s
    left, right = (pupil.fault if hand in pupil.hands else "correct" for hand in ("left", "right"))
    piece = [
        Passage(0.6 * good_s, "correct", "correct"),
        Passage(fault_s, left, right),
        Passage(0.4 * good_s, "correct", "correct"),
    ]
    frames = (shot.frame for shot in perform(pupil.seed, piece, _FPS, take=takes_ago))
    exercise = pupil.exercises[takes_ago % len(pupil.exercises)]
    comments = {0.6 * good_s + fault_s / 2: pupil.comment} if pupil.comment and not takes_ago else {}
    _record(student, takes_ago, pupil.days_ago[-1 - takes_ago], exercise, "posture", frames, comments)


@storage.visit()
def _record(
    student: Student,
    takes_ago: int,
    days_ago: int,
    exercise: str,
    kind: str,
    frames: Iterable[Frame],
    comments: dict[float, str] | None = None,
) -> None:
    assignment = student.assignments.filter(exercise__name=exercise).first()
    day = timezone.localtime(timezone.now() - timedelta(days=days_ago))
    take = Take(
        id=uuid.uuid5(student.pk, str(takes_ago)),
        student=student,
        kind=kind,
        state=Take.State.ANALYSING,
        simulated=True,
        # After school, whenever the demo is started.
        started_at=day.replace(hour=16, minute=7 * takes_ago),
        assignment=assignment,
        passages=assignment.exercise.passages if assignment else [],
        seen_by_teacher=days_ago > 3,
    )
    if Take.objects.filter(pk=take.pk).exists():
        return
    take.folder.mkdir(parents=True, exist_ok=True)
    store(take, frames)
    with transaction.atomic():
        take.save()
        for time_s, text in (comments or {}).items():
            take.comments.create(time_s=time_s, author=teacher(), text=text)
        lifecycle.start_run(take, Run.Job.ANALYSE)
