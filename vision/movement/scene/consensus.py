"""The one movement that most points share. OpenCV's RANSAC would cost ten times as much."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

_AGREE_PX = 0.35


@njit(cache=True, nogil=True, error_model="numpy")
def consensus(
    old: NDArray[np.complex64], new: NDArray[np.complex64]
) -> tuple[float, complex, int, int, complex]:
    """The zoom and shift that take points, x + iy, from `old` to `new`.

    Also how many agree; how many stayed where they were; and the standard deviations of those that agree.
    """
    count = len(old)
    turn, shift, best = 1 + 0j, 0j, 0.0
    # Each point and one far down the list propose a movement. It may turn, as a hand-held camera does.
    for tried in range(2 * count):
        i, j = tried % count, (tried + count // 2 - tried // count * (count // 6)) % count
        if i != j:
            factor = complex(new[i] - new[j]) / complex(old[i] - old[j])
            offset, votes = new[i] - factor * old[i], 0.0
            for k in range(count):
                miss = factor * old[k] + offset - new[k]
                votes += max(1 - (miss.real**2 + miss.imag**2) / _AGREE_PX**2, 0)
            if votes > best:
                turn, shift, best = factor, offset, votes
    middle = spread = 0j
    agreeing = 0
    for _ in range(4):
        weights = power = 0.0
        middle = new_middle = cross = plain = spread = 0j
        agreeing = 0
        for k in range(count):
            miss = abs(turn * old[k] + shift - new[k]) / _AGREE_PX
            if miss < 1:
                # Performers who have hardly moved agree too, but less closely than the background.
                weight, point = 1 / (1 + (3 * miss) ** 2), complex(old[k])
                weights, agreeing = weights + weight, agreeing + 1
                middle, new_middle = middle + weight * point, new_middle + weight * new[k]
                cross, power = cross + weight * point.conjugate() * new[k], power + weight * abs(point) ** 2
                plain, spread = plain + point, spread + complex(point.real**2, point.imag**2)
        if agreeing < 3:
            return 1.0, 0j, 0, 0, 0j
        middle, new_middle = middle / weights, new_middle / weights
        turn = (cross / weights - middle.conjugate() * new_middle) / (power / weights - abs(middle) ** 2)
        shift = new_middle - turn * middle
        spread = (spread - complex(plain.real**2, plain.imag**2) / agreeing) / agreeing
    reach, stayed = 0.0, 0
    for k in range(count):
        reach += abs(turn * old[k] + shift - old[k]) / count
    for k in range(count):
        stayed += abs(new[k] - old[k]) < reach / 4
    spread = complex(abs(spread.real) ** 0.5, abs(spread.imag) ** 0.5)
    return abs(turn), shift + (turn - abs(turn)) * middle, agreeing, stayed, spread
