"""Every change of a take's state, with the runs that it starts or ends."""

import shutil
from pathlib import Path

from celery import current_app
from django.db import transaction
from django.utils import timezone

from sessions.kinds import KINDS
from sessions.models import Run, Take
from sessions.runs.queues import queue_for
from students.models import Student
from students.storage import api as storage
from students.turns import take_turn
from vision.results import Report


def send(run: Run) -> None:
    """Tell a worker of a queued run. If the message is lost, the sweeper sends another."""
    storage.save()
    queue = queue_for(run)
    transaction.on_commit(lambda: current_app.send_task("camit.work", [run.pk], queue=queue), robust=True)


@transaction.atomic
def start_student_run(student: Student, job: str) -> None:
    """These jobs read what there is when they begin, so a queued one serves later requests too."""
    take_turn(student.pk)
    runs = student.runs.filter(job=job)
    if not runs.filter(state=Run.State.QUEUED).exists():
        runs.exclude(state=Run.State.RUNNING).delete()
        send(student.runs.create(job=job))


@transaction.atomic
def start_run(take: Take, job: str) -> None:
    take_turn(take.student_id)
    take.runs.cancel()
    if job == Run.Job.ANALYSE:
        take.set(state=Take.State.ANALYSING)
    send(take.runs.create(job=job))


@transaction.atomic
def analyse_what_arrived(take: Take) -> None:
    """End a live take without its agent, which may still bring the rest, unless it is back already."""
    take_turn(take.student_id)
    if Take.objects.filter(pk=take.pk, state=Take.State.RECORDING, heard_at__lte=take.heard_at).exists():
        start_run(take, Run.Job.ANALYSE)


@transaction.atomic
def resume_recording(take: Take) -> None:
    take_turn(take.student_id)
    take.runs.cancel()
    take.set(state=Take.State.RECORDING, heard_at=timezone.now())


@transaction.atomic
def end_for_analysis(take: Take, warnings: list[str]) -> None:
    take_turn(take.student_id)
    take.set(awaits_frames=False, recording_warnings=warnings)
    start_run(take, Run.Job.ANALYSE)


@transaction.atomic
def end_with_results(take: Take, warnings: list[str], folder: Path, report: Report) -> None:
    """For a take that was analysed as it was played."""
    take_turn(take.student_id)
    take.set(awaits_frames=False, recording_warnings=warnings)
    publish_with_run(take, folder, report)


def publish_with_run(take: Take, folder: Path, report: Report, replay_name: str = "") -> None:
    """For results that no run of the take's made. One is noted, to say which model and options were used."""
    take.runs.create(job=Run.Job.ANALYSE, state=Run.State.DONE, progress=1, options=report.summary["options"])
    publish_results(take, folder, report, replay_name)


@transaction.atomic
def publish_results(take: Take, folder: Path, report: Report, replay_name: str = "") -> None:
    """`replay_name` is for a take that is only scored again, whose replay is in the folder already."""
    take_turn(take.student_id)
    summary, options = report.summary, report.summary["options"]
    # Elsewhere teaching only adds to what is recognised, so scores stay comparable.
    is_labelled = KINDS[take.kind].is_labelled
    take.set(
        state=Take.State.DONE,
        results_name=folder.name,
        replay_name=replay_name,
        camera=options.get("camera", ""),
        model_name=model_name(options.get("model")) if is_labelled else "",
        scoring_key=options.get("scoring_key", ""),
        summary=summary,
        warnings=report.warnings,
        score=summary["score"],
        duration_s=summary["duration_s"],
        main_fault=summary["main_fault"] or "",
    )
    transaction.on_commit(lambda: remove_other_results(folder))
    if replay_name:
        return take.runs.cancel()
    start_run(take, Run.Job.REPLAY)
    if is_labelled:
        start_student_run(take.student, Run.Job.TEACH if take.labels.exists() else Run.Job.PREPARE)


def model_name(file_name: str | None) -> str:
    """What pages call the model that a report names."""
    return "standard" if file_name == "default" else Path(file_name or "").stem.replace("-", " ")


def remove_other_results(folder: Path) -> None:
    for other in folder.parent.glob("results-*"):
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)


@transaction.atomic
def fail(run: Run, error: str) -> None:
    take_turn(run.whose)
    if run.as_claimed().update(state=Run.State.FAILED, error=error) and run.take:
        _leave_unfinished(run.take)


@transaction.atomic
def cancel(take: Take) -> None:
    take_turn(take.student_id)
    take.runs.cancel()
    _leave_unfinished(take)


def delete(take: Take) -> None:
    """Remove the take and its files. A worker that is busy with it stops at its next heartbeat."""
    take_id = take.pk
    with transaction.atomic():
        take_turn(take.student_id)
        # All else that a survey knows of the take goes with its row.
        take.student.surveys.filter(findings__take=take).update(warnings=[])
        take.delete()
        transaction.on_commit(lambda: storage.remove("takes", take_id))


def _leave_unfinished(take: Take) -> None:
    Take.objects.filter(pk=take.pk, state=Take.State.ANALYSING).update(state=Take.State.UNFINISHED)
