"""Frame in, verdict out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from vision.errors import InputError
from vision.frame import SIDES, Frame
from vision.posture.categories import Category
from vision.posture.cues import Cues
from vision.posture.sight import Floats, Sight, Watcher
from vision.posture.steady import SteadyVerdict
from vision.posture.tally import Tally
from vision.results import Mark, Reading, Report


class Judge(Protocol):
    @property
    def labels(self) -> Sequence[str | None]:
        """None is a hand that has not been taught and shows no plain fault."""

    def chances(self, features: Floats) -> Floats:
        """Shape (hands, labels)."""


@dataclass(frozen=True)
class Method:
    """How the frames of one kind of camera are read."""

    watch: Watcher
    judge: Judge
    proof_s: float
    """The evidence that a verdict needs before it changes."""
    options: dict[str, Any]


class PostureAnalyser:
    def __init__(self, method_for: Callable[[Frame], Method], categories: Sequence[Category]) -> None:
        """The first frame settles the method. A label that has no category is a fault with no cue."""
        self._method_for = method_for
        self._method: Method | None = None
        self._known = {category.label: category for category in categories}
        self._categories: dict[str, Category] = {}
        self._steady: dict[str, SteadyVerdict] = {}
        self._verdicts: dict[str, tuple[str | None, float]] = {}
        self._kind: type | None = None
        self._cues = Cues()
        self._tally = Tally()

    def feed(self, frame: Frame) -> Reading:
        method = self._method or self._begin(frame)
        if type(frame) is not self._kind:
            raise InputError("the recording changes from one kind of camera to another")
        sight = method.watch(frame)
        if sight.measured:
            self._verdicts = self._judge(method.judge, frame.time_s, sight)
        values, marks, postures = dict(sight.values), [], {}
        for side, hand in sight.hands.items():
            label, confidence = self._verdicts.get(side, (None, None))
            state = "untaught" if hand.state == "judged" and label is None else hand.state
            own = {"posture": label, "confidence": label and confidence, "state": state, **hand.measures}
            values |= {f"{side}_{name}": value for name, value in own.items()}
            if label:
                postures[side] = self._categories[label]
            if hand.outline:
                marks.append(Mark(side, label, hand.outline))
        reading = Reading(frame.time_s, values, marks, self._cues.update(frame.time_s, postures), sight.mask)
        self._tally.add(reading)
        return reading

    def finish(self) -> Report:
        untaught = self._method is not None and None in self._method.judge.labels
        return self._tally.report(self._categories, self._method.options if self._method else {}, untaught)

    def _begin(self, frame: Frame) -> Method:
        self._method, self._kind = self._method_for(frame), type(frame)
        labels = self._method.judge.labels
        for label in filter(None, labels):
            self._categories[label] = self._known.get(label, Category(label, label, "fault"))
        silence = labels.index(None) if None in labels else None
        self._steady = {side: SteadyVerdict(self._method.proof_s, silence) for side in SIDES}
        return self._method

    def _judge(self, judge: Judge, time_s: float, sight: Sight) -> dict[str, tuple[str | None, float]]:
        """Each playing hand's steady label, and this frame's chance of it."""
        playing = {side: hand.features for side, hand in sight.hands.items() if hand.features is not None}
        if not playing:
            return {}
        verdicts = {}
        for side, chances in zip(playing, judge.chances(np.array([*playing.values()])), strict=True):
            index = self._steady[side].update(time_s, chances)
            verdicts[side] = (judge.labels[index], round(float(chances[index]), 3))
        return verdicts
