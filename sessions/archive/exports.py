"""Downloads that a run has to make. Each is kept until what it was made from changes."""

from collections.abc import Callable
from pathlib import Path

from django.db import transaction

from sessions.archive.models import Video
from sessions.archive.studies.models import current_coordination
from sessions.models import Run
from sessions.runs import lifecycle
from sessions.runs.claim import Claim
from sessions.runs.drafts import draft_file
from students.turns import take_turn
from vision.errors import CamitError

SUFFIXES: dict[str, str] = {Run.Job.ANNOTATE: ".mp4", Run.Job.ELAN: ".zip"}


def latest_run(video: Video, job: str) -> Run | None:
    return video.take.runs.filter(job=job).last()


def made(video: Video, job: str) -> Path | None:
    run = latest_run(video, job)
    if run is None or run.state != Run.State.DONE or run.options["from"] != _made_from(video, job):
        return None
    return video.results_folder / run.options["name"]


@transaction.atomic
def ask_for(video: Video, job: str) -> None:
    take_turn(video.take.student_id)
    if not made(video, job) and not video.take.runs.active().filter(job=job).exists():
        lifecycle.send(video.take.runs.create(job=job))


def cancel(video: Video) -> None:
    video.take.runs.filter(job__in=SUFFIXES).cancel()


def export(claim: Claim, write: Callable[[Claim, Path], None]) -> None:
    video, job = claim.take.video, claim.run.job
    if not claim.take.results_name:
        raise CamitError("the video has not been measured")
    sources = _made_from(video, job)
    with draft_file(video.results_folder, job, SUFFIXES[job]) as path:
        write(claim, path)
        with claim.completing(options={"name": path.name, "from": sources}):
            outdated = set(path.parent.glob(f"{job}-*")) - {path}
            # A study may have ended meanwhile, and then this file is out of date already.
            ask_for(video, job)
    for each in outdated:
        each.unlink(missing_ok=True)


def _made_from(video: Video, job: str) -> list[object]:
    if job != Run.Job.ELAN:
        return [video.take.results_name]
    study = current_coordination(video)
    tiers = video.tiers.values_list("pk", flat=True)
    return [video.take.results_name, *tiers, *([study.folder_name] if study else [])]
