"""The run that measures a video. The last results stay in view until the new ones are whole."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

import numpy as np
from django.db import transaction

from sessions.archive import exports, plan
from sessions.archive.motiongrams import ProfileWriter, profiles_path
from sessions.archive.results import series_of, spans_of
from sessions.archive.stored import SPANS_NAME, Boxes, Series
from sessions.archive.studies.following import follow_measuring
from sessions.archive.table import write_described_table
from sessions.models import Take
from sessions.runs import lifecycle
from sessions.runs.claim import Claim
from sessions.runs.drafts import draft_folder
from vision.io.outputs import write_report
from vision.io.source import TruncatedError
from vision.movement import api as movement
from vision.movement.api import Region
from vision.movement.options import Options
from vision.movement.regions import WHOLE_PICTURE
from vision.results import Report

_MEASURING_SHARE = 0.95


def measure(claim: Claim) -> None:
    """A run that `continues` keeps whatever its corrections cannot have changed."""
    take, video = claim.take, claim.take.video
    with draft_folder(take.folder, "results") as folder:
        report = _continue(claim, folder) if claim.run.options.get("continues") else None
        report = report or _analyse(claim, plan.regions_of(video), plan.options_of(video), folder)
        write_report(report, folder)
        columns: dict[str, Any] = dict(report.series)
        Series.write(folder, "series", columns.pop("time_s"), columns)
        (folder / SPANS_NAME).write_text(json.dumps([astuple(span) for span in report.spans]))
        write_described_table(take, report, folder)
        # As it was written, with null for unknown: a database takes no NaN.
        summary = json.loads((folder / "summary.json").read_bytes())
        with claim.completing(options=plan.as_settings(video)):
            exports.cancel(video)
            take.set(
                state=Take.State.DONE, results_name=folder.name, summary=summary, warnings=report.warnings
            )
            follow_measuring(video)
            transaction.on_commit(lambda: lifecycle.remove_other_results(folder), robust=True)


def _analyse(claim: Claim, regions: Sequence[Region], options: Options, folder: Path) -> Report:
    """It also writes each frame's boxes and profile."""
    take = claim.take
    # The whole picture cannot be followed, as it goes nowhere.
    methods = [method for method in options.methods if regions or method != "track"]
    settings: dict[str, Any] = asdict(options) | {"methods": methods}
    analyser = movement.analyser(regions, **settings, video=take.upload_path)
    length_s = min(options.end_s or take.duration_s, take.duration_s) - options.start_s
    numbers = {region.name: number for number, region in enumerate(regions)} or {WHOLE_PICTURE: 0}
    # Where a video is damaged, decoding in threads loses frames that the player has.
    warnings, threads = [], 1 if take.recording_warnings else 2
    with Boxes.path(folder).open("wb") as file, profiles_path(folder).open("wb") as other:
        profiles = ProfileWriter(other)
        try:
            for frame in movement.frames(take.upload_path, options.start_s, options.end_s, threads):
                claim.report(_MEASURING_SHARE * max(frame.time_s - options.start_s, 0) / length_s)
                if (reading := analyser.feed(frame)).values:
                    Boxes.append(file, numbers, reading.marks)
                    profiles.append(reading.profile)
        except TruncatedError as error:
            warnings.append(f"the video is {error}")
    report = analyser.finish()
    with Boxes.changing(folder, len(numbers)) as sides:
        # Hindsight may show that what was followed for a while was something else.
        for name, number in numbers.items() if "track" in methods else ():
            sides[np.isnan(np.asarray(report.series[f"{name}_track_x"], float)), number, -1] = 0
    return replace(report, warnings=[*warnings, *report.warnings])


def _continue(claim: Claim, folder: Path) -> Report | None:
    """None if more has changed than some tracks, or too little could be kept."""
    from vision.movement.continuing import LEAD_S, continued, corrected_from_s

    take, video, last = claim.take, claim.take.video, plan.last_settings(claim.take.video)
    if not last or last | {"regions": video.regions} != plan.as_settings(video):
        return None
    regions, stored, spans = plan.regions_of(video), series_of(video), spans_of(video)
    from_s = corrected_from_s([Region.from_json(each) for each in last["regions"]], regions, spans)
    if not from_s or not all(
        stored.times_s[0] + LEAD_S < each <= stored.times_s[-1] for each in from_s.values()
    ):
        return None
    start_s = float(stored.times_s[stored.showing_at(min(from_s.values()) - LEAD_S)])
    numbers = [number for number, region in enumerate(regions) if region.name in from_s]
    rest = _analyse(
        claim, [regions[n] for n in numbers], replace(plan.options_of(video), start_s=start_s), folder
    )

    later = np.array(Boxes(folder, len(numbers)).sides)
    shutil.copyfile(Boxes.path(video.results_folder), Boxes.path(folder))
    with Boxes.changing(folder, len(regions)) as sides:
        for index, number in enumerate(numbers):
            count = len(sides) - stored.showing_at(from_s[regions[number].name])
            sides[-count:, number] = later[-count:, index]
    for kept in [*video.results_folder.glob("motiongram_*.png"), profiles_path(video.results_folder)]:
        shutil.copyfile(kept, folder / kept.name)
    columns: dict[str, Any] = {"time_s": stored.times_s, **stored.columns}
    whole = Report(take.summary, columns, spans, take.warnings)
    return continued(whole, rest, regions, from_s)
