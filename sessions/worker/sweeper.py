"""Picks up what a crash, a lost message or a closed laptop left behind."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from sessions.keeping.retention import remove_old_footage
from sessions.models import Run, Take
from sessions.runs import lifecycle

RESEND_AFTER = timedelta(minutes=2)
SILENT_TAKE_AFTER = timedelta(minutes=2)
SILENT_UPLOAD_AFTER = timedelta(days=7)


def sweep() -> None:
    now = timezone.now()
    for run in Run.objects.filter(state=Run.State.RUNNING, heartbeat_at__lt=now - Run.STALE_AFTER):
        _try_again(run)
    resend(older_than=RESEND_AFTER)
    for take in Take.objects.filter(state=Take.State.RECORDING, heard_at__lt=now - SILENT_TAKE_AFTER):
        lifecycle.analyse_what_arrived(take)
    for take in Take.objects.filter(state=Take.State.UPLOADING, heard_at__lt=now - SILENT_UPLOAD_AFTER):
        lifecycle.delete(take)
    remove_old_footage()


def resend(older_than: timedelta = timedelta()) -> None:
    now = timezone.now()
    queued = Run.objects.filter(state=Run.State.QUEUED)
    for run in queued.filter(heartbeat_at__lte=now - older_than):
        # Every worker sweeps, and one message is enough.
        if queued.filter(pk=run.pk, heartbeat_at=run.heartbeat_at).update(heartbeat_at=now):
            lifecycle.send(run)


def release(worker: str, *, crashed: bool) -> None:
    """Free the runs of a worker known to be gone, without waiting for them to go stale."""
    for run in Run.objects.filter(state=Run.State.RUNNING, worker=worker):
        if crashed:
            _try_again(run)
        elif run.as_claimed().update(state=Run.State.QUEUED, attempts=F("attempts") - 1):
            lifecycle.send(run)


def _try_again(run: Run) -> None:
    if run.attempts >= Run.MAX_ATTEMPTS:
        lifecycle.fail(
            run, f"the work stopped unexpectedly {run.attempts} times; the computer may be short of memory"
        )
    elif run.as_claimed().update(state=Run.State.QUEUED, heartbeat_at=timezone.now()):
        lifecycle.send(run)
