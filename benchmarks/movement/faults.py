"""Cuts and covers, edited into real clips.

python -m benchmarks.movement.faults DATA [--seed N] [--trials N]
"""

import argparse
from collections import defaultdict
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.scores import print_table
from vision.frame import ColourFrame
from vision.movement import api

SIZE = (320, 240)
CLIPS = {
    "performance/raga_ensemble.mp4": (187, 109, 32, 40),
    "heads/faceocc2.mp4": (112, 50, 92, 116),
    "conducting/podium.mp4": (70, 18, 36, 42),
    "piano-video/oblique_one_hand.mp4": (170, 50, 110, 130),
    "piano-video/overhead_two_hands.mp4": (110, 125, 100, 60),
}
"""Each with a box round a head or hands, at `SIZE`."""
BEFORE, DURING, AFTER = slice(0, 40), slice(40, 80), slice(80, 120)


def greys(video):
    frames = islice(api.frames(video, threads=1), 820)
    return np.array([cv2.resize(frame.grey(), SIZE, interpolation=cv2.INTER_AREA) for frame in frames])


def measured(pictures, box=None):
    analyser = api.analyser([api.Region("it", {0: box})] if box else [], ["flow" if box else "difference"])
    for index, grey in enumerate(pictures):
        analyser.feed(ColourFrame(index / 25, SIZE, grey=grey.view))
    return analyser.finish()


def during(report, *labels):
    """For each frame, whether it lies in a span with one of these labels."""
    times_s, inside = report.series["time_s"] + 1e-6, np.zeros(report.summary["frames"], bool)
    for span in report.spans:
        inside |= (span.label in labels) & (times_s >= span.start_s) & (times_s < span.end_s)
    return inside


def cover(rng, other, box):
    """A board, or a piece of another clip."""
    x, y, w, h = map(round, box)
    face = (
        cv2.resize(other, (w, h)) if rng.random() < 0.5 else np.full((h, w), rng.integers(30, 220), np.uint8)
    )

    def over(grey, aside=0):
        matrix = np.array([[1, 0, x + round(aside)], [0, 1, y]], float)
        return cv2.warpAffine(face, matrix, SIZE, grey.copy(), borderMode=cv2.BORDER_TRANSPARENT)

    return over


def grown(box, times):
    return api.Box.around(*api.Box(*box).centre, box[2] * times, box[3] * times)


def trial(clip, other, box, rng):
    start = rng.integers(len(clip) - 120)
    own, other = clip[start : start + 120], other[rng.integers(len(other) - 120) :][:120]
    for name, frames in (("cut", 1), ("dissolve", rng.choice([6, 12, 25]))):
        shares = np.interp(range(120), [40 - frames, 40, 79, 79 + frames], [0, 1, 1, 0])
        report = measured(
            [cv2.addWeighted(a, 1 - s, b, s, 0) for a, b, s in zip(own, other, shares, strict=True)], box
        )
        yield f"{name}: the other shot is empty", np.isnan(report.series["it_flow_x"][DURING]).mean()
        yield f"{name}: its own is measured again", 1 - during(report, "other_shot")[115:].mean()

    later = (start + 40 + rng.integers(40, len(clip) - 80)) % (len(clip) - 20)
    report = measured([*own[20:40], *clip[later : later + 20]])
    yield "a jump within the view is a cut", report.summary["faults"]["cuts"] == 1
    w, h = rng.uniform(0.3, 0.85, 2) * SIZE
    over = cover(rng, other[0], (rng.uniform(0, SIZE[0] - w), rng.uniform(0, SIZE[1] - h), w, h))
    report = measured([*own[20:40], *map(over, own[40:60])])
    yield "a large object that appears is no cut", report.summary["faults"]["cuts"] == 0

    for name, times in (("tight", 1), ("loose", 2)):
        over, sliding = cover(rng, other[0], grown(box, 1.6)), rng.choice([1, 8, 20])
        asides = np.interp(range(120), [40 - sliding, 40, 79, 79 + sliding], [-1, 0, 0, 1]) * 2 * box[2]
        covered = [
            over(a, aside) if abs(aside) < 2 * box[2] else a for a, aside in zip(own, asides, strict=True)
        ]
        report = measured(covered, grown(box, times))
        yield f"{name} box: covered flow is empty", np.isnan(report.series["it_flow_x"][DURING]).mean()
        yield f"{name} box: it is measured again", 1 - during(report, "hidden", "other_shot")[100:].mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=2, help="0 and 1 were used in development")
    parser.add_argument("--trials", type=int, default=6, help="from each clip")
    args = parser.parse_args()
    clips, rng = [greys(args.data / name) for name in CLIPS], np.random.default_rng(args.seed)
    scores = defaultdict(lambda: defaultdict(list))
    for number, (name, box) in enumerate(CLIPS.items()):
        for _ in range(args.trials):
            other = clips[(number + rng.integers(1, len(clips))) % len(clips)]
            for score, value in trial(clips[number], other, box, rng):
                scores[score][name].append(value)
        for times in (1, 2):
            report = measured(clips[number], grown(box, times))
            scores["unedited: not called hidden"][name].append(1 - during(report, "hidden").mean())
    rows = [
        [score, *(f"{np.mean(values):.0%}" for values in (*each.values(), [*each.values()]))]
        for score, each in scores.items()
    ]
    print_table("Shares of frames, or of trials", ["", *(Path(name).stem for name in CLIPS), "all"], rows)


if __name__ == "__main__":
    main()
