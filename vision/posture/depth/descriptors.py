"""The paper's two descriptions of a hand's shape: histograms of normal vectors, and of gradients."""

import math
from collections.abc import Callable

import numpy as np
from numba import njit

from vision.posture.sight import Floats


def honv(
    heights: Floats, cover: Floats, cell_px: int = 8, azimuths: int = 8, zeniths: int = 4, block: int = 1
) -> Floats:
    """Histograms of oriented normal vectors, L1-sqrt normalised over blocks of `block` cells a side.

    `heights` are in the unit of a pixel's width, and `cover` is 0-1 for how much of each pixel is hand.
    """
    return _l1_sqrt(_histograms(heights, cover, cell_px, azimuths, zeniths), block, cell_px**2 / 8)


def hog(heights: Floats, cover: Floats, cell_px: int = 8, orientations: int = 9, block: int = 2) -> Floats:
    """Histograms of oriented gradients, with the same inputs and normalisation as `honv`."""
    # Directions are signed: a hand that slopes up and one that slopes down are different postures.
    return _l1_sqrt(_histograms(heights, cover, cell_px, orientations, 1), block, cell_px**2 / 16)


DESCRIPTORS: dict[str, Callable[[Floats, Floats], Floats]] = {"honv": honv, "hog": hog}


@njit(inline="always")
def _arctan2(y: float, x: float) -> float:
    """Within a quarter of a degree, which is plenty for bins and several times quicker."""
    ratio = min(abs(x), abs(y)) / (max(abs(x), abs(y)) + 1e-12)
    angle = ratio * (math.pi / 4 + 0.273 * (1 - ratio))
    angle = math.pi / 2 - angle if abs(y) > abs(x) else angle
    return math.copysign(math.pi - angle if x < 0 else angle, y)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _histograms(heights: Floats, cover: Floats, cell: int, azimuths: int, zeniths: int) -> Floats:
    """Shape (rows, columns, bins). With one zenith bin, votes are weighted by the gradient's strength."""
    rows, columns = heights.shape[0] // cell, heights.shape[1] // cell
    out = np.zeros((rows, columns, zeniths * azimuths), np.float32)
    for v in range(1, min(rows * cell, heights.shape[0] - 1)):
        for u in range(1, min(columns * cell, heights.shape[1] - 1)):
            weight = min(cover[v, u - 1], cover[v, u + 1], cover[v - 1, u], cover[v + 1, u])
            if weight <= 0:
                continue
            dx, dy = (heights[v, u + 1] - heights[v, u - 1]) / 2, (heights[v + 1, u] - heights[v - 1, u]) / 2
            slope = math.sqrt(dx * dx + dy * dy)
            if zeniths == 1:
                weight *= slope
            # Each vote is shared between neighbouring bins, so that a small turn makes a small change.
            azimuth = (_arctan2(dy, dx) / (2 * math.pi) + 1) * azimuths
            zenith = min(max(_arctan2(slope, 1.0) / (math.pi / 2) * zeniths - 0.5, 0.0), zeniths - 1.0)
            a, z = int(azimuth), int(zenith)
            bins = out[v // cell, u // cell]
            for ring, share in ((z, 1 - (zenith - z)), (min(z + 1, zeniths - 1), zenith - z)):
                bins[ring * azimuths + a % azimuths] += weight * share * (1 - (azimuth - a))
                bins[ring * azimuths + (a + 1) % azimuths] += weight * share * (azimuth - a)
    return out


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _l1_sqrt(cells: Floats, block: int, floor: float) -> Floats:
    """`floor` keeps a cell that the hand barely touches from counting as much as a full one."""
    rows, columns = cells.shape[0] - block + 1, cells.shape[1] - block + 1
    out = np.empty((rows, columns, block, block, cells.shape[2]), np.float32)
    for j in range(rows):
        for i in range(columns):
            total = cells[j : j + block, i : i + block].sum() + floor
            for jj in range(block):
                for ii in range(block):
                    for k in range(cells.shape[2]):
                        out[j, i, jj, ii, k] = math.sqrt(cells[j + jj, i + ii, k] / total)
    return out.ravel()
