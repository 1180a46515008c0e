"""A correlation filter that finds its target in a window of features.

It is KCF with a linear kernel, held to the target's own box as in Kiani Galoogahi, Fagg and Lucey's
background-aware filter. Plain KCF learns the whole window, and on a stage it then clings to the backdrop.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from vision.movement.tracking.features import Features

WINDOW_CELLS = 32
TARGET_CELLS = 10

Spectrum = NDArray[np.complex64]

_TAPER = np.outer(*[np.hanning(WINDOW_CELLS + 2)[1:-1]] * 2).astype(np.float32)
_STEPS = np.fft.fftfreq(WINDOW_CELLS, 1 / WINDOW_CELLS)
_DOWN = 2j * np.pi * np.fft.fftfreq(WINDOW_CELLS)
_ACROSS = 2j * np.pi * np.fft.rfftfreq(WINDOW_CELLS)
_PEAK = fft.rfft2(np.exp(-(_STEPS[:, None] ** 2 + _STEPS**2) / (2 * 0.75**2)).astype(np.float32)).real
_HALVES = np.r_[1, [2] * (WINDOW_CELLS // 2 - 1), 1] / WINDOW_CELLS**2
_ORDERS = np.arange(3)[:, None]
_STIFFNESS = (300.0, 3000.0)
_OUTWARDS = (abs(np.arange(WINDOW_CELLS) - (WINDOW_CELLS - 1) / 2) / (TARGET_CELLS / 2)) ** 4
_MASK = np.interp((_OUTWARDS[:, None] + _OUTWARDS) ** (1 / 4), [0.95, 1.45], [1, 0]).astype(np.float32)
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
        # Two rounds of ADMM: fit each frequency freely, cut the result down to the box, and fit again near it.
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
        heights = fft.irfft2(answer)
        row, column = divmod(int(heights.argmax()), WINDOW_CELLS)
        x, y, height = _STEPS[column], _STEPS[row], float(heights[row, column])
        # Newton's method on the Fourier series finds the top between the cells.
        for _ in range(2):
            down, across = (
                _DOWN**_ORDERS * np.exp(_DOWN * y),
                _ACROSS**_ORDERS * np.exp(_ACROSS * x) * _HALVES,
            )
            (height, dx, dxx), (dy, dxy, _), (dyy, _, _) = (down @ answer @ across.T).real.tolist()
            if dxx >= 0 or (determinant := dxx * dyy - dxy**2) <= 0:
                break
            x -= min(max((dyy * dx - dxy * dy) / determinant, -0.5), 0.5)
            y -= min(max((dxx * dy - dxy * dx) / determinant, -0.5), 0.5)
        return complex(x, y) - self._own[0], height / max(self._own[1], 1e-9)
