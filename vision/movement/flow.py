"""Where a region's moving content has gone, by Farnebäck's dense flow."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.movement.camera import View
from vision.movement.picture import Grey, Picture
from vision.movement.regions import Box

_SMALL_PIXELS = 64 * 64
_WHOLE_PIXELS = 160 * 128
_NOISE = 4
_KEY_PX = 1.5
_KEY_LIFE_S = 1.0


class Flow:
    """Flow is taken from a key frame that is renewed only once the content has clearly moved.

    Adding up the flow between neighbouring frames would add up its noise, and lose slow movement in it.
    """

    def __init__(self) -> None:
        self.position = 0j
        """x + iy, in pixels of the shot's first frame."""
        self._key: Grey | None = None

    def restart(self, time_s: float, picture: Picture, box: Box, view: View) -> None:
        """Go on from the same position, with this frame as the key."""
        area = box.w * box.h
        pixels = max(_SMALL_PIXELS, _WHOLE_PIXELS * area / math.prod(picture.size))
        shrink = max(math.sqrt(area / pixels), 1)
        self._shape = max(round(box.w / shrink), 16), max(round(box.h / shrink), 16)
        self._box, self._view, self._key_s, self._base = box, view, time_s, self.position
        self._key = picture.patch(box, *self._shape)

    def follow(self, time_s: float, picture: Picture, box: Box, view: View) -> None:
        if self._key is None:
            return self.restart(time_s, picture, box, view)
        # Cut from where the camera has carried the key's box, the patch has none of the camera's movement.
        carried = view.since(self._view).carry(self._box)
        x, y = _shift(self._key, picture.patch(carried, *self._shape))
        moved = complex(x * self._box.w / self._shape[0], y * self._box.h / self._shape[1])
        self.position = self._base + moved / self._view.zoom
        slid = abs(carried.x - box.x) + abs(carried.w - box.w) + abs(carried.y - box.y) > 0.02 * box.w
        if math.hypot(x, y) > _KEY_PX or slid or time_s - self._key_s > _KEY_LIFE_S:
            self.restart(time_s, picture, box, view)


def _shift(old: Grey, new: Grey) -> tuple[float, float]:
    """The movement of what moved."""
    flow = cv2.calcOpticalFlowFarneback(old, new, None, 0.5, 3, 9, 2, 5, 1.1, 0)
    changed = cv2.blur(cv2.absdiff(old, new), (3, 3)).astype(np.float32)
    weights = np.clip(changed - _NOISE, 0, 20).ravel()
    if weights.sum() < 1:
        return 0, 0
    x, y = weights @ flow.reshape(-1, 2) / weights.sum()
    return float(x), float(y)
