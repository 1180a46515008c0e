"""Where a region's moving content has gone, by Farnebäck's dense flow."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.movement.picture import Grey, Picture
from vision.movement.regions import Box
from vision.movement.scene.camera import View

_SMALL_PIXELS = 64 * 64
_WHOLE_PIXELS = 160 * 128
_LEAST_NOISE, _MOST_NOISE, _CLEAR = 2, 12, 5
"""In grey levels."""
_FEWEST_PIXELS = 4
_MOST_ALIGNED = 1500
_KEY_PX = 1.2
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
        pixels = max(_SMALL_PIXELS, _WHOLE_PIXELS * box.area / math.prod(picture.size))
        shrink = max(math.sqrt(box.area / pixels), 1)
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
    """The mean flow of the pixels that changed. Those that stayed would only water it down."""
    changed = cv2.blur(cv2.absdiff(old, new), (3, 3))
    sample = np.sort(changed[::4, ::4], axis=None)
    noise = min(max(2 * int(sample[len(sample) // 4]), _LEAST_NOISE), _MOST_NOISE)
    rows, columns = np.nonzero(changed > noise)
    if len(rows) < _FEWEST_PIXELS:
        return 0, 0
    flow = cv2.calcOpticalFlowFarneback(old, new, None, 0.5, 3, 9, 2, 5, 1.1, 0)
    weights = np.minimum(changed[rows, columns] - noise, _CLEAR).astype(np.float32)
    mean = weights @ flow[rows, columns] / weights.sum()
    exact, rigidity = _aligned(old, new, rows, columns, mean)
    x, y = (mean + rigidity * (exact - mean)).tolist()
    return x, y


def _aligned(old: Grey, new: Grey, rows: NDArray, columns: NDArray, shift: NDArray) -> tuple[NDArray, float]:
    """The one shift that best explains these pixels, and how far it explains them, 0-1.

    Farnebäck's flow fades at the edge of a moving thing, so its mean falls about a tenth short.
    """
    chosen = slice(None, None, len(rows) // _MOST_ALIGNED + 1)
    rows, columns = rows[chosen], columns[chosen]
    points = np.stack([columns, rows], dtype=np.float32)[:, None]
    gradients = np.stack([cv2.Sobel(old, cv2.CV_32F, x, 1 - x, scale=1 / 8)[rows, columns] for x in (1, 0)])
    was, levels = old[rows, columns].astype(np.float32), new.astype(np.float32)
    for _ in range(3):
        x, y = points + shift[:, None, None].astype(np.float32)
        errors = cv2.remap(levels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0] - was
        trusted = gradients / (1 + (errors / 8) ** 2)
        normal = trusted @ gradients.T
        step = np.linalg.solve(normal + np.eye(2) * (0.02 * normal.trace() + 1e-3), trusted @ errors)
        shift = shift - step.clip(-1, 1)
    explained = np.mean(abs(errors) < 0.3 * abs(levels[rows, columns] - was) + 1)
    return shift, float(np.interp(explained, [0.45, 0.7], [0, 1]))
