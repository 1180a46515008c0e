"""One hand in one picture: where to crop, and what the landmark model makes of the crop."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.landmarks.crop import Crop, Picture, Points, direction, flat, within
from vision.landmarks.detector import Detection
from vision.landmarks.network import Network
from vision.landmarks.weights import LARGE_HAND_MODEL, SMALL_HAND_MODEL

# The crops' proportions are those that the models were trained on. Fingertips move too much to frame by.
_FRAMING_JOINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]
_PALM_JOINTS = [0, 5, 9, 13, 17, 1, 2]
_DEPTH_SCALE = 0.4
_SAME_HAND_GAP = 0.15
_MAX_DISAGREEMENT = 0.08
_REFRAME_SHARE = 0.15
_WORTH_A_LOOK = 0.15
_SURE = 0.75


@dataclass(frozen=True)
class Sighting:
    landmarks: NDArray[np.float32]
    """Shape (21, 3), in pixels."""
    presence: float
    """The model's belief that the crop holds a hand, 0-1."""
    rightness: float
    """From -1 for surely a left hand to 1 for surely a right hand, taking the picture as unmirrored."""

    @cached_property
    def points(self) -> Points:
        return flat(self.landmarks)

    @cached_property
    def crop(self) -> Crop:
        """The crop that shows this hand best."""
        points = self.points
        up = direction(complex((points[5] + 2 * points[9] + points[13]) / 4 - points[0]))
        turned = points[_FRAMING_JOINTS] / up
        low, high = (
            complex(turned.real.min(), turned.imag.min()),
            complex(turned.real.max(), turned.imag.max()),
        )
        length, width = (high - low).real, (high - low).imag
        return Crop(((low + high) / 2 + 0.1 * length) * up, max(2 * length, 2 * width, 1), up)

    def gap(self, other: "Sighting") -> float:
        """The mean distance between like joints, as a share of the larger crop."""
        return float(abs(self.points - other.points).mean()) / max(self.crop.side_px, other.crop.side_px)

    def is_shown(self, rgb: Picture) -> bool:
        # The model carries on drawing a hand that has all but left the picture.
        return self.presence >= 0.5 and bool(within(self.points, rgb).mean() >= 0.6)

    def is_same_hand(self, other: "Sighting") -> bool:
        # Not joint by joint, for the model can read one blurred hand as a left and as a right one. Of two
        # real hands this close, one hides the other.
        side_px = max(self.crop.side_px, other.crop.side_px)
        return bool(abs(self.points.mean() - other.points.mean()) < _SAME_HAND_GAP * side_px)

    def has_palm(self, palm: Detection) -> bool:
        return bool(abs(palm.points - self.points[_PALM_JOINTS]).mean() < _SAME_HAND_GAP * self.crop.side_px)


def palm_crop(palm: Detection) -> Crop:
    up = direction(palm.points[2] - palm.points[0])
    return Crop(palm.centre + 0.5 * palm.side_px * up, 2.6 * palm.side_px, up)


class HandReader:
    """The small landmark model does the work; the large one, at twice the cost, gives second opinions."""

    def __init__(self, folder: Path) -> None:
        self.networks = (Network(folder / SMALL_HAND_MODEL), Network(folder / LARGE_HAND_MODEL))

    def follow(self, rgb: Picture, crop: Crop, *, thorough: bool) -> Sighting | None:
        """The hand that was in `crop` a moment ago. A `thorough` look may cost three times as much."""
        small, large = self.networks
        hand = _read(small, rgb, crop)
        moved = abs(hand.crop.centre - crop.centre) > _REFRAME_SHARE * crop.side_px
        if thorough and hand.presence < 0.5:
            hand = _read(large, rgb, hand.crop if hand.presence >= _WORTH_A_LOOK else crop)
        elif thorough and moved:
            hand = _read(small, rgb, hand.crop)
        return hand if hand.is_shown(rgb) else None

    def discover(self, rgb: Picture, guess: Crop, known: Sequence[Sighting]) -> Sighting | None:
        """A hand in or near `guess` that is none of the `known` ones."""
        small, _ = self.networks
        hand = _read(small, rgb, guess)
        if hand.presence < _WORTH_A_LOOK or any(map(hand.is_same_hand, known)):
            return None
        hand = _read(small, rgb, hand.crop)
        return hand if hand.is_shown(rgb) and not any(map(hand.is_same_hand, known)) else None

    def confirms(self, rgb: Picture, hand: Sighting, *, on_arm: bool) -> bool:
        """Whether a discovered hand is real. One at the end of an arm needs less proof."""
        # Each model sees a hand in a knee or a fold of cloth now and then, but seldom the same hand,
        # and more seldom still if one of them is shown the mirror image.
        second = _read(self.networks[1], rgb, replace(hand.crop, flipped=True))
        if on_arm:
            return second.presence >= 0.5
        return second.presence >= _SURE and hand.gap(second) <= _MAX_DISAGREEMENT


def _read(network: Network, rgb: Picture, crop: Crop) -> Sighting:
    values, presence, handedness, _ = network(rgb, crop)
    shares = values.reshape(21, 3) / network.size
    points = crop.to_picture(shares)
    landmarks = np.column_stack([points.real, points.imag, shares[:, 2] * crop.side_px / _DEPTH_SCALE])
    rightness = float(2 * handedness[0] - 1)
    return Sighting(
        landmarks.astype(np.float32), float(presence[0]), -rightness if crop.flipped else rightness
    )
