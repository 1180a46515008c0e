"""A hand as seen from straight above: upright, and scaled to an adult's size."""

from dataclasses import dataclass, replace

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.posture.depth.segment.regions import Regions
from vision.posture.depth.segment.relief import axes
from vision.posture.depth.segment.sightings import ARM, Sighting
from vision.posture.sight import Floats

ROWS, COLUMNS = 64, 48
CELL_MM = 4.0
_KNUCKLE_ROW = 35
_ADULT_PALM_MM = 88.0
_LEAST_CELLS = 12


@dataclass(frozen=True)
class Crop:
    """Rows run from forearm to fingertips, and columns from the player's left to right.

    The paper stretches the contour's bounding box to a square. A box changes with every reach of the thumb
    and turn of the hand, so this crop is pinned to the knuckles and the line of the palm instead.
    """

    cover: Floats
    """How much of each cell the hand and its forearm fill, 0-1."""
    rise_mm: Floats
    """Height over `level_mm`, divided by `scale`; 0 where nothing covers the cell."""
    level_mm: float
    """The hand's median height above the surface."""
    scale: float
    sighting: Sighting
    owner: int
    place_mm: NDArray
    """The surface under the knuckles, in the camera's axes, which a new survey does not move."""
    mirrored: bool = False

    def mirror(self) -> "Crop":
        cover, rise_mm = self.cover[:, ::-1].copy(), self.rise_mm[:, ::-1].copy()
        return replace(self, cover=cover, rise_mm=rise_mm, mirrored=not self.mirrored)

    def as_left(self, side: str) -> "Crop":
        """The right hand is mirrored, so that one model serves both."""
        return self.mirror() if side == "right" else self


def crop_hands(regions: Regions) -> list[Crop]:
    """One crop for each sighting that owns some pixels."""
    relief = regions.relief
    arms = relief.places_mm(regions.pixels(ARM))
    crops = []
    for owner, sighting in enumerate(regions.sightings, 1):
        hand = relief.places_mm(regions.pixels(owner))
        if len(hand) < _LEAST_CELLS:
            continue
        scale = min(max(sighting.palm_mm / _ADULT_PALM_MM, 0.55), 1.3)
        level_mm = float(np.partition(hand[:, 2], len(hand) // 2)[len(hand) // 2])
        # Pixels lie further apart on the far side of a tilted view, and closer on a raised hand.
        origin = np.array([*sighting.knuckles_mm, level_mm], np.float32)
        depth_mm, drop_mm = relief.depth_mm(origin), max(relief.surface.camera_height_mm - level_mm, 1)
        spacing_mm = regions.stride_px * depth_mm / relief.frame.camera.fx * abs(depth_mm / drop_mm) ** 0.5
        cover, rise_mm = _splat(hand, arms, origin, sighting.heading, scale, float(spacing_mm))
        place_mm = np.array([*sighting.knuckles_mm, -relief.surface.camera_height_mm]) @ axes(relief.surface)
        crops.append(Crop(cover, rise_mm, level_mm, scale, sighting, owner, place_mm))
    return crops


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _splat(
    hand: Floats, arms: Floats, origin: Floats, ahead: Floats, scale: float, spacing_mm: float
) -> tuple[Floats, Floats]:
    cover, rise = np.zeros((ROWS, COLUMNS), np.float32), np.zeros((ROWS, COLUMNS), np.float32)
    spacing = spacing_mm / scale / CELL_MM
    reach = min(max(1.2 * spacing, 1.0), 4.0)
    for points, arm in ((hand, False), (arms, True)):
        for k in range(len(points)):
            x, y = (points[k, 0] - origin[0]) / scale, (points[k, 1] - origin[1]) / scale
            x, y, z = (
                x * ahead[1] - y * ahead[0],
                x * ahead[0] + y * ahead[1],
                (points[k, 2] - origin[2]) / scale,
            )
            # Forearm pixels have no owner: those in line behind the palm are taken for this hand's.
            if abs(z) > 90 or (arm and (y > -45 or abs(x) > 20 - 0.3 * y)):
                continue
            column, row = x / CELL_MM + (COLUMNS - 1) / 2, y / CELL_MM + _KNUCKLE_ROW
            for j in range(max(int(row - reach + 1), 0), min(int(row + reach) + 1, ROWS)):
                for i in range(max(int(column - reach + 1), 0), min(int(column + reach) + 1, COLUMNS)):
                    weight = max(1 - abs(j - row) / reach, 0) * max(1 - abs(i - column) / reach, 0)
                    cover[j, i] += weight
                    rise[j, i] += weight * z
    for j in range(ROWS):
        for i in range(COLUMNS):
            rise[j, i] /= max(cover[j, i], 1e-6)
            cover[j, i] = min(1.4 * cover[j, i] * (spacing / reach) ** 2, 1)
    return cover, rise
