"""Histograms of oriented gradients, which hardly change with the light."""

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.movement.picture import Grey

Features = NDArray[np.float32]

CELL_PX = 4
_BINS = 12
CHANNELS = _BINS + _BINS // 2 + 1
_FAINT = 30.0
"""The strength of a cell that holds only noise."""


def features(patch: Grey) -> Features:
    """Shape (CHANNELS, rows, columns) of cells: gradients with their sign, without it, and brightness."""
    across, down = (cv2.Sobel(patch, cv2.CV_32F, x, 1 - x, ksize=1) for x in (1, 0))
    strength, angle = cv2.cartToPolar(across, down)
    return _cells(patch, strength, angle)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _cells(patch: Grey, strength: NDArray, angle: NDArray) -> Features:
    rows, columns = patch.shape[0] // CELL_PX, patch.shape[1] // CELL_PX
    # A pixel is shared among the nearest bins and cells, so that a shift of a fraction of a cell shows.
    # The slot after the bins takes what wraps round, and the last one brightness.
    cells = np.zeros((rows + 2, (columns + 2) * (_BINS + 2)), np.float32)
    line = np.empty(cells.shape[1], np.float32)
    one = np.float32(1)
    for y in range(rows * CELL_PX):
        line[:] = 0
        for x in range(columns * CELL_PX):
            turn = angle[y, x] * np.float32(_BINS / (2 * np.pi) - 1e-5)
            which = np.uint32(turn)
            upper = strength[y, x] * (turn - np.float32(which))
            lower = strength[y, x] - upper
            right = (np.float32((x + 2) % CELL_PX) + np.float32(0.5)) / np.float32(CELL_PX)
            cell = np.uint32((x + 2) // CELL_PX * (_BINS + 2))
            line[np.uint32(cell + which)] += lower * (one - right)
            line[np.uint32(cell + which + 1)] += upper * (one - right)
            line[np.uint32(cell + _BINS + 1)] += np.float32(patch[y, x]) * (one - right)
            line[np.uint32(cell + which + _BINS + 2)] += lower * right
            line[np.uint32(cell + which + _BINS + 3)] += upper * right
            line[np.uint32(cell + 2 * _BINS + 3)] += np.float32(patch[y, x]) * right
        row, below = (y + 2) // CELL_PX, np.float32(((y + 2) % CELL_PX + 0.5) / CELL_PX)
        for i in range(len(line)):
            cells[row, i] += line[i] * (one - below)
        for i in range(len(line)):
            cells[row + 1, i] += line[i] * below

    bins = cells.reshape(rows + 2, columns + 2, _BINS + 2)
    energy = np.zeros((rows + 2, columns + 2), np.float32)
    for row in range(rows + 2):
        for column in range(columns + 2):
            bins[row, column, 0] += bins[row, column, _BINS]
            for i in range(_BINS // 2):
                energy[row, column] += (bins[row, column, i] + bins[row, column, i + _BINS // 2]) ** 2
    out = np.empty((CHANNELS, rows, columns), np.float32)
    for row in range(rows):
        for column in range(columns):
            around = light = np.float32(0)
            for y in range(row, row + 3):
                for x in range(column, column + 3):
                    around += energy[y, x]
                    light += bins[y, x, _BINS + 1]
            scale = one / np.sqrt(around / np.float32(9) + np.float32(_FAINT**2))
            for i in range(_BINS // 2):
                one_way, other = bins[row + 1, column + 1, i], bins[row + 1, column + 1, i + _BINS // 2]
                out[i, row, column] = min(one_way * scale, np.float32(0.5))
                out[i + _BINS // 2, row, column] = min(other * scale, np.float32(0.5))
                out[i + _BINS, row, column] = min((one_way + other) * scale, np.float32(0.5))
            lighter = (9 * bins[row + 1, column + 1, _BINS + 1] - light) / (9 * CELL_PX**2)
            inside = 0 < row < rows - 1 and 0 < column < columns - 1
            out[-1, row, column] = max(min(lighter * scale * 4, 0.5), -0.5) if inside else 0
    return out
