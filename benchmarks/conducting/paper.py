"""The paper's protocol and more, on simulated conductors: `python -m benchmarks.conducting.paper`."""

import argparse
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from benchmarks.conducting import baseline
from benchmarks.conducting.scores import (
    analyse,
    bars_right,
    beat_errors_s,
    beat_f,
    beats_s,
    percent,
    tempo_right,
)
from benchmarks.scores import print_table
from vision.frame import TableFrame
from vision.results import Report
from vision.simulate.conducting.paths import (
    DISTRACTORS,
    STROKES,
    Passage,
    Performance,
    Style,
    distract,
    perform,
)

TEMPI = (60, 90, 120, 150, 200)
VIEWS = {"front": (0, 0), "45 up": (0, 45), "45 down": (0, -45), "45 left": (-45, 0), "90 left": (-90, 0)}
VIEWS |= {"45 right": (45, 0), "90 right": (90, 0)}
METHODS: dict[str, Callable[[TableFrame], Report]] = {
    "CAMIT": analyse,
    "paper": baseline.analyse,
    "paper, nearest": partial(baseline.analyse, nearest=True),
}
PIECES = {
    "changes of metre": [
        Passage(4, "4/4", 96),
        Passage(4, "3/4", 96),
        Passage(1, "2/4", 96),
        Passage(4, "4/4", 96),
    ],
    "sudden tempi": [Passage(5, "3/4", 70), Passage(6, "3/4", 140), Passage(5, "3/4", 100)],
    "accelerando, ritardando": [Passage(8, "2/4", 70, 150), Passage(6, "4/4", 150, 60)],
    "fermatas": [Passage(3, "4/4", 90, fermata_s=3), Passage(3, "4/4", 90, 70, 2), Passage(4, "4/4", 90)],
    "6/8": [Passage(8, "6/8", 132)],
}


def protocol(seed: int) -> None:
    """Three metres, five tempi, seven views, five times over: every take has a conductor of its own."""
    right: dict[tuple[str, str], list[bool]] = defaultdict(list)
    errors_bpm: dict[str, list[float]] = defaultdict(list)
    errors_s: list[float] = []
    for number, (metre, tempo, view, _) in enumerate(product(baseline.METRES, TEMPI, VIEWS, range(5))):
        take = perform(seed + number, [Passage(10, metre, tempo)]).seen_from(*VIEWS[view])
        for name, method in METHODS.items():
            report = method(take.table())
            for group in ("all", f"{tempo} BPM", metre, view, Style.of(seed + number).stroke):
                right[group, name] += bars_right(report, take.bars)
            errors_bpm[name].append(abs((report.summary["tempo_bpm"] or 0) - tempo))
            errors_s += beat_errors_s(beats_s(report.spans), beats_s(take.beats)).tolist() * (name == "CAMIT")
    groups = ["all", *(f"{tempo} BPM" for tempo in TEMPI), *baseline.METRES, *VIEWS, *STROKES]
    table = [[group, *(percent(right[group, name]) for name in METHODS)] for group in groups]
    table.append(["mean tempo error, BPM", *(float(np.mean(errors_bpm[name])) for name in METHODS)])
    table.append(["median tempo error, BPM", *(float(np.median(errors_bpm[name])) for name in METHODS)])
    print_table(f"Bars named rightly, of {len(right['all', 'CAMIT'])}", ["", *METHODS], table)
    print(f"  A beat is timed to {1000 * np.median(np.abs(errors_s)):.0f} ms (median), at 33 ms a frame")


def distractors(seed: int) -> None:
    rejected: dict[str, list[list[bool]]] = defaultdict(list)
    for number, (kind, view, duration_s) in enumerate(product(DISTRACTORS, VIEWS, (3, 4, 6, 8, 12, 20, 30))):
        table = distract(seed + number, kind, duration_s).seen_from(*VIEWS[view]).table()
        for group in ("all", kind):
            rejected[group].append(
                [method(table).summary["tempo_bpm"] is None for method in METHODS.values()]
            )
    table_rows = [[kind, *map(percent, np.transpose(each))] for kind, each in rejected.items()]
    print_table(f"Distractors rejected, of {len(rejected['all'])}", ["", *METHODS], table_rows)


def beyond(seed: int, takes: int = 15) -> None:
    def steady(n: int, style: Style | None = None, bars: int = 10, **options: float) -> Performance:
        return perform(n, [Passage(bars, baseline.METRES[n % 3], TEMPI[n % 5])], style, **options)

    def gaps(n: int) -> Performance:
        take = steady(n, bars=16)
        return take.only(take.times_s % 5 < 4.5)

    def sparse(n: int) -> Performance:
        take = steady(n, bars=40)
        return take.only(np.random.default_rng(n).random(len(take.times_s)) < 4 / 30)

    def flat(n: int, yaw_deg: float) -> Performance:
        take = steady(n).seen_from(yaw_deg)
        return replace(take, palms_m=take.palms_m * [1, 1, 0])

    cases: dict[str, Callable[[int], Performance]] = {
        name: partial(perform, passages=p) for name, p in PIECES.items()
    }
    cases |= {
        "left-handed": lambda n: steady(n, replace(Style.of(n), left_handed=True)),
        "10 cm tall": lambda n: steady(n, replace(Style.of(n), height_m=0.1, noise_m=0.002)),
        "two bars": partial(steady, bars=2),
        "a minute idle first": partial(steady, idle_s=60),
        "15 frames a second": partial(steady, fps=15),
        "0.5 s lost in every 5": gaps,
        "4 irregular samples a second": sparse,
        "no depth, from 45": partial(flat, yaw_deg=45),
        "no depth, from 90": partial(flat, yaw_deg=90),
    }
    table = []
    for name, make in cases.items():
        made = {n: make(n) for n in range(seed, seed + takes)}
        reports = {n: analyse(take.table()) for n, take in made.items()}
        bars = [each for n, take in made.items() for each in bars_right(reports[n], take.bars)]
        beats = np.mean([beat_f(beats_s(reports[n].spans), beats_s(take.beats)) for n, take in made.items()])
        tempi = [tempo_right(reports[n], TEMPI[n % 5]) for n in made if name not in PIECES]
        table.append([name, percent(bars), float(beats), percent(tempi)])
    print_table(
        f"Whole pieces and hard cases, {takes} conductors each", ["", "bars", "beat F", "tempo"], table
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=800_000, help="the default was not used in tuning")
    first = parser.parse_args().seed
    protocol(first)
    distractors(first)
    beyond(first)
