"""From the votes of single pixels to whole hands."""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.posture.depth.segment.forest import FOREARM, LEFT, OFFSET_UNIT_MM, RIGHT
from vision.posture.depth.segment.relief import Pixels, Relief
from vision.posture.sight import Floats

MAX_SIGHTINGS = 4
ARM = MAX_SIGHTINGS + 1
"""Pixels are owned by 0 (nothing), by a sighting's index plus one, or by ARM."""

_AGREE_MM = 32.0
_APART_MM = 52.0
_STRAY_MM = 90.0
_LEAST_AREA_MM2 = 1100.0


@dataclass(frozen=True)
class Sighting:
    """Something that the forest takes for a hand."""

    row: Floats
    """Wrist x y, knuckles x y, rightness (-1 to 1), mean chance of a hand, area in mm2."""

    @property
    def wrist_mm(self) -> Floats:
        return self.row[0:2]

    @property
    def knuckles_mm(self) -> Floats:
        return self.row[2:4]

    @property
    def palm_mm(self) -> float:
        return math.dist(self.wrist_mm, self.knuckles_mm)

    @property
    def heading(self) -> Floats:
        """The unit vector from wrist to knuckles."""
        return (self.knuckles_mm - self.wrist_mm) / np.float32(self.palm_mm + 1e-3)

    @property
    def rightness(self) -> float:
        return float(self.row[4])

    @property
    def chance(self) -> float:
        return float(self.row[5])

    @property
    def area_mm2(self) -> float:
        return float(self.row[6])


def find_sightings(relief: Relief, pixels: Pixels, votes: Floats, stride_px: int) -> list[Sighting]:
    """The places where a grid's votes agree on a hand, the strongest first."""
    camera = relief.frame.camera
    mm_per_unit = stride_px * 1000 * camera.depth_unit_m / camera.fx
    areas_mm2 = (relief.frame.depth[pixels[:, 1], pixels[:, 0]] * np.float32(mm_per_unit)) ** 2
    return [Sighting(row) for row in _cluster(_ballots(relief.places_mm(pixels), votes), areas_mm2)]


def owners(relief: Relief, pixels: Pixels, votes: Floats, sightings: list[Sighting]) -> NDArray[np.uint8]:
    """Whose each pixel is."""
    rows = np.array([sighting.row for sighting in sightings])
    return _owners(relief.places_mm(pixels), votes, rows)


@njit(cache=True, nogil=True, error_model="numpy")
def _ballots(places: Floats, votes: Floats) -> Floats:
    """Each pixel's own idea of a sighting, less the area."""
    ballots = np.zeros((len(places), 6), np.float32)
    for i in range(len(places)):
        chance = votes[i, LEFT] + votes[i, RIGHT]
        if chance > 0.05:
            for k in range(4):
                ballots[i, k] = places[i, k % 2] + votes[i, 4 + k] * OFFSET_UNIT_MM / chance
            ballots[i, 4], ballots[i, 5] = (votes[i, RIGHT] - votes[i, LEFT]) / chance, chance
    return ballots


@njit(inline="always")
def _gap2(a: Floats, i: int, b: Floats, j: int) -> float:
    """The squared distance between the middles of two palms."""
    return (
        (a[i, 0] + a[i, 2] - b[j, 0] - b[j, 2]) ** 2 + (a[i, 1] + a[i, 3] - b[j, 1] - b[j, 3]) ** 2
    ) * np.float32(0.25)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _cluster(all_ballots: Floats, all_areas: Floats) -> Floats:
    likely = np.flatnonzero(all_ballots[:, 5] > 0.35)
    count = len(likely)
    ballots, weights = np.empty((count, 6), np.float32), np.empty(count, np.float32)
    for i in range(count):
        for k in range(6):
            ballots[i, k] = all_ballots[likely[i], k]
        weights[i] = all_areas[likely[i]] * ballots[i, 5]
    found = np.zeros((MAX_SIGHTINGS, 7), np.float32)
    for n in range(MAX_SIGHTINGS):
        best, start = 0.0, 0
        for i in range(0, count, count // 32 + 1):
            support = 0.0
            for j in range(count):
                support += weights[j] * max(1 - _gap2(ballots, i, ballots, j) / _AGREE_MM**2, 0)
            if weights[i] > 0 and support > best:
                best, start = support, i
        if best < 0.4 * _LEAST_AREA_MM2:
            return found[:n]
        for k in range(6):
            found[n, k] = ballots[start, k]
        for _ in range(3):
            total = np.zeros(7, np.float32)
            for j in range(count):
                if _gap2(ballots, j, found, n) < _AGREE_MM**2:
                    total[6] += weights[j]
                    for k in range(6):
                        total[k] += weights[j] * ballots[j, k]
            for k in range(7):
                found[n, k] = total[k] / (total[6] if k < 6 else 1)
        # What is left of a hand once its middle is taken is always far smaller than the hand.
        if not found[n, 6] >= max(_LEAST_AREA_MM2, 0.15 * found[0, 6]):
            return found[:n]
        for j in range(count):
            if _gap2(ballots, j, found, n) < _APART_MM**2:
                weights[j] = 0
    return found


@njit(cache=True, nogil=True, fastmath=True)
def _owners(places: Floats, votes: Floats, sightings: Floats) -> NDArray[np.uint8]:
    ballots = _ballots(places, votes)
    owner = np.zeros(len(places), np.uint8)
    for i in range(len(places)):
        chance = ballots[i, 5]
        if chance + votes[i, FOREARM] < 0.45:
            continue
        if chance < votes[i, FOREARM]:
            owner[i] = ARM
            continue
        least = 1e9
        for n in range(len(sightings)):
            gap2 = _gap2(ballots, i, sightings, n)
            cost = gap2 + (20 * (ballots[i, 4] - sightings[n, 4])) ** 2
            if gap2 < _STRAY_MM**2 and cost < least:
                least, owner[i] = cost, n + 1
    return owner
