"""Comparisons as files, and the paper's table over many of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from vision import __version__
from vision.measure.arrays import rows_between
from vision.movement.options import METHODS
from vision.movement.regions import KINDS
from vision.movement.studies.folder import Columns, Rows, write_study
from vision.movement.studies.mocap.comparison import Comparison

SCORES = ("r_overall", "r_x", "r_y", "r_speed")


def write_comparison(comparison: Comparison, folder: Path, capture_name: str) -> dict[str, Any]:
    """Gives the summary as it is stored. In `curves.npz`, `2_flow_x` is of the third pair."""
    summary: dict[str, Any] = comparison.summary | {"capture": capture_name}
    shared = rows_between(comparison.times_s, summary["start_s"], summary["end_s"] + 1e-6)
    places = {pair["region"]: place for place, pair in enumerate(summary["pairs"])}
    times_s = comparison.times_s[shared]
    series = {"time_s": times_s, "capture_time_s": times_s + summary["lag_s"]}
    arrays = {"times_s": times_s}
    for region, both in comparison.paths.items():
        arrays[f"{places[region]}_paths"] = both[shared].astype(np.float32)
    for (region, method, axis), both in comparison.curves.items():
        arrays[f"{places[region]}_{method}_{axis}"] = both[shared].astype(np.float32)
        for source, column in zip(("video", "marker"), both[shared].T, strict=True):
            series[f"{region}_{method}_{axis}_{source}_sd"] = column
    tables: dict[str, Rows | Columns] = {"agreement": list(agreement_rows(summary)), "series": series}
    return write_study(folder, summary, comparison.warnings, tables, arrays)


def agreement_rows(summary: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """One for each region and method, with the settings that made it."""
    for pair in summary["pairs"]:
        # PostgreSQL does not keep the order of a stored summary's keys.
        for method, result in sorted(pair["methods"].items()):
            yield {
                **{name: pair[name] for name in ("region", "kind", "marker")},
                "method": method,
                **{name: result.get(name) for name in (*SCORES, "compared_s")},
                "lag_s": summary["lag_s"],
                "lag_from": "fit" if summary["options"]["lag_s"] is None else "you",
                **{f"view_{name}": pair["view"][name] for name in ("up", "turn_deg", "tilt_deg", "roll_deg")},
                "view_from": pair["view_from"],
                "bandwidth_s": summary["options"]["bandwidth_s"],
                "rate_hz": summary["rate_hz"],
                "capture": summary["capture"],
                "camit_version": summary.get("version", __version__),
            }


def median_rows(rows: Iterable[Mapping[str, Any]]) -> Rows:
    """The paper's tables 2 and 3, from stored summaries' `agreement_rows`. Each region is one case."""
    groups: dict[tuple[str, str], list[Mapping[str, Any]]] = defaultdict(list)
    for row in rows:
        groups[row["kind"], row["method"]].append(row)
    medians = []
    for kind in KINDS:
        for method in METHODS:
            if cases := groups[kind, method]:
                known = {name: [case[name] for case in cases if case[name] is not None] for name in SCORES}
                bandwidths_s = sorted({case["bandwidth_s"] for case in cases})
                medians.append(
                    {"kind": kind, "method": method, "cases": len(known["r_overall"])}
                    | {f"median_{name}": median(values) if values else None for name, values in known.items()}
                    | {"bandwidth_s": " and ".join(f"{each:g}" for each in bandwidths_s)}
                )
    return medians
