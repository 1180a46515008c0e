"""Each gesture from its first three examples: false alarms, misses and their mean on the rest.

    python -m benchmarks.behaviour.examples DATA [--singly]

The model is trained on the recording up to the last example, and used on what follows, as the command does.
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
from hmmlearn.hmm import GaussianHMM
from sklearn.metrics import roc_curve
from sklearn.mixture import GaussianMixture

from benchmarks.behaviour.takes import Take, parser_for, read_takes
from benchmarks.scores import print_table
from vision.behaviour import api, hmm, method, rare
from vision.behaviour.decode import Lineup
from vision.behaviour.profiles import profile_of
from vision.results import Span

TARGET = 0.08


def taught(lesson: Take, examples: Sequence[Span], rest: Take) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        api.train([api.examples([lesson.table], examples)], Path(folder, "model.npz"))
        analyser = api.analyser(Path(folder, "model.npz"))
    analyser.feed(rest.table)
    return rest.labels(analyser.finish().spans)


def unadapted(examples, normal, features, kernel, stretches) -> Lineup:
    """All as CAMIT has it, but for the taught HMMs, which have met only the examples."""
    profiles = np.array([profile_of(kernel, own) for own in examples])
    rivals = [rare._rival(kind, examples, profiles, features.values, kernel) for kind in normal]
    models = [*(hmm.fit(features.values, own) for own in examples), *filter(None, rivals)]
    return Lineup(models, features, [np.median(np.diff(own)) for own in examples])


def alone(lesson: Take, examples: Sequence[Span], rest: Take) -> np.ndarray:
    """Each row's score from hmmlearn's HMM of three examples: how likely a window is, beside a background."""
    mean, spread = lesson.table.values.mean(axis=0), lesson.table.values.std(axis=0)
    parts = [(lesson.table.values[lesson.labels([span]) != ""] - mean) / spread for span in examples]
    model = GaussianHMM(5, random_state=0).fit(np.concatenate(parts), [len(part) for part in parts])
    model.startprob_ = np.full(5, 0.2)
    values, width = (rest.table.values - mean) / spread, int(np.mean([len(part) for part in parts]))
    starts = np.arange(0, len(values) - width, width // 4)
    background = GaussianMixture(8, covariance_type="diag", random_state=0)
    usual = background.fit((lesson.table.values - mean) / spread).score_samples(values)
    scores = [model.score(values[n : n + width]) - usual[n : n + width].sum() for n in starts]
    return np.interp(np.arange(len(values)), starts + width / 2, scores)


def errors(truth: np.ndarray, given: np.ndarray) -> tuple[float, float]:
    """False alarms and misses. Scores get the threshold that suits the truth best, which flatters them."""
    if given.dtype == bool:
        return given[~truth].mean(), 1 - given[truth].mean()
    alarms, hits, _ = roc_curve(truth, given)
    best = np.argmax(hits - alarms)
    return alarms[best], 1 - hits[best]


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--singly", action="store_true", help="also teach each gesture with no other")
    args = parser.parse_args()
    _, take = read_takes(args.data)
    labels = sorted({span.label for span in take.truth})
    examples = {label: [span for span in take.truth if span.label == label][:3] for label in labels}
    every = [span for own in examples.values() for span in own]
    split = np.mean(take.table.times_s <= max(span.end_s for span in every))
    lesson, rest = take.part(0, split), take.part(split, 1)
    together = taught(lesson, every, rest)
    answers = {"CAMIT, all taught together": [together == label for label in labels]}
    if args.singly:
        answers["CAMIT, each taught singly"] = [taught(lesson, examples[n], rest) == n for n in labels]
    ours = len(answers)
    with patch.object(method, "with_taught", unadapted):
        plain = taught(lesson, every, rest)
    answers["HMMs of three alone, in CAMIT's decoder"] = [plain == label for label in labels]
    answers["HMM of three alone, best threshold"] = [alone(lesson, examples[n], rest) for n in labels]
    truth, late = rest.labels(rest.truth), rest.table.times_s >= take.part(2 / 3, 1).table.times_s[0]
    for title, rows in (("The held-out last third", late), ("All after the examples", slice(None))):
        table = []
        for name, given in answers.items():
            each = np.array(
                [errors(truth[rows] == n, own[rows]) for n, own in zip(labels, given, strict=True)]
            )
            table.append([name, *each.mean(axis=0), each.mean(), each.mean(axis=1).max()])
        print_table(title, ["", "false alarms", "misses", "half total error", "worst gesture"], table)
    totals = [row[3] for row in table]
    return int(max(totals[:ours]) > min(TARGET, *totals[ours:]))


if __name__ == "__main__":
    sys.exit(main())
