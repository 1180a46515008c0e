"""Some weeks of simulated practice. Only the frames are made here; the worker does the rest."""

import uuid
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from camit_site.demo.studio import PUPILS, Pupil, teacher
from sessions import jobs, lifecycle
from sessions.models import Run, Take
from students.models import Student
from vision.simulate.pianist import Passage, perform

_TAKE_S, _FPS = 10, 15


def record_history() -> None:
    """Newest first and in turns, so that every student soon has a take. Goes on where it left off."""
    students = {student.name: student for student in teacher().students.filter(simulated=True)}
    for takes_ago in range(max(len(pupil.fault_shares) for pupil in PUPILS)):
        for pupil in PUPILS:
            if pupil.name in students and takes_ago < len(pupil.fault_shares):
                ago = timedelta(days=pupil.days_ago[-1 - takes_ago])
                _record(students[pupil.name], pupil, takes_ago, ago)


def _record(student: Student, pupil: Pupil, takes_ago: int, ago: timedelta) -> None:
    exercise = pupil.exercises[takes_ago % len(pupil.exercises)]
    # After school, whenever the demo is started.
    started_at = timezone.localtime(timezone.now() - ago).replace(hour=16, minute=7 * takes_ago)
    take = Take(
        id=uuid.uuid5(student.pk, str(takes_ago)),
        student=student,
        state=Take.State.ANALYSING,
        simulated=True,
        started_at=started_at,
        assignment=student.assignments.filter(exercise__name=exercise).first(),
        seen_by_teacher=ago.days > 3,
    )
    if Take.objects.filter(pk=take.pk).exists():
        return
    fault_s = _TAKE_S * pupil.fault_shares[-1 - takes_ago]
    good_s = _TAKE_S - fault_s
    left, right = (pupil.fault if hand in pupil.hands else "correct" for hand in ("left", "right"))
    piece = [
        Passage(0.6 * good_s, "correct", "correct"),
        Passage(fault_s, left, right),
        Passage(0.4 * good_s, "correct", "correct"),
    ]
    take.folder.mkdir(parents=True, exist_ok=True)
    jobs.store(take, (shot.frame for shot in perform(pupil.seed, piece, _FPS, take=takes_ago)))
    with transaction.atomic():
        take.save()
        if pupil.comment and not takes_ago:
            take.comments.create(time_s=0.6 * good_s + fault_s / 2, author=teacher(), text=pupil.comment)
        lifecycle.start_run(take, Run.Job.ANALYSE)
