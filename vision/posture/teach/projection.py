"""The space in which examples are compared. Being linear, it does not change what oversampling makes."""

import numpy as np
from numpy.typing import NDArray

from vision.posture.sight import MEASURED, Floats

_COMPONENTS = 40


def centred(features: Floats) -> tuple[Floats, Floats]:
    """The features less their mean, and the mean. What was not seen (NaN) counts as the mean."""
    seen = np.isfinite(features)
    mean = (np.where(seen, features, 0).sum(axis=0) / np.maximum(seen.sum(axis=0), 1)).astype(np.float32)
    return np.where(seen, features - mean, np.float32(0)), mean


def principal(features: Floats, shape_weight: float = 0.5, seed: int = 0) -> Floats:
    """Passes the measures, and reduces the rest to principal components that spread `shape_weight` in all."""
    from sklearn.utils.extmath import randomized_svd

    shape = features[:, :-MEASURED]
    _, strengths, directions = randomized_svd(
        shape, min(_COMPONENTS, *shape.shape), n_iter=2, random_state=seed
    )
    spread = np.sqrt((strengths**2).sum() / len(shape)) + 1e-6
    projection = np.zeros((features.shape[1], len(directions) + MEASURED), np.float32)
    projection[: shape.shape[1], : len(directions)] = directions.T * shape_weight / spread
    projection[shape.shape[1] :, len(directions) :] = np.eye(MEASURED)
    return projection


def whitened(features: Floats, classes: NDArray) -> Floats:
    """Shrinks each direction by how much it varies within a posture, to a variance of 0.7 in all.

    Landmarks move far more with the notes played than between postures, and this is what tells the two apart.
    """
    spreads = features.std(axis=0)
    scales = np.where(spreads > 1e-4, 1 / (spreads + 1e-4), 0)
    means = np.array([features[classes == label].mean(axis=0) for label in range(classes.max() + 1)])
    variances, directions = np.linalg.eigh(np.cov(((features - means[classes]) * scales).T))
    # Few examples show little of how a posture varies, so they are trusted less.
    floor = (0.2 + 20 / len(features)) * variances.mean() + 1e-6
    projection = scales[:, None] * directions / np.sqrt(variances + floor)
    return (projection / (np.sqrt((features @ projection).var(axis=0).sum() / 0.7) + 1e-6)).astype(np.float32)
