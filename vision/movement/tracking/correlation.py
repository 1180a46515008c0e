"""A correlation filter that finds its target in a window of features.

It is KCF with a linear kernel, held to the target's own box as in Kiani Galoogahi, Fagg and Lucey's
background-aware filter. Plain KCF learns the whole window, and on a stage it then clings to the backdrop.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import fft

from vision.movement.tracking.features import Features

WINDOW_CELLS = 24
TARGET_CELLS = 10

Spectrum = NDArray[np.complex64]

_TAPER = np.sqrt(np.outer(*[np.hanning(WINDOW_CELLS + 2)[1:-1]] * 2)).astype(np.float32)
_STEPS = np.fft.fftfreq(WINDOW_CELLS, 1 / WINDOW_CELLS)
_DOWN = 2j * np.pi * np.fft.fftfreq(WINDOW_CELLS)
_ACROSS = 2j * np.pi * np.fft.rfftfreq(WINDOW_CELLS)
_PEAK = fft.rfft2(np.exp(-(_STEPS[:, None] ** 2 + _STEPS**2) / (2 * 0.75**2)).astype(np.float32)).real
_HALVES = np.r_[1, [2] * (WINDOW_CELLS // 2 - 1), 1] / WINDOW_CELLS**2
_STIFFNESS = (200.0, 2000.0)
_OUTWARDS = (abs(np.arange(WINDOW_CELLS) - (WINDOW_CELLS - 1) / 2) / (TARGET_CELLS / 2)) ** 4
_MASK = np.interp((_OUTWARDS[:, None] + _OUTWARDS) ** (1 / 4), [0.9, 1.3], [1, 0]).astype(np.float32)
"""The box, with round corners and a soft edge."""


def spectrum(window: Features) -> Spectrum:
    return fft.rfft2(window * _TAPER)


def centred(window: Spectrum, offset: complex) -> Spectrum:
    """The window as it would be if it were cut `offset` cells further on."""
    return window * np.outer(np.exp(_DOWN * offset.imag), np.exp(_ACROSS * offset.real)).astype(np.complex64)


class Filter:
    def __init__(self, window: Spectrum) -> None:
        """Learn to answer with a sharp peak to the target in the middle of a window, and to nothing else."""
        conjugate = window.conj()
        power = (window * conjugate).real.sum(axis=0)
        # Two rounds of ADMM: fit each frequency freely, cut that down to the box, and fit again near it.
        free = window * (_PEAK / (power + _STIFFNESS[0]))
        held = fft.rfft2(fft.irfft2(free) * _MASK)
        near = held + (held - free) * (_STIFFNESS[0] / _STIFFNESS[1])
        near += window * ((_PEAK - (conjugate * near).sum(axis=0)) / (power + _STIFFNESS[1]))
        self._weights = near.conj()
        self._own = 0j, 1.0
        # A filter that is not fitted to the end answers its own window weakly and a little off centre.
        self._own = self.find(window)

    def find(self, window: Spectrum) -> tuple[complex, float]:
        """The target's offset from the middle, x + iy in cells, and the answer's height: 1 if unchanged."""
        answer = (self._weights * window).sum(axis=0)
        row, column = divmod(int(fft.irfft2(answer).argmax()), WINDOW_CELLS)
        x, y, height = _top(answer, _STEPS[column], _STEPS[row])
        return complex(x, y) - self._own[0], height / max(self._own[1], 1e-9)


@njit(cache=True, nogil=True, fastmath=True)
def _top(answer: Spectrum, x: float, y: float) -> tuple[float, float, float]:
    """Newton's method on the Fourier series finds the top between the cells, and its height."""
    for _ in range(2):
        height = dx = dy = dxx = dxy = dyy = 0.0
        turn = np.exp(_ACROSS[1] * x)
        for row in range(answer.shape[0]):
            phase, down = np.exp(_DOWN[row] * y), _DOWN[row].imag
            for column in range(answer.shape[1]):
                term, across = answer[row, column] * phase * _HALVES[column], _ACROSS[column].imag
                phase *= turn
                height, dx, dy = height + term.real, dx - across * term.imag, dy - down * term.imag
                dxx -= across * across * term.real
                dxy -= across * down * term.real
                dyy -= down * down * term.real
        determinant = dxx * dyy - dxy * dxy
        if dxx < 0 and determinant > 0:
            x -= min(max((dyy * dx - dxy * dy) / determinant, -0.5), 0.5)
            y -= min(max((dxx * dy - dxy * dx) / determinant, -0.5), 0.5)
    return x, y, height
