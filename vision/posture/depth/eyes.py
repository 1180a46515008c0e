"""The models that find and measure anybody's hands, and what they recognise in one frame."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vision.posture.depth.crop import Crop, crop_hands
from vision.posture.depth.gauge import Network, identify
from vision.posture.depth.segment.forest import Forest
from vision.posture.depth.segment.regions import Regions, find_regions
from vision.posture.depth.segment.relief import Relief

_SPLINTER_MM = 110.0
_NEW, _EXPECTED = 0.5, -3.0
"""The log-odds at which a hand is believed: anywhere, and where one has just been."""


@dataclass(frozen=True)
class Recognised:
    crop: Crop
    handness: float
    """Log-odds that it is a hand."""
    rightness: float
    """Log-odds that it is a right hand."""
    regions: Regions


@dataclass(frozen=True)
class Eyes:
    forest: Forest
    identity: Network
    gauge: Network

    def recognise(
        self, relief: Relief, expected: Callable[[Crop], bool] = lambda _: False
    ) -> list[Recognised]:
        """The hands in a trimmed frame: two at most, the surest first."""
        found = self._identify(find_regions(relief, self.forest))
        free = [hand for hand in found if not any(_is_forearm(hand, other) for other in found)]
        hands = [hand for hand in free[:2] if hand.handness > _NEW]
        if not hands:
            hands = [hand for hand in free if hand.handness > _EXPECTED and expected(hand.crop)][:1]
        kept = [hand.crop.sighting for hand in hands]
        dropped = [other.crop.sighting for other in found if not any(other is hand for hand in hands)]
        # A false sighting beside a hand has taken some of its pixels, so they are shared out again.
        if any(np.hypot(*(a.knuckles_mm - b.knuckles_mm)) < _SPLINTER_MM for a in kept for b in dropped):
            return self._identify(find_regions(relief, self.forest, kept))
        return hands

    def _identify(self, regions: Regions | None) -> list[Recognised]:
        crops = crop_hands(regions) if regions else []
        if not regions or not crops:
            return []
        odds = zip(crops, *identify(self.identity, crops), strict=True)
        found = [Recognised(crop, float(hand), float(right), regions) for crop, hand, right in odds]
        return sorted(found, key=lambda hand: -hand.handness)


def _is_forearm(behind: Recognised, front: Recognised) -> bool:
    """Whether one sighting lies along the arm of another that is about as convincing."""
    if behind is front or front.handness < max(behind.handness - 3, _EXPECTED):
        return False
    ahead, (dx, dy) = (
        front.crop.sighting.heading,
        behind.crop.sighting.knuckles_mm - front.crop.sighting.knuckles_mm,
    )
    along_mm, aside_mm = dx * ahead[0] + dy * ahead[1], dx * ahead[1] - dy * ahead[0]
    return bool(
        along_mm < -50 and abs(aside_mm) < 15 - 0.2 * along_mm and ahead @ behind.crop.sighting.heading > 0.9
    )
