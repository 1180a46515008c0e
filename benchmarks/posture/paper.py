"""The paper's three validations, on simulated students: `python -m benchmarks.posture.paper`.

Figures are of single frames, with no smoothing over time, as the paper's are.
"""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.posture import takes
from benchmarks.scores import balanced_accuracy, print_confusion, print_table
from vision.errors import CamitError
from vision.posture import api
from vision.posture.depth.defaults.grow import grow_tree, sample_pixels
from vision.posture.depth.descriptors import DESCRIPTORS
from vision.posture.depth.segment.features import FEATURES
from vision.posture.depth.segment.forest import FOREARM, Forest
from vision.posture.depth.segment.regions import HIGHEST_MM, LOWEST_MM
from vision.posture.depth.segment.relief import Relief
from vision.posture.sight import MEASURED
from vision.posture.teach.learn import OVERSAMPLERS, learn
from vision.simulate.piano.pianist import Passage, perform
from vision.simulate.render import Part

_UNSEEN = 4_000_000
_EXERCISES, _EXERCISE_S, _FPS = 5, 26, 10
_MIXES = np.array([(6011, 162, 1021), (3917, 1336, 47), (2262, 3376, 0), (6111, 286, 27)])
"""The paper's counts of correct, low and flat for its four students."""


def exercise(student: int, number: int) -> list[Passage]:
    mix = _MIXES[student % len(_MIXES)]
    postures = np.random.default_rng([student, number]).choice(
        takes.POSTURES, (_EXERCISE_S // 2, 2), p=mix / mix.sum()
    )
    return [Passage(2, left, right) for left, right in postures.tolist()]


def segmentation(students: int) -> None:
    """Leave one student out, for each kind of feature. The true surface is given to both."""
    shots = [list(perform(_UNSEEN + s, takes.practice(s, 90), fps=1)) for s in range(students)]
    names, rows = np.array(["background", "left", "right"]), []
    for kind, make_offsets in FEATURES.items():
        offsets_mm, rng = make_offsets(), np.random.default_rng(0)
        samples = [[sample_pixels(shot, offsets_mm, rng) for shot in own] for own in shots]
        truth, given = [], []
        for left_out in range(students):
            others = (sample for s, own in enumerate(samples) if s != left_out for sample in own)
            table, votes = (np.concatenate(part) for part in zip(*others, strict=True))
            trees = [grow_tree((table, votes), 0.5, 5000, seed) for seed in range(10)]
            forest = Forest.from_trees(offsets_mm, trees)
            for shot in shots[left_out][::9]:
                relief = Relief.of(shot.frame, shot.view.surface)
                pixels = relief.grid(3, LOWEST_MM, HIGHEST_MM)
                pixels = pixels[shot.parts[pixels[:, 1], pixels[:, 0]] != Part.FOREARM]
                hands = forest.vote(relief, pixels)[:, :FOREARM]
                given += names[np.where(hands.sum(axis=1) > 0.5, hands.argmax(axis=1) + 1, 0)].tolist()
                truth += names[shot.mask[pixels[:, 1], pixels[:, 0]]].tolist()
        print_confusion(f"Pixels, depth-{kind} features, leaving one student out", truth, given)
        f1 = f1_score(truth, given, labels=["left", "right"], average="macro")
        rows.append([f"depth-{kind}", np.mean(np.array(truth) == given), f1])
    print_table("Features", ["features", "accuracy", "F1 of the hands"], rows)


@dataclass(frozen=True)
class Hands:
    """Every example of every student."""

    features: dict[str, np.ndarray]
    labels: np.ndarray
    student: np.ndarray
    exercise: np.ndarray
    second: np.ndarray

    def folds(self, validation: str) -> Iterable[tuple[np.ndarray, np.ndarray]]:
        """Masks of the examples to learn from and to score."""
        for student in np.unique(self.student):
            own = self.student == student
            if validation == "student":
                yield ~own, own
            else:
                groups = self.exercise if validation == "exercise" else self.second % 3
                yield from ((own & (groups != group), own & (groups == group)) for group in np.unique(groups))


def record(students: int) -> Hands:
    features, rows = {name: [] for name in DESCRIPTORS}, []
    for student in range(students):
        for number in range(_EXERCISES):
            passages = exercise(student, number)
            frames = list(takes.recorded(_UNSEEN + student, passages, number, _FPS))
            for name in DESCRIPTORS:
                examples = api.examples(frames, takes.labels(passages), name)
                features[name] += list(examples.looks.features)
            rows += [
                (label, student, number, int(t))
                for label, t in zip(examples.labels, examples.looks.times_s, strict=True)
            ]
    return Hands(
        {name: np.array(table) for name, table in features.items()}, *map(np.array, zip(*rows, strict=True))
    )


def validate(
    hands: Hands, validation: str, descriptor: str, oversampler: str, measures: bool
) -> tuple[list, list]:
    features = hands.features[descriptor].astype(np.float32)
    features[:, -MEASURED:] *= measures
    truth, given = [], []
    for taught, scored in hands.folds(validation):
        truth += hands.labels[scored].tolist()
        try:
            model, _ = learn(features[taught], hands.labels[taught].tolist(), descriptor, oversampler)
            given += model.predict(features[scored]).tolist()
        except CamitError:
            given += ["no answer"] * scored.sum()
    return truth, given


def postures(students: int) -> None:
    hands, rows = record(students), []
    validations = {
        "student": "leave one student out",
        "second": "one-second windows",
        "exercise": "leave one exercise out",
    }
    trials = [(v, d, "smote", m) for v in validations for d in DESCRIPTORS for m in (False, True)]
    trials += [
        ("exercise", "honv", oversampler, True) for oversampler in OVERSAMPLERS if oversampler != "smote"
    ]
    for validation, descriptor, oversampler, measures in trials:
        truth, given = validate(hands, validation, descriptor, oversampler, measures)
        trial = [validations[validation], descriptor + " + measures" * measures, oversampler]
        print_confusion(", ".join(trial), truth, given)
        rows.append([*trial, np.mean(np.array(truth) == given), balanced_accuracy(truth, given)])
    print_table("Postures", ["validation", "features", "oversampler", "accuracy", "balanced"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=4)
    count = parser.parse_args().students
    segmentation(count)
    postures(count)
