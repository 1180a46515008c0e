"""Finding the conductor: a head above a chest, with room on both sides of it."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from vision.conducting.palms.cloud import FAR_M, Cloud, Floats

_CLEAR_M = 0.13
"""How far behind the face a wall must be, and how far in front of it a hand."""
_SEARCH_M = 0.2
_TO_FIND, _TO_KEEP = 0.75, 0.5
_HEAD_TO_CHEST_M = 0.27
_HALF_SHOULDERS_M = 0.17


def _probes() -> Floats:
    """Rows of metres right and down from the middle of the face, and 1 for body or -1 for air.

    Those in the air come first, as they rule out most places. Both kinds fit a child and a tall adult.
    """
    ring = np.exp(1j * np.linspace(0.85 * np.pi, 2.15 * np.pi, 9))
    face = 0.04 * np.exp(2j * np.pi * np.arange(6) / 6)
    chest = np.add.outer([-0.08, -0.04, 0.04, 0.08], [0.22j, 0.28j, 0.36j]).ravel()
    air, body = (
        np.concatenate([0.17 * ring[1:-1], 0.125 * ring]),
        np.concatenate([face, [0.1j, 0.16j], chest]),
    )
    places = np.concatenate([air, body])
    return np.column_stack([places.real, places.imag, [-1] * len(air) + [1] * len(body)]).astype(np.float32)


_PROBES = _probes()


@dataclass(frozen=True)
class Trunk:
    """Points on the side of the body that the camera sees."""

    face_m: Floats
    chest_m: Floats

    @property
    def down(self) -> Floats:
        return (self.chest_m - self.face_m) / np.linalg.norm(self.chest_m - self.face_m)

    @property
    def shoulders_m(self) -> Floats:
        """Shape (2, 3): where they are on somebody of usual build who faces the camera."""
        middle = self.face_m + 0.7 * (self.chest_m - self.face_m)
        return (middle + np.outer([1, -1], [_HALF_SHOULDERS_M, 0, 0])).astype(np.float32)


def find_trunk(cloud: Cloud, last: Trunk | None) -> Trunk | None:
    """The one near `last`, even behind a passing hand; or else the nearest person."""
    if last is not None:
        depth_m = float(last.face_m[2])
        guesses_m = np.full_like(cloud.depth_m, FAR_M)
        guesses_m[cloud.window(last.face_m, _SEARCH_M)] = depth_m
        fits = _fits(cloud.depth_m, guesses_m, _PROBES, cloud.cells(1, 1), _TO_KEEP)
        if fits.any() and (trunk := _placed(cloud, fits, depth_m)):
            return trunk
    fits = _fits(cloud.depth_m, cloud.depth_m, _PROBES, cloud.cells(1, 1), _TO_FIND)
    if not fits.any():
        return None
    best = np.unravel_index(np.argmax((fits - 0.1 * cloud.depth_m + FAR_M) * (fits > 0)), fits.shape)
    own = np.zeros_like(fits)
    window = cloud.window(cloud.points_m[best], _SEARCH_M)
    own[window] = fits[window]
    return _placed(cloud, own, float(cloud.depth_m[best]))


def _placed(cloud: Cloud, fits: Floats, depth_m: float) -> Trunk | None:
    rows, columns = np.nonzero(fits)
    weights = np.exp(25 * fits[rows, columns].astype(float))
    face_m = cloud.point(np.average(rows, weights=weights), np.average(columns, weights=weights), depth_m)
    chest_m = face_m - np.array([0, _HEAD_TO_CHEST_M, 0], np.float32)
    face, chest = cloud.depth_m[cloud.window(face_m, 0.06)], cloud.depth_m[cloud.window(chest_m, 0.1)]
    face, chest = face[abs(face - depth_m) < _CLEAR_M], chest[abs(chest - depth_m) < 2 * _CLEAR_M]
    if not chest.size:
        return None
    # An arm across the chest is nearer than it, so the farther readings count.
    chest_depth_m = float(np.sort(chest)[chest.size * 3 // 5])
    face_depth_m = float(np.median(face)) if face.size else depth_m
    return Trunk(face_m * (face_depth_m / depth_m), chest_m * (chest_depth_m / depth_m))


@njit(cache=True, nogil=True)
def _fits(depth_m: Floats, guesses_m: Floats, probes: Floats, cells_a_radian: float, least: float) -> Floats:
    """How well a face at each cell's guessed distance fits, up to 1; 0 where that is under `least`."""
    rows, columns = depth_m.shape
    fits = np.zeros((rows, columns), np.float32)
    for row in range(rows):
        for column in range(columns):
            guess, fit = guesses_m[row, column], 1.0
            if guess == FAR_M:
                continue
            scale = cells_a_radian / guess
            for k in range(len(probes)):
                across, down, kind = probes[k, 0], probes[k, 1], probes[k, 2]
                r, c = round(row + down * scale), round(column + across * scale)
                # From above or below, the chest is at another distance than the face.
                slack = _CLEAR_M + 0.5 * max(down, 0.0)
                behind = depth_m[r, c] - guess if 0 <= r < rows and 0 <= c < columns else -FAR_M
                if behind < -slack:
                    fit -= 0.6 / len(probes)
                elif (behind > slack) == (kind > 0):
                    fit -= 2 / len(probes)
                if fit < least:
                    break
            else:
                fits[row, column] = fit
    return fits
