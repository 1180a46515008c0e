"""Frame in, verdict out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vision.frame import Frame
from vision.posture.categories import Category
from vision.posture.classifier import Classifier
from vision.posture.cues import Cues
from vision.posture.sight import SIDES, Sight, Watcher
from vision.posture.steady import SteadyVerdict
from vision.posture.tally import Tally
from vision.results import Mark, Reading, Report


class PostureAnalyser:
    def __init__(
        self, watch: Watcher, classifier: Classifier, categories: Sequence[Category], options: dict[str, Any]
    ) -> None:
        """A label of the model that has no category is a fault with no cue."""
        known = {category.label: category for category in categories}
        self._categories = {
            label: known.get(label, Category(label, label, "fault")) for label in classifier.labels
        }
        self._watch, self._classifier, self._options = watch, classifier, options
        self._steady = {side: SteadyVerdict() for side in SIDES}
        self._cues = Cues()
        self._tally = Tally()

    def feed(self, frame: Frame) -> Reading:
        sight = self._watch(frame)
        verdicts = self._judge(frame.time_s, sight)
        values, marks = dict(sight.values), []
        for side, hand in sight.hands.items():
            label, confidence = verdicts.get(side, (None, None))
            own = {"posture": label, "confidence": confidence, "state": hand.state, **hand.measures}
            values |= {f"{side}_{name}": value for name, value in own.items()}
            if hand.outline:
                marks.append(Mark(side, label, hand.outline))
        cue = self._cues.update(
            frame.time_s, {side: self._categories[label] for side, (label, _) in verdicts.items()}
        )
        reading = Reading(frame.time_s, values, marks, cue, sight.mask)
        self._tally.add(reading)
        return reading

    def finish(self) -> Report:
        return self._tally.report(self._categories, self._options)

    def _judge(self, time_s: float, sight: Sight) -> dict[str, tuple[str, float]]:
        """Each playing hand's steady label, and this frame's chance of it."""
        playing = {side: hand.features for side, hand in sight.hands.items() if hand.features is not None}
        if not playing:
            return {}
        verdicts = {}
        for side, chances in zip(
            playing, self._classifier.chances(np.array([*playing.values()])), strict=True
        ):
            index = self._steady[side].update(time_s, chances)
            verdicts[side] = (self._classifier.labels[index], round(float(chances[index]), 3))
        return verdicts
