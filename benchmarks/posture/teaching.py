"""Active learning against random choice, on simulated students: `python -m benchmarks.posture.teaching`.

Each student has three takes of mostly good playing, with faults as rare as the paper's children had them.
The true labels answer, five clips at a time. After each batch the model is scored on a later take.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from benchmarks.posture import takes
from benchmarks.scores import DEPTH_SETTLING_S, balanced_accuracy, print_table
from vision.errors import CamitError
from vision.posture import api
from vision.posture.classifier import Classifier
from vision.posture.steady import SteadyVerdict
from vision.posture.teach.examples import Examples
from vision.posture.teach.lesson import teach
from vision.posture.teach.looks import Looks
from vision.posture.teach.questions import Question, choose_questions
from vision.results import Span
from vision.simulate.piano.pianist import Passage

_UNSEEN = 5_000_000
_BATCH, _MOST, _GOAL, _FPS = 5, 150, 0.95, 15
_PASSAGES = ["correct"] * 52 + ["low_wrists"] * 6 + ["flat_hands"] * 2
"""Three seconds each, of either hand: 13% faults. The paper's children had 16%, 26%, 60% and 5%."""

Pool = Sequence[tuple[Looks, list[Span]]]
Chooser = Callable[[Pool, Classifier | None], list[Question]]


class Student:
    def __init__(self, seed: int) -> None:
        postures = np.random.default_rng(seed).permutation(_PASSAGES).reshape(3, -1, 2).tolist()
        played = [[Passage(3, left, right) for left, right in take] for take in postures]
        self.looks = [api.looks(takes.recorded(seed, take, n, _FPS)) for n, take in enumerate(played)]
        self._truth = [takes.labels(take) for take in played]
        self._later = takes.practice(seed)
        self._later_looks = api.looks(takes.recorded(seed, self._later, 9, _FPS), every_s=0)

    def answer(self, question: Question) -> str | None:
        """None for a clip that shows two postures, which a teacher would skip."""
        clip, seconds = question.span, Counter()
        for span in self._truth[question.take]:
            if span.track == clip.track:
                seconds[span.label] += max(min(span.end_s, clip.end_s) - max(span.start_s, clip.start_s), 0)
        [(label, lasted_s)] = seconds.most_common(1)
        return label if lasted_s > 0.8 * (clip.end_s - clip.start_s) else None

    def accuracy(self, model: Classifier) -> float:
        looks, steady = self._later_looks, [SteadyVerdict(), SteadyVerdict()]
        rows = zip(looks.sides, looks.times_s, model.chances(looks.features), strict=True)
        given = np.array([model.labels[steady[side].update(t, chances)] for side, t, chances in rows])
        spans = [replace(s, start_s=s.start_s + DEPTH_SETTLING_S) for s in takes.labels(self._later)]
        index = looks.spanned(spans)
        return balanced_accuracy([spans[i].label for i in index[index >= 0]], given[index >= 0])

    def curve(self, choose: Chooser) -> Iterator[tuple[float, float]]:
        """Balanced accuracy after each batch, and the CPU seconds that learning took."""
        asked, model = [[] for _ in self.looks], None
        for _ in range(_MOST // _BATCH):
            for question in choose(list(zip(self.looks, asked, strict=True)), model):
                asked[question.take].append(replace(question.span, label=self.answer(question)))
            labelled = [[span for span in spans if span.label] for spans in asked]
            examples = [Examples.of(looks, spans) for looks, spans in zip(self.looks, labelled, strict=True)]
            started = time.process_time()
            with suppress(CamitError):
                model = teach(examples, ["correct"], None, []).classifier
            yield self.accuracy(model) if model else 0.0, time.process_time() - started


def at_random(student: Student, seed: int) -> Chooser:
    """The same clips that the queue chooses among, in a random order."""
    clips = choose_questions([(looks, []) for looks in student.looks], None, 10**6)
    order = iter(np.random.default_rng(seed).permutation(len(clips)))
    return lambda pool, model: [clips[next(order)] for _ in range(_BATCH)]


def answers_needed(curve: Iterator[float]) -> int:
    return next((_BATCH * n for n, accuracy in enumerate(curve, 1) if accuracy >= _GOAL), _MOST)


def compare(count: int) -> None:
    rows = []
    for seed in range(_UNSEEN, _UNSEEN + count):
        student = Student(seed)
        queue = student.curve(lambda pool, model: choose_questions(pool, model, _BATCH))
        accuracies, seconds = zip(*(next(queue) for _ in range(30 // _BATCH)), strict=True)
        needed = answers_needed(a for part in (accuracies, (a for a, _ in queue)) for a in part)
        chance = [answers_needed(a for a, _ in student.curve(at_random(student, n))) for n in range(4)]
        rows.append([seed - _UNSEEN, accuracies[-1], needed, float(np.mean(chance)), seconds[-1]])
    rows.append(["mean", *np.mean([row[1:] for row in rows], axis=0)])
    header = ["student", "after 30 answers", "answers to 95%", "at random", "learning, CPU s"]
    print_table("Simulated students: balanced accuracy on a later take", header, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=8)
    compare(parser.parse_args().students)
