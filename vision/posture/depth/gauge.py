"""Two small networks that read a whole crop: is it a hand and which, and how is it held.

A camera overhead sees skin, not joints, and never the fingertips of a curved hand. The simulator knows
them, so the networks learn from it the step from the one to the other.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.posture.depth.crop import COLUMNS, ROWS, Crop
from vision.posture.sight import Floats

NO_HAND, LEFT_HAND, RIGHT_HAND = range(3)


class Measures(NamedTuple):
    wrist_height_mm: float
    """From the keys to the wrist's centre."""
    arch_height_mm: float
    """From the keys to the centres of the knuckles."""
    wrist_angle_deg: float
    """Between forearm and palm; positive when the hand is bent back, as over a low wrist."""
    bend_deg: float
    tip_height_mm: float
    """Of the fingertips, at rest."""
    size: float
    """An adult's hand is 1."""


_UNITS = np.array([8, 8, 12, 20, 20, 0.12], np.float32)


@dataclass(frozen=True)
class Network:
    """A perceptron with two hidden layers. Each array is a layer's weights, with its biases as a last row."""

    first: Floats
    second: Floats
    third: Floats

    def __call__(self, inputs: Floats) -> Floats:
        for layer in (self.first, self.second):
            inputs = np.maximum(inputs @ layer[:-1] + layer[-1], 0)
        return inputs @ self.third[:-1] + self.third[-1]


def network_input(crop: Crop) -> Floats:
    seen = crop.sighting
    extras = [
        crop.level_mm / crop.scale / 25 - 2.5,
        (crop.scale - 0.9) * 8,
        seen.rightness * (-3 if crop.mirrored else 3),
        (seen.chance - 0.8) * 12,
        seen.area_mm2 / crop.scale**2 / 2500 - 3,
    ]
    return _halved(crop.cover, crop.rise_mm, np.array(extras))


@njit(cache=True, nogil=True, fastmath=True)
def _halved(cover: Floats, rise_mm: Floats, extras: NDArray) -> Floats:
    """The cover at half the resolution, then the same of cover times height, then the extras."""
    cells = ROWS * COLUMNS // 4
    out = np.empty(2 * cells + len(extras), np.float32)
    for cell in range(cells):
        row, column = divmod(cell, COLUMNS // 2)
        covered = raised = 0.0
        for j in range(2 * row, 2 * row + 2):
            for i in range(2 * column, 2 * column + 2):
                covered += cover[j, i]
                raised += cover[j, i] * rise_mm[j, i]
        out[cell], out[cells + cell] = covered / 4 - 0.3, raised / 80
    for k in range(len(extras)):
        out[2 * cells + k] = extras[k]
    return out


def identify(network: Network, crops: list[Crop]) -> tuple[Floats, Floats]:
    """Each crop's log-odds of being a hand, and of being a right rather than a left one."""
    scores = network(np.array([network_input(view) for crop in crops for view in (crop, crop.mirror())]))
    # Averaging with the mirror image leaves the network no favourite side.
    both = (scores[0::2] + scores[1::2][:, [NO_HAND, RIGHT_HAND, LEFT_HAND]]) / 2
    hand = np.logaddexp(both[:, LEFT_HAND], both[:, RIGHT_HAND]) - both[:, NO_HAND]
    return hand, both[:, RIGHT_HAND] - both[:, LEFT_HAND]


def measure(network: Network, left_crop: Crop) -> Measures:
    factor, shift = _scaling(left_crop)
    return Measures(*(network(network_input(left_crop)) * factor + shift).tolist())


def measure_target(left_crop: Crop, measures: Measures) -> NDArray:
    """What the network must give for `measure` to return these measures."""
    factor, shift = _scaling(left_crop)
    return (np.array(measures) - shift) / factor


def _scaling(crop: Crop) -> tuple[NDArray, NDArray]:
    level, scale = crop.level_mm, crop.scale
    factor = _UNITS * np.array([scale, scale, 1, 1, scale, scale])
    return factor, np.array([level - 15 * scale, level - 5 * scale, 5, 35, level - 55 * scale, scale])
