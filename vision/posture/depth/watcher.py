"""A trimmed depth frame in; each hand's state, measures and features out."""

from vision.frame import SIDES, DepthFrame
from vision.posture.depth.activity import Activity
from vision.posture.depth.eyes import Eyes
from vision.posture.depth.hands import HandFinder, SeenHand, hand_features, hand_mask
from vision.posture.depth.setup_check import check_setup
from vision.posture.sight import HandSight, Sight

_SHOWN = ("wrist_height_mm", "arch_height_mm", "wrist_angle_deg")


class DepthWatcher:
    def __init__(self, eyes: Eyes, descriptor: str, masks: bool = False) -> None:
        self._descriptor, self._masks = descriptor, masks
        self._find_hands = HandFinder(eyes)
        self._activity = {side: Activity() for side in SIDES}

    def __call__(self, frame: DepthFrame) -> Sight:
        values = check_setup(frame.surface)
        hands = self._find_hands(frame) if values["setup"] == "ok" else {}
        sights = {side: self._sight(frame.time_s, self._activity[side], hands.get(side)) for side in SIDES}
        return Sight(values, sights, hand_mask(frame, hands) if self._masks else None)

    def _sight(self, time_s: float, activity: Activity, hand: SeenHand | None) -> HandSight:
        state = activity.update(time_s, hand)
        if hand is None:
            return HandSight(state, dict.fromkeys(_SHOWN))
        measures = activity.measures
        return HandSight(
            state,
            {name: round(getattr(measures, name), 1) for name in _SHOWN},
            hand.regions.outline(hand.crop.owner),
            hand_features(hand.crop, hand.measures, self._descriptor) if state == "judged" else None,
        )
