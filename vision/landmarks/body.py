"""One person's body through a recording."""

from dataclasses import dataclass
from functools import cached_property
from itertools import cycle

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from vision.landmarks.crop import UP, Crop, Picture, Points, direction, flat, within
from vision.landmarks.detector import Detector
from vision.landmarks.hand import Sighting
from vision.landmarks.network import Network
from vision.landmarks.weights import BODY_DETECTOR, BODY_MODEL, FACE_DETECTOR, ensure_weights

# MediaPipe's joints, by arm.
SHOULDERS = (11, 12)
ELBOWS = (13, 14)
WRISTS = (15, 16)
_LITTLE_KNUCKLES = (17, 18)
_INDEX_KNUCKLES = (19, 20)

_JOINTS = 33
_UNSEEN = np.full(2, np.nan, np.float32)
_DETECT_EVERY_S = (0.5, 1.0, 2.0)


@dataclass(frozen=True)
class Body:
    """Arms are numbered 0 for left and 1 for right, taking the picture as unmirrored."""

    landmarks: NDArray[np.float32]
    """Shape (33, 3), in pixels, in MediaPipe's order. The model guesses at joints that it cannot see."""
    visibility: NDArray[np.float32]
    """Shape (33,): the belief, 0-1, that a joint is in the picture and not covered."""

    @cached_property
    def points(self) -> Points:
        return flat(self.landmarks)

    def shows_wrist(self, arm: int) -> bool:
        return bool(self.visibility[WRISTS[arm]] >= 0.3)

    def elbow(self, arm: int) -> NDArray[np.float32] | None:
        return self.landmarks[ELBOWS[arm], :2] if self.visibility[ELBOWS[arm]] >= 0.8 else None

    def palm(self, arm: int) -> NDArray[np.float32]:
        """Between the wrist and the knuckles; NaN if the wrist is not seen."""
        joints = [WRISTS[arm], _LITTLE_KNUCKLES[arm], _INDEX_KNUCKLES[arm]]
        return self.landmarks[joints, :2].mean(axis=0) if self.visibility[WRISTS[arm]] >= 0.5 else _UNSEEN

    def shoulder(self, arm: int) -> NDArray[np.float32]:
        return self.landmarks[SHOULDERS[arm], :2] if self.visibility[SHOULDERS[arm]] >= 0.5 else _UNSEEN

    def arm_of(self, hand: Sighting) -> int | None:
        """The arm that clearly ends in this hand."""
        gaps = abs(self.points[list(WRISTS)] - hand.points[0]) / hand.crop.side_px
        arm = int(gaps.argmin())
        return arm if gaps[arm] < min(0.3, gaps[1 - arm] / 2) and self.shows_wrist(arm) else None

    def hand_crop(self, arm: int) -> Crop:
        """Where the hand of an arm should be."""
        wrist, elbow = self.points[WRISTS[arm]], self.points[ELBOWS[arm]]
        knuckles = (2 * self.points[_INDEX_KNUCKLES[arm]] + self.points[_LITTLE_KNUCKLES[arm]]) / 3
        # The body model draws hands too small, and a forearm may point at the camera: trust the larger.
        side_px = max(4.5 * abs(knuckles - wrist), 1.2 * abs(wrist - elbow), 1)
        up = direction(complex(knuckles - wrist))
        return Crop(complex(wrist + 0.28 * side_px * up), float(side_px), up)


class BodyTracker:
    """Follows the most evident person, whose face must be in view when they are first found."""

    def __init__(self) -> None:
        folder = ensure_weights()
        self._detect = Detector(Network(folder / BODY_DETECTOR, black=-1), {8: 2, 16: 2, 32: 6}, 0.5)
        self._faces = Detector(Network(folder / FACE_DETECTOR, black=-1), {8: 2, 16: 6}, 0.5)
        self._network = Network(folder / BODY_MODEL)
        self._crop: Crop | None = None
        self._detect_s, self._misses = -np.inf, 0
        self._ups = cycle([UP, 1, UP, -1, UP, -UP])

    def track(self, time_s: float, rgb: Picture) -> Body | None:
        crop, self._crop = self._crop or self._search(time_s, rgb), None
        if crop is None:
            return None
        values, presence, *_ = self._network(rgb, crop)
        if presence[0] < 0.8:
            return None
        rows = values.reshape(-1, 5)
        shares = rows[:, :3] / self._network.size
        points = crop.to_picture(shares)
        # Two rows after the joints frame the next crop.
        self._crop, self._misses = _body_crop(points[_JOINTS:]), 0
        landmarks = np.column_stack([points.real, points.imag, shares[:, 2] * crop.side_px])
        visibility = expit(rows[:, 3:]).min(axis=1) * within(points, rgb)
        return Body(landmarks[:_JOINTS].astype(np.float32), visibility[:_JOINTS])

    def _search(self, time_s: float, rgb: Picture) -> Crop | None:
        if time_s < self._detect_s:
            return None
        self._detect_s = time_s + _DETECT_EVERY_S[min(self._misses // 2, len(_DETECT_EVERY_S) - 1)]
        self._misses += 1
        for head in self._detect(rgb, Crop.whole(rgb, next(self._ups)))[:2]:
            crop = _body_crop(head.points)
            # The body models make a whole person out of two arms seen from above, often back to front.
            if self._faces(rgb, Crop(head.centre, 3 * head.side_px, crop.up)):
                return crop
        return None


def _body_crop(points: Points) -> Crop:
    """From the middle of the hips and a point above the head."""
    radius = complex(points[1] - points[0])
    return Crop(complex(points[0]), max(2.5 * abs(radius), 1), direction(radius))
