"""A trimmed colour frame in; each hand's state, measures and features out."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vision.frame import SIDES, ColourFrame, Landmarks
from vision.posture.sight import HandSight, Sight
from vision.posture.trail import Trail
from vision.posture.webcam.setup_check import SetupCheck
from vision.posture.webcam.shape import Shape, shape_of
from vision.results import Value

_SHOWN = ("wrist_height_pct", "arch_height_pct", "finger_bend_deg", "wrist_angle_deg")
_MOVING = (4.0, 2.5)
"""Hand lengths a second at which a hand is in transit, and at which it has arrived."""

_SPEED_OVER_S = 0.2
_CALM_S = 0.3
_FINGERS = ((1, 2, 3, 4), (5, 6, 7, 8), (9, 10, 11, 12), (13, 14, 15, 16), (17, 18, 19, 20))
# An outline is closed, so the skeleton is drawn as a walk out along each finger and back.
_WALK = [0, *(joint for finger in _FINGERS for joint in (*finger, *finger[-2::-1], *[0] * (finger[0] == 1)))]


class WebcamWatcher:
    def __init__(self, taught_view: NDArray | None = None, side_only: bool = False) -> None:
        """`taught_view` is the mean `Shape.view` of the examples that the model in use learnt from.

        With `side_only`, features are given only of a side view.
        """
        self._side_only = side_only
        self._setup = SetupCheck(taught_view)
        self._hands = {side: _Hand() for side in SIDES}
        unseen = HandSight("unseen", dict.fromkeys(_SHOWN))
        self._last = Sight({"setup": "ok", "view": None}, dict.fromkeys(SIDES, unseen))

    def __call__(self, frame: ColourFrame) -> Sight:
        if frame.landmarks is None:
            hands = {
                s: HandSight(h.state, dict.fromkeys(_SHOWN), h.outline) for s, h in self._last.hands.items()
            }
            return Sight({**self._last.values, "measured": 0}, hands, measured=False)
        self._last = self._look(frame, frame.landmarks)
        return replace(self._last, values={**self._last.values, "measured": 1})

    def _look(self, frame: ColourFrame, landmarks: Landmarks) -> Sight:
        shapes = [shape_of(*hand) for hand in zip(landmarks.joints_px, landmarks.elbows_px, strict=True)]
        values = self._setup.update(frame, landmarks, shapes)
        hands, from_side = {}, values["view"] == "side"
        for side, shape, joints_px in zip(SIDES, shapes, landmarks.joints_px, strict=True):
            if shape is None:
                hands[side] = HandSight("unseen", dict.fromkeys(_SHOWN))
                continue
            moving = self._hands[side].update(frame.time_s, joints_px[0, :2], shape)
            state = "other_view" if values["setup"] == "other_view" else "moving" if moving else "judged"
            hands[side] = HandSight(
                state,
                self._hands[side].measures(from_side),
                np.rint(joints_px[_WALK, :2]).astype(int).tolist(),
                shape.features if state == "judged" and (from_side or not self._side_only) else None,
            )
        return Sight(values, hands)


class _Hand:
    """One hand's recent movement, and its measures with the landmarks' jitter taken out."""

    def __init__(self) -> None:
        self._trail = Trail(_SPEED_OVER_S)
        self._calm = np.full(len(_SHOWN), np.nan)
        self._moving = False

    def update(self, time_s: float, wrist_px: NDArray, shape: Shape) -> bool:
        """Whether it is in transit."""
        step_s, speed_px_s = self._trail.add(time_s, wrist_px)
        now = np.array(
            [100 * shape.wrist_height, 100 * shape.arch_height, shape.bend_deg, shape.wrist_angle_deg]
        )
        self._calm = now + np.nan_to_num(self._calm - now) * math.exp(-step_s / _CALM_S)
        self._moving = speed_px_s / shape.length_px > _MOVING[self._moving]
        return self._moving

    def measures(self, from_side: bool) -> dict[str, Value]:
        """From above, heights and the wrist's angle cannot be seen."""
        return {
            name: round(value, 1)
            if math.isfinite(value) and (from_side or name == "finger_bend_deg")
            else None
            for name, value in zip(_SHOWN, self._calm.tolist(), strict=True)
        }
