"""How right the posture analysis is: `python -m benchmarks.posture.accuracy [DATA_FOLDER]`."""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from benchmarks.posture import takes
from benchmarks.scores import (
    DEPTH_SETTLING_S,
    answers,
    balanced_accuracy,
    mask_f1,
    print_confusion,
    print_table,
)
from vision.frame import SIDES, DepthFrame
from vision.io.formats import open_source
from vision.posture import api
from vision.results import Reading
from vision.simulate.piano.pianist import perform
from vision.simulate.piano.scene import Shot
from vision.simulate.piano.stills import still
from vision.simulate.render import Part

_UNSEEN = 2_000_000


def alone(frame: DepthFrame) -> Reading:
    """What is made of a frame with no past."""
    return api.analyser(masks=True).feed(api.trimmer()(frame))


def students(count: int) -> None:
    rows, pooled = [], defaultdict(list)
    for student in range(_UNSEEN, _UNSEEN + count):
        passages = takes.practice(student)
        frames = list(takes.recorded(student, passages, take=1))
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder) / "model.npz"
            api.train(
                [api.examples(takes.recorded(student, takes.LESSON, 0), takes.labels(takes.LESSON))], model
            )
            reports = [takes.analysed(api.analyser(chosen), frames) for chosen in (None, model)]
        scored = [answers(report, takes.labels(passages), DEPTH_SETTLING_S) for report in reports]
        shots = perform(student, passages, fps=0.5, take=2)
        f1 = np.nanmean([_f1s(shot, alone(shot.frame)) for shot in shots])
        rows.append([student - _UNSEEN, f1, *(balanced_accuracy(*pair) for pair in scored)])
        for name, column in zip(("truth", "untaught", "taught"), (*scored[0], scored[1][1]), strict=True):
            pooled[name] += column
    figures = np.array(rows)[:, 1:]
    rows += [["mean", *figures.mean(axis=0)], ["worst", *figures.min(axis=0)]]
    header = ["student", "mask F1", "untaught", "after 16 s"]
    print_table(
        "Simulated students: mask F1 of single frames, and balanced accuracy of a later take", header, rows
    )
    for name in ("untaught", "taught"):
        print_confusion(f"All students, {name}", pooled["truth"], pooled[name])


def stills(count: int) -> None:
    f1s, errors = defaultdict(list), defaultdict(list)
    for seed in range(_UNSEEN, _UNSEEN + count):
        shot = still(seed)
        reading = alone(shot.frame)
        if not shot.hands:
            f1s["no hands (share left empty)"].append(not reading.marks)
            continue
        hands = sorted(shot.hands, key=lambda hand: hand.knuckles[0])
        kind = "one hand" if len(hands) == 1 else "two hands" if hands[0].side == "left" else "crossed hands"
        f1s[kind] += [f1 for f1 in _f1s(shot, reading) if not np.isnan(f1)]
        for hand in hands:
            if reading.values[f"{hand.side}_state"] == "judged":
                errors["wrist height"].append(reading.values[f"{hand.side}_wrist_height_mm"] - hand.wrist[2])
                errors["arch height"].append(reading.values[f"{hand.side}_arch_height_mm"] - hand.knuckles[2])
    rows = [[kind, len(values), np.mean(values), np.median(values)] for kind, values in sorted(f1s.items())]
    title = "Simulated hard cases (tables, clutter, hidden and half-pictured hands): mask F1"
    print_table(title, ["scene", "n", "mean", "median"], rows)
    rows = [[name, *np.percentile(np.abs(values), [50, 90])] for name, values in errors.items()]
    print_table("Their measures: absolute error in mm", ["measure", "median", "p90"], rows)


def _f1s(shot: Shot, reading: Reading) -> list[float]:
    scored = (shot.frame.depth > 0) & (shot.parts != Part.FOREARM)
    return [mask_f1(reading.mask, shot.mask, scored, label) for label in (1, 2)]


def real(folder: Path) -> None:
    [frame] = open_source(folder / "piano_one_frame")
    places = {mark.track: np.mean(mark.points, axis=0)[0] for mark in alone(frame).marks}
    # The arms come in from the top of this picture, so the right hand is on its left.
    rows = [
        [
            "piano_one_frame: both hands, on the right sides",
            len(places) == 2 and places["right"] < places["left"],
        ]
    ]
    frames = list(open_source(folder / "hand_on_table"))
    truths = [cv2.imread(str(path), 0) for path in sorted((folder / "hand_on_table" / "masks").glob("*.png"))]
    trim, analyser = api.trimmer(), api.analyser(masks=True)
    for how, read in (("as a take", lambda frame: analyser.feed(trim(frame))), ("each frame alone", alone)):
        masks = [read(frame).mask for frame in frames]
        for name, labels in (("either side", [1, 2]), ("the right side", [2])):
            found = [np.isin(mask, labels) for mask in masks]
            hits = sum(
                (f & (t > 0)).sum() > max(0.5 * f.sum(), 1000) for f, t in zip(found, truths, strict=True)
            )
            rows.append([f"hand_on_table, {how}: the hand, on {name}", f"{hits} of {len(frames)}"])
    office = [alone(frame) for frame in open_source(folder / "office_no_hands.bag")]
    seen = sum(any(reading.values[f"{side}_state"] != "unseen" for side in SIDES) for reading in office)
    rows.append(["office_no_hands: frames with a hand", f"{seen} of {len(office)}"])
    print_table("Real frames", ["check", "result"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="a folder with the real recordings in depth/")
    parser.add_argument("--students", type=int, default=20)
    parser.add_argument("--stills", type=int, default=600)
    arguments = parser.parse_args()
    if arguments.data:
        real(arguments.data / "depth")
    stills(arguments.stills)
    students(arguments.students)
