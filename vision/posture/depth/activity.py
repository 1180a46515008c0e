"""Whether a hand is playing. Hands in transit or off the keys are not judged."""

import math

import numpy as np

from vision.posture.depth.gauge import Measures
from vision.posture.depth.hands import SeenHand
from vision.posture.trail import Trail

_MOVING_MM_S = (450.0, 300.0)
_LIFTED_MM = (32.0, 24.0)
"""Each pair: where the state begins, and where it ends again."""

_SPEED_OVER_S = 0.15
_CALM_S = 0.1
_BELOW_KEYS_MM = 3.0
_ROUND_FINGERS_MM = np.array([(x, y, 0) for x in range(-110, 111, 20) for y in range(10, 91, 20)], np.float32)


class Activity:
    """One hand's recent movement, and its measures with the sensor's jitter taken out."""

    def __init__(self) -> None:
        self._trail = Trail(_SPEED_OVER_S)
        self._calm = np.zeros(len(Measures._fields) + 1)
        self.state = "unseen"

    @property
    def measures(self) -> Measures:
        return Measures(*self._calm[:-1].tolist())

    def update(self, time_s: float, hand: SeenHand | None) -> str:
        """One of judged, moving, off_keys and unseen."""
        if hand is None:
            self.state = "unseen"
            return self.state
        step_s, speed_mm_s = self._trail.add(time_s, hand.crop.place_mm)
        now = np.array([*hand.measures, _keys_near(hand)])
        self._calm += (now - self._calm) * -math.expm1(-step_s / _CALM_S)

        was_off = self.state == "off_keys"
        lifted = self.measures.tip_height_mm > _LIFTED_MM[was_off]
        if lifted or self.measures.arch_height_mm < _BELOW_KEYS_MM or self._calm[-1] < (0.02, 0.04)[was_off]:
            self.state = "off_keys"
        else:
            self.state = "moving" if speed_mm_s > _MOVING_MM_S[self.state == "moving"] else "judged"
        return self.state


def _keys_near(hand: SeenHand) -> float:
    """The share of places round the fingers at which the playing surface shows."""
    heights_mm = hand.regions.relief.heights_at(
        _ROUND_FINGERS_MM + np.append(hand.crop.sighting.knuckles_mm, np.float32(0))
    )
    return np.count_nonzero(np.abs(heights_mm) <= 13) / len(heights_mm)
