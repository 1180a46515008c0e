"""How one thumbnail differs from another. These run on every frame, and must cost far less than decoding."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.movement.picture import Grey

BLOCK_PX = 12
PLAIN, STILL, SHIFTED, REPLACED = range(4)
"""A block has too little detail to tell; is where it was; has moved a little; or shows something else."""

_NOISE = 2
_LEAST_DETAIL = 3.0
_LEAST_SHIFT_PX = 0.08


class Blocks(NamedTuple):
    states: NDArray[np.uint8]
    """Shape (rows, columns). The blocks start one pixel in from the corner."""
    counts: NDArray[np.int64]
    """Of each state."""
    gain: float
    """How much lighter the typical block has become."""


def compare_blocks(old: Grey, new: Grey) -> Blocks:
    return Blocks(*_compare(old, new))


@njit(cache=True, nogil=True)
def change(old: Grey, new: Grey, profile: NDArray[np.float32]) -> tuple[float, float]:
    """The mean change beyond noise, in grey levels, and the share of pixels that clearly changed.

    The change in each column, and then in each row, is written to `profile`.
    """
    by_column, by_row = profile[: old.shape[1]], profile[old.shape[1] :]
    total = clear = 0
    by_column[:] = 0
    for y in range(old.shape[0]):
        in_row = cleared = np.int32(0)
        for x in range(old.shape[1]):
            step = np.int32(np.maximum(abs(np.int32(new[y, x]) - np.int32(old[y, x])) - _NOISE, 0))
            by_column[x] += np.float32(step)
            in_row = np.int32(in_row + step)
            cleared = np.int32(cleared + (step > 3 * _NOISE))
        by_row[y] = in_row
        total, clear = total + int(in_row), clear + int(cleared)
    return total / old.size, clear / old.size


@njit(cache=True, nogil=True, fastmath=True)
def _compare(old: Grey, new: Grey) -> tuple[NDArray, NDArray, float]:
    rows, columns = max((old.shape[0] - 2) // BLOCK_PX, 0), max((old.shape[1] - 2) // BLOCK_PX, 0)
    states, counts = np.zeros((rows, columns), np.uint8), np.zeros(4, np.int64)
    gains = np.empty(rows * columns)
    # Down each column of a row of blocks: the products of 1, both gradients and both pictures.
    sums = np.empty((14, columns * BLOCK_PX), np.float32)
    terms, block = np.empty((4, columns * BLOCK_PX), np.float32), np.empty(14)
    lit = 0
    for row in range(rows):
        sums[:] = 0
        for y in range(1 + row * BLOCK_PX, 1 + (row + 1) * BLOCK_PX):
            for x in range(sums.shape[1]):
                terms[0, x] = np.float32(old[y, x + 2]) - np.float32(old[y, x])
                terms[1, x] = np.float32(old[y + 1, x + 1]) - np.float32(old[y - 1, x + 1])
            for x in range(sums.shape[1]):
                terms[2, x], terms[3, x] = old[y, x + 1], new[y, x + 1]
            product = 4
            for i in range(4):
                for x in range(sums.shape[1]):
                    sums[i, x] += terms[i, x]
                for j in range(i + 1):
                    for x in range(sums.shape[1]):
                        sums[product, x] += terms[i, x] * terms[j, x]
                    product += 1
        for column in range(columns):
            for i in range(14):
                total = 0.0
                for x in range(BLOCK_PX):
                    total += sums[i, column * BLOCK_PX + x]
                block[i] = total / BLOCK_PX**2
            gx, gy, a, b = block[0], block[1], block[2], block[3]
            xx, xy, yy = block[4] - gx * gx, block[5] - gx * gy, block[6] - gy * gy
            xa, ya, aa = block[7] - gx * a, block[8] - gy * a, block[9] - a * a
            xb, yb, ab, bb = block[10] - gx * b, block[11] - gy * b, block[12] - a * b, block[13] - b * b
            if 24 < a < 232:
                gains[lit], lit = b / a, lit + 1
            # A straight edge cannot show movement along itself, so the weaker direction counts.
            if (xx + yy) / 2 - np.hypot((xx - yy) / 2, xy) < _LEAST_DETAIL:
                state = PLAIN
            elif ab <= 0.6 * np.sqrt(max(aa * bb, 0)) or bb < 0.02 * aa:
                state = REPLACED
            else:
                # One step of Lucas and Kanade's, once the contrast is matched. The gradients are doubled.
                contrast = np.sqrt(aa / bb)
                ex, ey = xb * contrast - xa, yb * contrast - ya
                shift_px = 2 * np.hypot(yy * ex - xy * ey, xx * ey - xy * ex) / (xx * yy - xy * xy)
                state = STILL if shift_px < _LEAST_SHIFT_PX and ab * contrast > 0.9 * aa else SHIFTED
            states[row, column] = state
            counts[state] += 1
    # An insertion sort compiles in a moment, where the library's median takes seconds.
    for i in range(1, lit):
        j = i
        while j and gains[j - 1] > gains[j]:
            gains[j - 1], gains[j], j = gains[j], gains[j - 1], j - 1
    return states, counts, gains[lit // 2] if lit > states.size // 4 else 1.0
