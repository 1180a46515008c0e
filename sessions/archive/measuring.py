"""The run that measures a video. The last results stay in view until the new ones are whole."""

import json
import secrets
import shutil
from dataclasses import asdict, replace
from pathlib import Path

from django.db import transaction

from sessions import lifecycle
from sessions.archive import exports, plan
from sessions.archive.models import Video
from sessions.archive.stored import Boxes, Series
from sessions.archive.table import write_described_table
from sessions.claim import Claim
from sessions.models import Run, Take
from vision.io.outputs import write_report
from vision.io.source import TruncatedError
from vision.movement import api as movement
from vision.movement.regions import WHOLE_PICTURE
from vision.results import Report

_MEASURING_SHARE = 0.95


def measure(claim: Claim) -> None:
    take, video = claim.take, claim.take.video
    folder = take.folder / f"results-{secrets.token_hex(6)}"
    folder.mkdir()
    try:
        report = _analyse(claim, folder)
        write_report(report, folder)
        columns = dict(report.series)
        Series.write(folder, "series", columns.pop("time_s"), columns)  # type: ignore[arg-type]
        write_described_table(take, report, folder)
        # As it was written, with null for unknown: a database takes no NaN.
        summary = json.loads((folder / "summary.json").read_bytes())
        with claim.completing(options=plan.as_settings(video)):
            exports.cancel(video)
            take.set(
                state=Take.State.DONE, results_name=folder.name, summary=summary, warnings=report.warnings
            )
            transaction.on_commit(lambda: lifecycle.remove_other_results(folder), robust=True)
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def series_of(video: Video) -> Series:
    return Series(video.results_folder, "series")


def boxes_of(video: Video) -> Boxes:
    return Boxes(video.results_folder, len(video.take.summary["regions"]))


def is_out_of_date(video: Video) -> bool:
    run = video.take.runs.filter(job=Run.Job.MEASURE, state=Run.State.DONE).last()
    return run is not None and run.options != plan.as_settings(video)


def _analyse(claim: Claim, folder: Path) -> Report:
    take, regions, options = claim.take, plan.regions_of(claim.take.video), plan.options_of(claim.take.video)
    # The whole picture cannot be followed, as it goes nowhere.
    methods = [method for method in options.methods if regions or method != "track"]
    analyser = movement.analyser(regions, **asdict(options) | {"methods": methods}, video=take.upload_path)
    length_s = min(options.end_s or take.duration_s, take.duration_s) - options.start_s
    numbers = {region.name: number for number, region in enumerate(regions)} or {WHOLE_PICTURE: 0}
    warnings = []
    with Boxes.path(folder).open("wb") as boxes:
        try:
            for frame in movement.frames(take.upload_path, options.start_s, options.end_s):
                claim.report(_MEASURING_SHARE * max(frame.time_s - options.start_s, 0) / length_s)
                if (reading := analyser.feed(frame)).values:
                    Boxes.append(boxes, numbers, reading.marks)
        except TruncatedError as error:
            warnings.append(f"the video is {error}")
    report = analyser.finish()
    return replace(report, warnings=[*warnings, *report.warnings])
