"""The series as one file that says what it is: `series.csv` under ten rows of settings and units."""

import json
import shutil
from pathlib import Path

from sessions.models import Take
from vision import __version__
from vision.io.tables.cells import write_table
from vision.results import Report

TABLE_NAME = "series-described.csv"


def write_described_table(take: Take, report: Report, folder: Path) -> None:
    """Always ten rows, so that a script can skip them."""
    summary, options = report.summary, report.summary["options"]
    regions = [{key: region[key] for key in ("name", "kind", "boxes")} for region in summary["regions"]]
    rows = [
        ["# video", take.upload_name, *["simulated"] * take.simulated],
        ["# picture_px", summary["width"], summary["height"], "as a player shows it; y is down"],
        ["# range_s", summary["start_s"], summary["end_s"]],
        ["# methods", *options["methods"]],
        ["# alpha", options["alpha"]],
        ["# threshold", options["threshold"]],
        ["# regions", *(json.dumps(region, ensure_ascii=False) for region in regions)],
        ["# warnings", *report.warnings],
        ["# units: s", *(summary["units"].get(name) for name in list(report.series)[1:])],
    ]
    write_table(folder / TABLE_NAME, ["# CAMIT movement", __version__], rows)
    with (folder / "series.csv").open("rb") as series, (folder / TABLE_NAME).open("ab") as table:
        shutil.copyfileobj(series, table)
