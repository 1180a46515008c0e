"""Reading a lesson video or a table that was uploaded for its behaviours. Its survey follows at once."""

from pathlib import Path
from typing import Any

import numpy as np

from sessions.behaviours import series, surveying, traces
from sessions.behaviours.sources import PICTURE, Scope, table_source
from sessions.footage.importing import naming_the_file
from sessions.models import Take
from sessions.runs import lifecycle
from sessions.runs.claim import Claim
from sessions.runs.drafts import draft_folder
from vision.behaviour import api as behaviour
from vision.errors import InputError
from vision.frame import TableFrame
from vision.io.outputs import write_report
from vision.io.tables.series import SeriesSource
from vision.io.video.playable import make_playable
from vision.results import Report

_COPY = "replay.mp4"


def read_upload(claim: Claim) -> None:
    take, warnings = claim.take, list[str]()
    with draft_folder(take.folder, "results") as folder:
        with naming_the_file(take.upload_name):
            table, summary = (_table if take.is_table else _video)(claim, folder, warnings)
        columns = {"time_s": table.times_s, **dict(zip(table.names, table.values.T, strict=True))}
        write_report(
            Report(summary, {name: each.tolist() for name, each in columns.items()}, [], warnings), folder
        )
        with claim.completing():
            take.set(
                state=Take.State.DONE,
                results_name=folder.name,
                replay_name=_COPY if (folder / _COPY).exists() else "",
                summary=summary,
                warnings=warnings,
                duration_s=summary["duration_s"],
            )
            surveying.start(surveying.survey_of(Scope(take.student, take), summary["source"]))
    lifecycle.remove_other_results(folder)


def _table(claim: Claim, folder: Path, warnings: list[str]) -> tuple[TableFrame, dict[str, Any]]:
    source = SeriesSource(claim.take.upload_path)
    table = behaviour.series_of(source)
    warnings += source.warnings
    start_s, end_s = table.times_s[[0, -1]].tolist()
    if np.isnan(table.values).all():
        raise InputError("it has no numbers besides its times")
    if start_s == end_s:
        raise InputError("all its rows have the same time")
    claim.report(0.5)
    return table, {
        "source": table_source(table.names),
        # Times stay as they are written, so that exported spans fit the user's own file.
        "start_s": start_s,
        "duration_s": end_s,
        "traced": traces.write(table, folder),
    }


def _video(claim: Claim, folder: Path, warnings: list[str]) -> tuple[TableFrame, dict[str, Any]]:
    take = claim.take
    table = series.picture_series(take, lambda done: claim.report(done / 2))
    playable = make_playable(take.upload_path, folder / _COPY, lambda done: claim.report((1 + done) / 2))
    if playable.damage:
        warnings.append(f"the video is {playable.damage}")
    if not playable.times_s[-1]:
        raise InputError("it is a single picture")
    return table, {"source": PICTURE, "start_s": 0, "duration_s": playable.times_s[-1]}


def video_path(take: Take) -> Path:
    """What a browser is given. A copy is made only if the original would not play."""
    return take.folder / take.results_name / take.replay_name if take.replay_name else take.upload_path
