"""Every change of a take's state, with the runs that it starts or ends."""

import shutil
from pathlib import Path

from celery import current_app
from django.db import transaction
from django.utils import timezone

from sessions.models import Run, Take
from vision.results import Report


def send(run: Run) -> None:
    """Tell a worker of a queued run. If the message is lost, the sweeper sends another."""
    transaction.on_commit(lambda: current_app.send_task("camit.work", [run.pk]), robust=True)


@transaction.atomic
def start_run(take: Take, job: str) -> None:
    _cancel_runs(take)
    if job == Run.Job.ANALYSE:
        take.set(state=Take.State.ANALYSING)
    send(take.runs.create(job=job))


@transaction.atomic
def analyse_what_arrived(take: Take) -> None:
    """End a live take without its agent, which may still bring the rest."""
    if Take.objects.select_for_update().filter(pk=take.pk, state=Take.State.RECORDING).exists():
        start_run(take, Run.Job.ANALYSE)


@transaction.atomic
def resume_recording(take: Take) -> None:
    _cancel_runs(take)
    take.set(state=Take.State.RECORDING, heard_at=timezone.now())


@transaction.atomic
def end_for_analysis(take: Take, warnings: list[str]) -> None:
    take.set(awaits_frames=False, recording_warnings=warnings)
    start_run(take, Run.Job.ANALYSE)


@transaction.atomic
def end_with_results(take: Take, warnings: list[str], folder: Path, report: Report) -> None:
    """For a take that was analysed as it was played."""
    take.set(awaits_frames=False, recording_warnings=warnings)
    take.runs.create(job=Run.Job.ANALYSE, state=Run.State.DONE, progress=1, options=report.summary["options"])
    publish_results(take, folder, report)


@transaction.atomic
def publish_results(take: Take, folder: Path, report: Report) -> None:
    summary = report.summary
    take.set(
        state=Take.State.DONE,
        results_name=folder.name,
        replay_name="",
        summary=summary,
        warnings=report.warnings,
        score=summary["score"],
        duration_s=summary["duration_s"],
        main_fault=summary["main_fault"] or "",
    )
    transaction.on_commit(lambda: _remove_other_results(folder))
    start_run(take, Run.Job.REPLAY)


def _remove_other_results(folder: Path) -> None:
    for other in folder.parent.glob("results-*"):
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)


@transaction.atomic
def fail(run: Run, error: str) -> None:
    if run.as_claimed().update(state=Run.State.FAILED, error=error):
        _leave_unfinished(run.take)


@transaction.atomic
def cancel(take: Take) -> None:
    _cancel_runs(take)
    _leave_unfinished(take)


def delete(take: Take) -> None:
    """Remove the take and its files. A worker that is busy with it stops at its next heartbeat."""
    folder = take.folder
    take.delete()
    shutil.rmtree(folder, ignore_errors=True)


def _cancel_runs(take: Take) -> None:
    take.runs.active().update(state=Run.State.CANCELLED)


def _leave_unfinished(take: Take) -> None:
    Take.objects.filter(pk=take.pk, state=Take.State.ANALYSING).update(state=Take.State.UNFINISHED)
