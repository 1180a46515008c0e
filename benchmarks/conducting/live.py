"""Following live, and speed, on simulated conductors: `python -m benchmarks.conducting.live`."""

import argparse
import tempfile
import time
from collections import defaultdict
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np

from benchmarks.conducting.paper import TEMPI
from benchmarks.conducting.scores import WITHIN_S, analyse, beat_errors_s, beats_s, followed, percent, shown_s
from benchmarks.scores import print_table
from camit_site.cli import main as camit
from vision.conducting import api
from vision.io.tables.cells import write_table
from vision.simulate.conducting.paths import DISTRACTORS, Passage, Style, distract, perform


def live(seed: int, takes: int, fps: int) -> None:
    """Beats are scored from the third bar on, when the manner of stroke is known."""
    scores: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    frames, started_s = 0, time.process_time()
    for number in range(seed, seed + takes):
        metre, tempo = api.METRES[number % 4], TEMPI[number % 5]
        take, count = perform(number, [Passage(5, metre, tempo)], fps=fps), int(metre[0])
        readings, true_s = followed(take.frames()), beats_s(take.beats)
        frames += len(readings)
        shown = shown_s(readings)
        shown = shown[shown >= true_s[2 * count] - WITHIN_S]
        late_s = beat_errors_s(shown, true_s[2 * count :])
        then = np.searchsorted(take.times_s, true_s + WITHIN_S, side="right") - 1
        numbers = [
            readings[row].values["beat"] == int(b.label) for row, b in zip(then, take.beats, strict=True)
        ]
        known_s = min((each.time_s for each in readings if each.values["metre"] == metre), default=np.inf)
        for group in ("all", Style.of(number).stroke, metre):
            scores[group]["beat within 150 ms"].append(len(late_s) / (3 * count))
            scores[group]["shown beats that are true"].append(len(late_s) / max(len(shown), 1))
            scores[group]["right number"] += numbers[2 * count :]
            scores[group]["metre within two bars"].append(known_s <= true_s[2 * count])
            scores[group]["late"] += late_s.tolist()
    names = [name for name in scores["all"] if name != "late"]
    table = [
        [key, *(percent(e[n]) for n in names), round(1000 * np.median(e["late"]))]
        for key, e in sorted(scores.items())
    ]
    print_table(f"Live, {takes} conductors at {fps} frames a second", ["", *names, "median delay, ms"], table)
    print(f"  {1000 * (time.process_time() - started_s) / frames:.2f} ms of CPU a frame, for both hands")


def false_alarms(seed: int) -> None:
    states = [
        each.values["state"]
        for number in range(4 * len(DISTRACTORS))
        for each in followed(distract(seed + number, DISTRACTORS[number % len(DISTRACTORS)], 15).frames())
    ]
    print(f"  Distractors show as conducting in {percent(each == 'conducting' for each in states)} of frames")


def hour() -> None:
    def timed(run, *arguments) -> float:
        started_s = time.process_time()
        with redirect_stdout(StringIO()):
            run(*arguments)
        return time.process_time() - started_s

    steady = perform(1, [Passage(1800, "4/4", 120)], Style())
    paths = {
        "4/4 at 120": steady,
        "2/4 at 200": perform(1, [Passage(6000, "2/4", 200)], Style()),
        "4 samples a second": steady.only(np.random.default_rng(0).random(len(steady.times_s)) < 4 / 30),
        "talking with the hands": distract(1, "talk", 3600),
    }
    table = []
    with tempfile.TemporaryDirectory() as folder:
        for name, take in paths.items():
            path, rows = Path(folder, "hour.csv"), take.table()
            write_table(path, ["time_s", *rows.names], np.column_stack([rows.times_s, rows.values]).tolist())
            table.append(
                [
                    name,
                    timed(analyse, rows),
                    timed(camit, ["analyse", "conducting", str(path), "--out", folder]),
                ]
            )
    print_table(
        "An hour's path at 30 frames a second, CPU seconds",
        ["", "analysis", "with reading and writing"],
        table,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=700_000, help="the default was not used in tuning")
    parser.add_argument("--takes", type=int, default=40)
    args = parser.parse_args()
    api.warm_up()
    for fps in (30, 15):
        live(args.seed, args.takes, fps)
    false_alarms(args.seed)
    hour()
