"""Real takes with the built-in templates: `python -m benchmarks.conducting.real DATA`.

The design was tuned on the takes with even numbers. Those with odd numbers were held out.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.conducting import baseline
from benchmarks.conducting.scores import analyse, beat_f, beats_s, followed, percent, rows, tempo_right
from benchmarks.scores import print_table
from vision.conducting import api
from vision.frame import TableFrame
from vision.io.labels import COLUMNS
from vision.io.tables.cells import parse_table

_LIVE_S = 25


def taps_s(path: Path) -> np.ndarray:
    if not (labels := path.with_suffix(".labels.csv")).exists():
        return np.empty(0)
    table = parse_table(labels.read_bytes(), COLUMNS)
    return np.array([table.number(row, "start_s") for row in table.rows])


def bars_to_the_metre(table: TableFrame, metre: str, start_s: float, tempo_bpm: float) -> float:
    readings = followed(row for row in rows(table) if row.time_s < start_s + _LIVE_S)
    shown_s = min((each.time_s for each in readings if each.values["metre"] == metre), default=np.inf)
    return (shown_s - start_s) * tempo_bpm / 60 / int(metre[0])


def main(folder: Path, halves: list[str]) -> None:
    scores: dict[tuple[str, str], dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for take in csv.DictReader((folder / "takes.csv").read_text().splitlines()):
        path = folder / take["file"]
        if (half := "held out" if int(path.stem[-2:]) % 2 else "tuned on") not in halves:
            continue
        [table], taps = api.table(path), taps_s(path)
        tempo_bpm = 60 / np.diff(taps).mean() if len(taps) else float(take["tempo_bpm"] or "nan")
        thin = len(table.times_s) / table.time_s * 60 / tempo_bpm < 2
        ours, theirs = analyse(table), baseline.analyse(table, take["set"] in ("kinect", "mocap"))
        found: dict[str, float] = {}
        for name, report in (("", ours), ("paper ", theirs)):
            found |= {f"{name}metre": report.summary["metre"] == take["metre"]} if take["metre"] else {}
            found |= {f"{name}tempo": tempo_right(report, tempo_bpm)} if take["tempo_bpm"] else {}
            found |= {f"{name}taps' tempo": tempo_right(report, tempo_bpm)} if len(taps) else {}
            found |= {f"{name}beat F": beat_f(beats_s(report.spans), taps)} if len(taps) else {}
        if take["metre"] and not thin and ours.summary["bars"]:
            start_s = taps[0] if len(taps) else next(s.start_s for s in ours.spans if s.label == "1")
            bars = bars_to_the_metre(table, take["metre"], start_s, ours.summary["tempo_bpm"])
            found |= {"live in 2 bars": bars <= 2, "in 3": bars <= 3}
        if not (found.get("metre", True) and found.get("tempo", True)):
            given = f"{ours.summary['metre']} at {ours.summary['tempo_bpm']}"
            print(f"{path.name}: {take['metre']} at {tempo_bpm:.1f} was read as {given}")
        for group in ("all", take["set"] + ", under 2 samples a beat" * bool(thin)):
            for name, value in (found | {"takes": 1}).items():
                scores[half, group][name].append(value)
    names = [
        "metre",
        "tempo",
        "taps' tempo",
        "beat F",
        "live in 2 bars",
        "in 3",
        "paper metre",
        "paper tempo",
        "paper beat F",
    ]
    table_rows = [
        [*key, len(each["takes"]), *(percent(each[n]) for n in names)] for key, each in sorted(scores.items())
    ]
    print_table("Real takes", ["half", "set", "takes", *names], table_rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true", help="leave the held-out takes unseen")
    args = parser.parse_args()
    main(args.data / "conducting", ["tuned on"] + ["held out"] * (not args.tuning))
