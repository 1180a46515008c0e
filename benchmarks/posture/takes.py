"""Simulated takes for the benchmarks, by students whom no default model has seen."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from vision.analyser import Analyser
from vision.frame import Frame
from vision.posture import api
from vision.results import Report, Span
from vision.simulate.piano.pianist import Passage, perform
from vision.simulate.piano.postures import SHAPES

POSTURES = tuple(SHAPES)
LESSON = [Passage(16 / 3, posture, posture) for posture in POSTURES]
"""Sixteen seconds of teaching."""


def practice(seed: int, seconds: float = 18) -> list[Passage]:
    """Each hand goes through the postures in an order of its own, changing every three seconds."""
    rng, count = np.random.default_rng(seed), round(seconds / 3)
    left, right = (np.concatenate([rng.permutation(POSTURES) for _ in range(count)]).tolist() for _ in "lr")
    return [Passage(3, left[i], right[i]) for i in range(count)]


def labels(passages: Sequence[Passage]) -> list[Span]:
    times_s = np.cumsum([0, *(passage.seconds for passage in passages)]).tolist()
    return [
        Span(times_s[i], times_s[i + 1], side, label)
        for i, passage in enumerate(passages)
        for side, label in (("left", passage.left), ("right", passage.right))
        if label
    ]


def recorded(student: int, passages: Sequence[Passage], take: int, fps: float = 15) -> Iterator[Frame]:
    """The trimmed frames of one take."""
    return map(api.trimmer(), (shot.frame for shot in perform(student, passages, fps, take=take)))


def analysed(analyser: Analyser, frames: Iterable[Frame]) -> Report:
    for frame in frames:
        analyser.feed(frame)
    return analyser.finish()
