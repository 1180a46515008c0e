"""The player's two hands in a trimmed frame: found, told apart, and measured."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.frame import SIDES, DepthFrame
from vision.posture.depth.crop import CELL_MM, Crop
from vision.posture.depth.descriptors import DESCRIPTORS
from vision.posture.depth.eyes import Eyes
from vision.posture.depth.gauge import Measures, measure
from vision.posture.depth.segment.regions import Regions
from vision.posture.depth.segment.relief import Relief
from vision.posture.depth.segment.sightings import ARM
from vision.posture.sight import Floats

_SAME_HAND_MM, _QUICKEST_MM_S = 50.0, 900.0
_LOST_S = 0.35
_KNOCKED_MM = 20.0
_MEMORY_S = 2.0
_PLAIN = 4.0
_UNCROSSED = 2.0
"""The log-odds, before looking at their shapes, that the hand on the right is the right hand."""


@dataclass(frozen=True)
class SeenHand:
    side: str
    crop: Crop
    """Mirrored, for a right hand."""
    measures: Measures
    regions: Regions


def hand_features(left_crop: Crop, measures: Measures, descriptor: str) -> Floats:
    """What a posture model sees: the descriptor, then the measures of an adult hand held alike."""
    shape = DESCRIPTORS[descriptor](left_crop.rise_mm / np.float32(CELL_MM), left_crop.cover)
    size = max(measures.size, 0.4)
    wrist_mm, arch_mm = measures.wrist_height_mm / size, measures.arch_height_mm / size
    measured = [wrist_mm / 25, arch_mm / 20, (arch_mm - wrist_mm) / 20, measures.bend_deg / 40]
    return np.concatenate([shape, measured], dtype=np.float32)


@dataclass(frozen=True)
class _Past:
    seen_s: float
    sure_s: float
    """When it last looked like a hand in its own right."""
    place_mm: NDArray
    evidence: float
    """Log-odds that it is a right hand, gathered over time."""


class HandFinder:
    """Finds hands frame by frame. The past helps to settle which is which, and to believe a doubtful one."""

    def __init__(self, eyes: Eyes) -> None:
        self._eyes = eyes
        self._past: dict[str, _Past] = {}
        self._camera_height_mm = 0.0

    def __call__(self, frame: DepthFrame) -> dict[str, SeenHand]:
        time_s = frame.time_s
        self._past = {side: past for side, past in self._past.items() if time_s - past.sure_s <= _LOST_S}
        if frame.surface is None:
            return {}
        if abs(frame.surface.camera_height_mm - self._camera_height_mm) > _KNOCKED_MM:
            self._past = {}
        self._camera_height_mm = frame.surface.camera_height_mm
        found = self._eyes.recognise(
            Relief.of(frame, frame.surface), lambda c: bool(self._recall(time_s, [c])[0])
        )
        crops = [hand.crop for hand in found]
        pasts = self._recall(time_s, crops)
        evidence = [
            min(max(hand.rightness, -6), 6)
            + (past.evidence * math.exp((past.seen_s - time_s) / _MEMORY_S) if past else 0)
            for hand, past in zip(found, pasts, strict=True)
        ]
        self._past = {side: past for side, past in self._past.items() if not any(past is p for p in pasts)}
        hands = {}
        for side, hand, past, sure in zip(_sides(crops, evidence), found, pasts, evidence, strict=True):
            # A newcomer of the same side as a hand that is well known is a teacher's, or no hand at all.
            if past is None and any(pasts) and sure * (1 if side == "right" else -1) < -_PLAIN:
                continue
            sure_s = past.sure_s if past and hand.handness < 0 else time_s
            self._past[side] = _Past(time_s, sure_s, hand.crop.place_mm, sure)
            left = hand.crop.as_left(side)
            hands[side] = SeenHand(side, left, measure(self._eyes.gauge, left), hand.regions)
        return hands

    def _recall(self, time_s: float, crops: list[Crop]) -> list[_Past | None]:
        """The hand that each crop follows on from, nearest pairs first."""
        pairs = sorted(
            (math.dist(past.place_mm, crop.place_mm), index, side)
            for index, crop in enumerate(crops)
            for side, past in self._past.items()
        )
        waiting = dict(self._past)
        recalled: list[_Past | None] = [None] * len(crops)
        for gap_mm, index, side in pairs:
            within_mm = _SAME_HAND_MM + _QUICKEST_MM_S * min(time_s - self._past[side].seen_s, 0.15)
            if recalled[index] is None and gap_mm < within_mm:
                recalled[index] = waiting.pop(side, None)
        return recalled


def _sides(crops: list[Crop], evidence: list[float]) -> tuple[str, ...]:
    if len(crops) < 2:
        return tuple(SIDES[sure > 0] for sure in evidence)
    first_on_right = np.sign(crops[0].sighting.knuckles_mm[0] - crops[1].sighting.knuckles_mm[0])
    return SIDES[::-1] if evidence[0] - evidence[1] + _UNCROSSED * first_on_right > 0 else SIDES


def hand_mask(frame: DepthFrame, hands: dict[str, SeenHand]) -> NDArray[np.uint8]:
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
