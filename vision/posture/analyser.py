"""Frame in, verdict out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vision.frame import Frame
from vision.posture.activity import Activity
from vision.posture.categories import Category
from vision.posture.classifier import Classifier
from vision.posture.cues import Cues
from vision.posture.hands import SIDES, Eyes, HandFinder, SeenHand, hand_mask
from vision.posture.setup_check import check_setup
from vision.posture.steady import SteadyVerdict
from vision.posture.tally import Tally
from vision.results import Mark, Reading, Report, Value

_SHOWN = ("wrist_height_mm", "arch_height_mm", "wrist_angle_deg")


class PostureAnalyser:
    def __init__(
        self,
        eyes: Eyes,
        classifier: Classifier,
        categories: Sequence[Category],
        options: dict[str, Any],
        masks: bool = False,
    ) -> None:
        """A label of the model that has no category is a fault with no cue."""
        known = {category.label: category for category in categories}
        self._categories = {
            label: known.get(label, Category(label, label, "fault")) for label in classifier.labels
        }
        self._classifier, self._options, self._masks = classifier, options, masks
        self._find_hands = HandFinder(eyes)
        self._activity = {side: Activity() for side in SIDES}
        self._steady = {side: SteadyVerdict() for side in SIDES}
        self._cues = Cues()
        self._tally = Tally()

    def feed(self, frame: Frame) -> Reading:
        values = check_setup(frame.surface)
        hands = self._find_hands(frame) if values["setup"] == "ok" else {}
        playing = [s for s in SIDES if self._activity[s].update(frame.time_s, hands.get(s)) == "judged"]
        verdicts = self._judge(frame.time_s, [hands[side] for side in playing])
        marks = []
        for side in SIDES:
            label, confidence = verdicts.get(side, (None, None))
            values |= self._hand_values(side, label, confidence)
            if hand := hands.get(side):
                marks.append(Mark(side, label, hand.regions.outline(hand.crop.owner)))
        postures = {side: self._categories[label] for side, (label, _) in verdicts.items()}
        cue = self._cues.update(frame.time_s, postures)
        reading = Reading(frame.time_s, values, marks, cue, hand_mask(frame, hands) if self._masks else None)
        self._tally.add(reading)
        return reading

    def finish(self) -> Report:
        return self._tally.report(self._categories, self._options)

    def _judge(self, time_s: float, hands: list[SeenHand]) -> dict[str, tuple[str, float]]:
        """Each hand's steady label, and this frame's chance of it."""
        if not hands:
            return {}
        features = np.array([hand.features(self._classifier.descriptor) for hand in hands])
        verdicts = {}
        for hand, chances in zip(hands, self._classifier.chances(features), strict=True):
            index = self._steady[hand.side].update(time_s, chances)
            verdicts[hand.side] = (self._classifier.labels[index], round(float(chances[index]), 3))
        return verdicts

    def _hand_values(self, side: str, label: str | None, confidence: float | None) -> dict[str, Value]:
        activity = self._activity[side]
        values: dict[str, Value] = {"posture": label, "confidence": confidence, "state": activity.state}
        measures = activity.measures
        for name in _SHOWN:
            values[name] = None if activity.state == "unseen" else round(getattr(measures, name), 1)
        return {f"{side}_{name}": value for name, value in values.items()}
