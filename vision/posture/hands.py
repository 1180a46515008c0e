"""The player's two hands in a trimmed frame: found, told apart, and measured."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.frame import Frame
from vision.posture.crop import CELL_MM, Crop, crop_hands
from vision.posture.descriptors import DESCRIPTORS
from vision.posture.gauge import Measures, Network, identify, measure
from vision.posture.segment.forest import Forest
from vision.posture.segment.regions import Regions, find_regions
from vision.posture.segment.relief import Floats, Relief
from vision.posture.segment.sightings import ARM

SIDES = ("left", "right")
MEASURED = 4
"""How many values at the end of a hand's features are measures, and not its descriptor."""

_SAME_HAND_MM = 55.0
_MEMORY_S = 1.0
_UNCROSSED = 2.0
"""The log-odds, before looking at their shapes, that the hand on the right is the right hand."""


@dataclass(frozen=True)
class Eyes:
    """The models that find and measure anybody's hands."""

    forest: Forest
    identity: Network
    gauge: Network


@dataclass(frozen=True)
class SeenHand:
    side: str
    crop: Crop
    """Mirrored, for a right hand."""
    measures: Measures
    regions: Regions

    @property
    def place_mm(self) -> Floats:
        return self.crop.sighting.knuckles_mm

    def features(self, descriptor: str) -> Floats:
        """What a posture model sees: the descriptor, then the measures of an adult hand held alike."""
        shape = DESCRIPTORS[descriptor](
            self.crop.rise_mm / np.float32(CELL_MM), np.ascontiguousarray(self.crop.cover)
        )
        wrist_mm, arch_mm, _, bend_deg, _, size = self.measures
        size = max(size, 0.4)
        measured = [
            wrist_mm / size / 25,
            arch_mm / size / 20,
            (arch_mm - wrist_mm) / size / 20,
            bend_deg / 40,
        ]
        return np.concatenate([shape, measured], dtype=np.float32)


class HandFinder:
    """Finds hands frame by frame. The past only helps to settle which hand is which."""

    def __init__(self, eyes: Eyes) -> None:
        self._eyes = eyes
        self._past: dict[str, tuple[float, Floats, float]] = {}
        """For each side: when and where it was last seen, and the evidence that it is a right hand."""

    def __call__(self, frame: Frame) -> dict[str, SeenHand]:
        regions = find_regions(Relief.of(frame, frame.surface), self._eyes.forest) if frame.surface else None
        crops = crop_hands(regions) if regions else []
        if not regions or not crops:
            return {}
        handness, rightness = identify(self._eyes.identity, crops)
        chosen = [index for index in np.argsort(-handness)[:2] if handness[index] > 0]
        crops = [crops[index] for index in chosen]
        evidence = [
            float(np.clip(rightness[index], -6, 6)) + self._recall(frame.time_s, crop)
            for index, crop in zip(chosen, crops, strict=True)
        ]
        hands = {}
        for side, crop, sure in zip(_sides(crops, evidence), crops, evidence, strict=True):
            self._past[side] = (frame.time_s, crop.sighting.knuckles_mm, sure)
            left = crop.as_left(side)
            hands[side] = SeenHand(side, left, measure(self._eyes.gauge, left), regions)
        return hands

    def _recall(self, time_s: float, crop: Crop) -> float:
        """What is left of the evidence about the hand that was last in this place."""
        gap_mm, seen_s, evidence = min(
            (
                (float(np.hypot(*(place - crop.sighting.knuckles_mm))), seen_s, evidence)
                for seen_s, place, evidence in self._past.values()
            ),
            default=(np.inf, 0, 0),
        )
        return float(evidence * np.exp(-(time_s - seen_s) / _MEMORY_S)) if gap_mm < _SAME_HAND_MM else 0.0


def _sides(crops: list[Crop], evidence: list[float]) -> tuple[str, ...]:
    if len(crops) < 2:
        return tuple(SIDES[sure > 0] for sure in evidence)
    first_on_right = np.sign(crops[0].sighting.knuckles_mm[0] - crops[1].sighting.knuckles_mm[0])
    return SIDES[::-1] if evidence[0] - evidence[1] + _UNCROSSED * first_on_right > 0 else SIDES


def hand_mask(frame: Frame, hands: dict[str, SeenHand]) -> NDArray[np.uint8]:
    """1 on the left hand and 2 on the right, each with the start of its forearm, at the frame's own size."""
    mask = np.zeros(frame.depth.shape, np.uint8)
    if not hands:
        return mask
    regions = next(iter(hands.values())).regions
    while regions.stride_px > 1:
        regions = regions.refined()
    arms = regions.pixels(ARM)
    places = regions.relief.places_mm(arms)[:, :2]
    gaps_mm = np.array([np.hypot(*(places - hand.crop.sighting.wrist_mm).T) for hand in hands.values()])
    for hand, gap_mm in zip(hands.values(), gaps_mm, strict=True):
        wrist = arms[(gap_mm == gaps_mm.min(axis=0)) & (gap_mm < 60 * hand.crop.scale)]
        columns, rows = np.concatenate([regions.pixels(hand.crop.owner), wrist]).T
        mask[rows, columns] = SIDES.index(hand.side) + 1
    return mask
