"""The runs behind the studies. The last results stay in view until the new ones are whole."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.db import transaction

from sessions.archive.models import Video
from sessions.archive.studies.models import Study
from sessions.models import Run
from sessions.runs import lifecycle
from sessions.runs.claim import Claim
from sessions.runs.drafts import draft_folder
from students.turns import turn
from vision.errors import CamitError
from vision.movement.studies.ensemble.options import CoordinationOptions
from vision.movement.studies.measured import Measured, read_results
from vision.movement.studies.mocap.comparison import Pairing, compare
from vision.movement.studies.mocap.files import read_capture
from vision.movement.studies.mocap.tables import write_comparison
from vision.movement.studies.mocap.view import Viewpoint

JOBS: dict[str, list[str]] = {
    Run.Job.COMPARE: [Run.Job.CAPTURE, Run.Job.COMPARE],
    Run.Job.COORDINATE: [Run.Job.COORDINATE],
}
"""The runs of each study. One takes the place of another."""


def start(video: Video, study: str, options: dict[str, Any], job: str = "") -> None:
    with turn(video.take.student_id):
        video.take.runs.filter(job__in=JOBS[study]).delete()
        lifecycle.send(video.take.runs.create(job=job or study, options=options))


def cancel(video: Video, study: str) -> None:
    with turn(video.take.student_id):
        video.take.runs.filter(job__in=JOBS[study]).cancel()


def latest_run(video: Video, study: str) -> Run | None:
    return video.take.runs.filter(job__in=JOBS[study]).last()


def remove_results(video: Video, study: str, but: Path | None = None) -> None:
    """Its folders go once the transaction has been committed."""
    folders = set(video.take.folder.glob(f"{study}-*")) - {but}
    video.studies.filter(job=study).delete()
    for folder in folders:
        transaction.on_commit(partial(shutil.rmtree, folder, ignore_errors=True))


def make_comparison(claim: Claim) -> None:
    """Its options are `pairs` (`region`, `marker`, and a `view` or None), `lag_s` and `bandwidth_s`."""
    options = claim.run.options
    if not (capture := claim.take.video.captures.read().first()):
        raise CamitError("the motion capture file has been removed")
    pairings = [
        Pairing(pair["region"], pair["marker"], pair["view"] and Viewpoint(**pair["view"]))
        for pair in options["pairs"]
    ]

    def work(measured: Measured, folder: Path) -> dict[str, Any]:
        found = compare(
            measured,
            read_capture(capture.path),
            pairings,
            options["lag_s"],
            options["bandwidth_s"],
            claim.report,
        )
        return write_comparison(found, folder, capture.name)

    _publish(claim, work)


def make_coordination(claim: Claim) -> None:
    """Its options are the fields of `CoordinationOptions`."""
    # These bring numba, which the process that serves pages can do without.
    from vision.movement.studies.ensemble.coordination import coordinate
    from vision.movement.studies.ensemble.tables import write_coordination

    def work(measured: Measured, folder: Path) -> dict[str, Any]:
        return write_coordination(
            coordinate(measured, CoordinationOptions(**claim.run.options), claim.report), folder
        )

    _publish(claim, work)


def _publish(claim: Claim, work: Callable[[Measured, Path], dict[str, Any]]) -> None:
    video, run = claim.take.video, claim.run
    with draft_folder(video.take.folder, run.job) as folder:
        summary = work(read_results(video.results_folder), folder)
        with claim.completing():
            remove_results(video, run.job, but=folder)
            names = {"folder_name": folder.name, "measured_name": video.take.results_name}
            Study.objects.create(video=video, job=run.job, options=run.options, summary=summary, **names)
