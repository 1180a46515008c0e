"""What is remembered of one hand from look to look, and which side that makes it."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.landmarks.body import Body
from vision.landmarks.crop import Crop, Picture
from vision.landmarks.hand import Sighting

_MAX_SHRINK = 0.93
# For matching, a crop is this many pixels wide; the patch and the area searched are on that scale.
_CROP_PX, _PATCH_PX, _REACH_PX = 32, 16, 48
_STEPS = np.linspace(-1, 1, _REACH_PX - _PATCH_PX + 1)
_FAR_COST = 1 + 2 * np.hypot(*np.meshgrid(_STEPS, _STEPS))
_MEMORY_LOOKS = 10
_ARM_WEIGHT = 0.5
_CLEAR_LEAN = 0.75
_MAX_SIZE_RATIO = 3.5


@dataclass(eq=False)
class Track:
    hand: Sighting
    seen_s: float
    crop: Crop
    patch: Picture = field(init=False)
    rightness: float = 0.0
    """The running mean of the hand model's opinions, from -1 for left to 1 for right."""
    looks: int = 0
    arm: int | None = None
    """The body's arm that ends in this hand: 0 for left, 1 for right."""
    elbow: NDArray[np.float32] | None = None

    @property
    def lean(self) -> float:
        """Above 0 for a right hand. The arm settles a doubt, but a plain view of the hand outweighs it."""
        return self.rightness + (0 if self.arm is None else _ARM_WEIGHT * (2 * self.arm - 1))

    def expected(self, rgb: Picture) -> Crop:
        """The last crop, moved to where its middle is now. A leap along the keys would outrun the model."""
        around = replace(self.crop, side_px=self.crop.side_px * _REACH_PX / _CROP_PX)
        misfit = cv2.matchTemplate(around.cut(rgb, _REACH_PX), self.patch, cv2.TM_SQDIFF)
        # The other hand looks much the same, so distance counts against a match.
        corner = cv2.minMaxLoc(misfit * _FAR_COST)[2]
        return replace(
            self.crop, centre=complex(around.to_picture((np.array(corner) + _PATCH_PX / 2) / _REACH_PX))
        )

    def surprise(self, hand: Sighting) -> float:
        """How unlike this track a sighting is, in place and in side."""
        return self.hand.gap(hand) + 0.15 * abs(self.rightness - hand.rightness)

    def join(self, body: Body | None, hand: Sighting) -> None:
        self.arm = body.arm_of(hand) if body else None
        self.elbow = body.elbow(self.arm) if body and self.arm is not None else None

    def move(self, time_s: float, rgb: Picture, hand: Sighting, lost: Collection["Track"]) -> None:
        # A hand that points at the camera, or is misread once, must not shrink the crop to a fingertip.
        self.crop = replace(hand.crop, side_px=max(hand.crop.side_px, _MAX_SHRINK * self.crop.side_px))
        self.patch = replace(self.crop, side_px=self.crop.side_px * _PATCH_PX / _CROP_PX).cut(rgb, _PATCH_PX)
        self.hand, self.seen_s = hand, time_s
        # A hand that has just vanished close by may be lying on this one, and be what is followed now.
        contested = any(abs(other.hand.crop.centre - hand.crop.centre) < hand.crop.side_px for other in lost)
        self.looks = min(self.looks + 1, 2 if contested else _MEMORY_LOOKS)
        self.rightness += (hand.rightness - self.rightness) / self.looks


def by_side(seen: list[Track], lost: list[Track]) -> tuple[Track | None, Track | None]:
    """The left and the right hand of up to two that are seen, taking the picture as unmirrored."""
    if len(seen) == 2:
        left, right = sorted(seen, key=lambda track: track.lean)
        return left, right
    if not seen:
        return None, None
    is_right = seen[0].lean > 0.3 * sum(track.lean for track in lost)
    return (None, seen[0]) if is_right else (seen[0], None)


def stranger(seen: list[Track]) -> Track | None:
    """Of two hands that cannot be a pair, the one less likely to be the player's. The older comes first."""
    if len(seen) < 2:
        return None
    smaller, larger = sorted(seen, key=lambda track: track.crop.side_px)
    if larger.crop.side_px > _MAX_SIZE_RATIO * smaller.crop.side_px:
        return smaller if smaller.arm is None else larger
    old, new = seen
    if min(old.lean, new.lean) > _CLEAR_LEAN or max(old.lean, new.lean) < -_CLEAR_LEAN:
        return min(new, old, key=lambda track: (track.arm is not None, track.hand.presence >= 0.8))
    return None
