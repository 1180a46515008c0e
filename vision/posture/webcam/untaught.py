"""What may be said of a student who has taught nothing: only the faults that plainly show from the side.

A model from other players, under other cameras, is wrong as often as right. So nothing here is learnt, and
nothing is called good: a high wrist or collapsed knuckles may be there and not show.
"""

import numpy as np

from vision.posture.sight import Floats
from vision.posture.webcam.shape import BEND_UNIT_DEG, HEIGHT_UNIT, MEASURES

_STRAIGHT_DEG = 20.0
_BELOW_FINGERTIPS = -0.15
"""In hand lengths: further than a slanting view makes a level wrist look."""


class PlainFaults:
    labels = ("flat_hands", "low_wrists", None)

    def chances(self, features: Floats) -> Floats:
        """Of hands that are seen from the side."""
        wrist, _, _, bend = features[:, MEASURES].T
        flat = bend * BEND_UNIT_DEG < _STRAIGHT_DEG
        low = ~flat & (wrist * HEIGHT_UNIT < _BELOW_FINGERTIPS)
        return np.stack([flat, low, ~(flat | low)], axis=1).astype(np.float32)
