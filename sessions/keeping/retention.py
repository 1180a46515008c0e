"""Removing the footage of old takes, for teachers who have chosen that. Scores and measurements stay."""

import shutil
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from sessions.behaviours.models import Mark
from sessions.footage.sound import sound_folder
from sessions.keeping.inventory import CACHES
from sessions.keeping.models import Retention
from sessions.keeping.seals import seal
from sessions.kinds import KINDS
from sessions.models import Run, Take, TakeQuerySet
from sessions.scoring.readings import chunk_path
from students.models import Student
from students.storage import api as storage
from students.turns import turn

SECOND_THOUGHTS = timedelta(days=1)
"""A choice takes effect only after this, so that a slip can be undone."""

_AT_A_TIME = 50


def due(at: datetime) -> TakeQuerySet:
    """Takes that are older than every one of their student's teachers wants, and that nothing points at."""
    teachers = Student.teachers.through.objects.filter(student=OuterRef("student"))
    lets_go = Q(pk=None)
    for days in Retention.Days.values:
        chosen = {"user__retention__days__lte": days, "user__retention__chosen_at__lte": at - SECOND_THOUGHTS}
        agreed = Exists(teachers) & ~Exists(teachers.exclude(pk__in=teachers.model.objects.filter(**chosen)))
        # The teacher who left may have been the one who kept everything, so the time starts again.
        since = at - timedelta(days=days)
        lets_go |= Q(agreed, started_at__lt=since) & ~Q(student__lost_teacher_at__gt=since)
    ended = [Take.State.DONE, Take.State.UNFINISHED]
    takes = Take.objects.filter(lets_go, kind__in=KINDS, state__in=ended, has_footage=True)
    takes = takes.filter(labels=None, patterns=None, comments=None, example=None)
    # A behaviour's name points at every take that was looked through, and needs only their measurements.
    for pointers in (Mark.objects, Run.objects.active()):
        takes = takes.exclude(Exists(pointers.filter(take=OuterRef("pk"))))
    return takes


def remove_old_footage() -> None:
    if Retention.objects.exists():
        for take in due(timezone.now())[:_AT_A_TIME]:
            with storage.visit():
                _remove_footage(take)
                seal(take)


def _remove_footage(take: Take) -> None:
    with turn(take.student_id):
        # Somebody may have labelled it just now.
        if not (now := due(timezone.now()).filter(pk=take.pk).first()):
            return
        # A second analysis that failed can no longer be tried again, so the results of the first stand.
        state = Take.State.DONE if now.results_name else now.state
        # An agent that comes back with the rest of it after so long may drop its copy too.
        now.set(state=state, has_footage=False, replay_name="", awaits_frames=False)
        transaction.on_commit(lambda: _remove_files(now))


def _remove_files(take: Take) -> None:
    results = take.folder / take.results_name
    caches = [path for pattern in CACHES for path in take.folder.glob(pattern)]
    for path in (take.recording_path, take.upload_path, *results.glob("*.mp4"), *caches):
        path.unlink(missing_ok=True)
    for folder in (sound_folder(take), chunk_path(results, 0).parent):
        shutil.rmtree(folder, ignore_errors=True)
