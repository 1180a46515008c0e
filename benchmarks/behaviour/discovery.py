"""Discovery with no labels and no count given, and how it stands up to changes of the input.

python -m benchmarks.behaviour.discovery DATA [--changed]
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.behaviour.takes import TUNED_ON, Take, parser_for, read_takes
from benchmarks.scores import print_table

MOCAP_TARGET, GESTURE_TARGET = 0.80, 0.70


def stretched(take: Take, factor: float) -> Take:
    truth = [replace(span, start_s=span.start_s * factor, end_s=span.end_s * factor) for span in take.truth]
    return replace(take.changed(times_s=take.table.times_s * factor), truth=truth)


def changes(take: Take) -> dict[str, Take]:
    rng, names, times_s, values = np.random.default_rng(0), *vars(take.table).values()
    some, kept = rng.random(len(times_s)) < 0.5, [n for n in range(len(names)) if n % 4 != 2]
    noise = rng.normal(size=values.shape) * values.std(axis=0)
    return {
        "first 70%": take.part(0, 0.7),
        "last 70%": take.part(0.3, 1),
        "a quarter quicker": stretched(take, 0.8),
        "a third slower": stretched(take, 4 / 3),
        "every third row": take.changed(times_s=times_s[::3], values=values[::3]),
        "half the rows, at random": take.changed(times_s=times_s[some], values=values[some]),
        "noise of a fifth of each column's spread": take.changed(values=values + noise / 5),
        "every fourth column dropped": take.changed(
            names=tuple(names[n] for n in kept), values=values[:, kept]
        ),
        "columns rescaled by up to 1000": take.changed(
            values=values * 1000 ** rng.uniform(-1, 1, len(names))
        ),
    }


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument(
        "--changed", action="store_true", help="also crop, stretch, thin and disturb each take"
    )
    args = parser.parse_args()
    mocap, gestures = read_takes(args.data)
    takes = [*mocap, gestures, replace(gestures.part(2 / 3, 1), name="gestures, last third alone")]
    rows, scores = [], []
    for take in takes:
        given = take.discovered()
        scores.append(take.ari(given))
        use = "tuned on" if take.name in TUNED_ON else "both" if take is gestures else "held out"
        counts = [len(set(each) - {""}) for each in (take.labels(take.truth), given)]
        rows.append([take.name, use, *counts, scores[-1]])
    mean = float(np.mean(scores[: len(mocap)]))
    print_table(
        "Discovery", ["take", "", "true kinds", "found", "ARI"], [*rows, ["mocap mean", "", "", "", mean]]
    )
    if args.changed:
        changed = [
            {name: each.ari(each.discovered()) for name, each in changes(take).items()}
            | {f"seed {seed}": take.ari(take.discovered(seed)) for seed in (1, 2)}
            for take in [*mocap, gestures]
        ]
        table = {name: [each[name] for each in changed] for name in changed[0]}
        rows = [[name, float(np.mean(own[:-1])), min(own[:-1]), own[-1]] for name, own in table.items()]
        print_table("ARI after a change", ["change", "mocap mean", "mocap worst", "gestures"], rows)
    return int(mean < MOCAP_TARGET or min(scores[len(mocap) :]) < GESTURE_TARGET)


if __name__ == "__main__":
    sys.exit(main())
