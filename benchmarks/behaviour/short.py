"""Short and aimless recordings, in which every few seconds could pass for a behaviour of their own.

python -m benchmarks.behaviour.short DATA [--seed N]
"""

from collections import Counter
from itertools import product

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.behaviour.takes import Take, parser_for, read_takes
from benchmarks.posture import takes as posture_takes
from benchmarks.scores import print_table
from vision.behaviour.api import discover, series_of
from vision.frame import TableFrame
from vision.io.formats import open_source
from vision.posture import api as posture
from vision.simulate.behaviour import AIMLESS, aimless, script, series
from vision.simulate.piano.pianist import Passage

VIDEOS = (
    "piano-video/overhead_two_hands.mp4",
    "piano-video/oblique_one_hand.mp4",
    "performance/raga_ensemble.mp4",
    "heads/faceocc2.mp4",
)
HAND_MEASURES = [
    f"{side}_{measure}"
    for side in ("left", "right")
    for measure in ("wrist_height_mm", "arch_height_mm", "wrist_angle_deg")
]
PLAYED = [
    Passage(3, "correct", "correct"),
    Passage(4, "low_wrists", "low_wrists"),
    Passage(3, "correct", "correct"),
]


def played(student, take):
    frames = posture_takes.recorded(student, PLAYED, take, fps=10)
    found = posture_takes.analysed(posture.analyser(), frames).series
    values = np.array([found[name] for name in HAND_MEASURES], float).T
    table = TableFrame(tuple(HAND_MEASURES), np.array(found["time_s"]), values)
    return Take("", table, posture_takes.labels(PLAYED)[::2])


def together(takes):
    found = discover([take.table for take in takes])
    truth = np.concatenate([take.labels(take.truth) for take in takes])
    given = np.concatenate([take.labels(spans) for take, spans in zip(takes, found.spans, strict=True)])
    return [2, len(found.behaviours), adjusted_rand_score(truth, given)]


def counts(tables):
    found = Counter(len(discover([table]).behaviours) for table in tables)
    return ", ".join(f"{count} in {times}" for count, times in sorted(found.items()))


def excerpts(takes, seconds, count):
    """The mean ARI of parts that are spread over each take."""
    parts = [
        take.part(start, start + share)
        for take in takes
        for share in [seconds / take.table.time_s]
        for start in np.linspace(0, 1 - share, count)
    ]
    return ["", "", float(np.mean([part.ari(part.discovered()) for part in parts]))]


def rows(data, seed):
    mocap, gestures = read_takes(data)
    yield "Real: 20 s of motion capture", *excerpts(mocap, 20, 3)
    for seconds in (60, 180):
        yield f"Real: {seconds} s of gestures", *excerpts([gestures], seconds, 10)
    for name in VIDEOS:
        table = series_of(open_source(data / name))
        yield f"Real: {name}, {table.time_s:.0f} s", "no labels", len(discover([table]).behaviours), ""
    rhythms = product((15, 60, 400), (1, 6))
    yield "One rhythm, 15 to 400 s", 1, counts(series([("a", s)], n, seed=seed)[0] for s, n in rhythms), ""
    once = [series(script("abcd", 1, seconds, seed), seed=seed)[0] for seconds in (4, 5, 6, 8)]
    yield "Four rhythms, once each for 4 to 8 s", 4, counts(once), ""
    for manner in AIMLESS:
        cases = enumerate(product((12, 20, 30, 45, 90), (1, 6)), 100 * seed)
        yield (
            f"{manner.capitalize()}, 12 to 90 s",
            1,
            counts(aimless(manner, *case, n) for n, case in cases),
            "",
        )
    students = range(9000 + 6 * seed, 9006 + 6 * seed)
    for student in students[:2]:
        yield "Six 10 s takes of one pianist", *together([played(student, take) for take in range(6)])
    yield "Six takes, each by another pianist", *together([played(student, 0) for student in students])


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the simulated rows")
    args = parser.parse_args()
    title = "Short recordings, simulated unless marked"
    print_table(title, ["input", "true kinds", "found", "ARI"], rows(args.data, args.seed))


if __name__ == "__main__":
    main()
