"""A piece's profile: how its time is shared among the things that steps can be like.

It is the mean of a Gaussian kernel's features, so it compares whole distributions and ignores where in a
cycle a piece starts. Profiles are measured from that of the whole series: what every behaviour has in it,
such as rest, counts for little.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.kernel_approximation import Nystroem

from vision.behaviour.features import Steps
from vision.behaviour.series import Piece
from vision.measure.arrays import spread_rows

_LANDMARKS = 256
_DIMENSIONS = 64
_WIDTH = 0.6
_CHANCE = 0.05
"""A short piece's profile strays about this far, squared, even where nothing changes."""


def kernel_features(values: Steps) -> Steps:
    """Shape (steps, dimensions), the most telling first, with mean 0 and variances that add up to 1."""
    landmarks = values[spread_rows(len(values), _LANDMARKS)].astype(np.float64)
    kernel = Nystroem(gamma=0.5 / _WIDTH**2, n_components=len(landmarks), random_state=0).fit(landmarks)
    axes = np.linalg.svd(kernel.transform(landmarks))[2][:_DIMENSIONS]
    found = np.empty((len(values), len(axes)), np.float32)
    for start in range(0, len(values), 8192):
        block = kernel.transform(values[start : start + 8192].astype(np.float64)) @ axes.T
        # A step that is far from every landmark would else be like the mean, and like every other such step.
        found[start : start + 8192] = block / (np.linalg.norm(block, axis=1, keepdims=True) + 1e-3)
    found -= found.mean(axis=0, dtype=np.float64)
    return found / max(np.sqrt(found.var(axis=0).sum()), 1e-3)


def profiles_of(kernel: Steps, pieces: Sequence[Piece]) -> NDArray[np.float64]:
    return np.array([kernel[start:end].mean(axis=0) for start, end in pieces], np.float64)


def profile_of(kernel: Steps, pieces: Sequence[Piece]) -> NDArray[np.float64]:
    """Of all the pieces together."""
    return np.average(profiles_of(kernel, pieces), axis=0, weights=[end - start for start, end in pieces])


def size_of(profiles: NDArray) -> NDArray:
    return np.sqrt((profiles**2).sum(axis=-1, keepdims=True) + _CHANCE)


def differences(these: NDArray, those: NDArray) -> NDArray[np.float64]:
    """Shape (these, those): 0 for the same profile, and about 1 for two that have nothing to do together."""
    a, b = these / size_of(these), those / size_of(those)
    return np.maximum((a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T, 0) / 2
