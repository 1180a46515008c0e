"""Fitting planes to points of which most may lie elsewhere."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Plane = NDArray[np.float64]
"""(a, b, c) of z = a x + b y + c."""

_TRIES = 160
_SAMPLE = 900


def normal(plane: Plane) -> NDArray[np.float64]:
    """The unit normal on the side of greater z."""
    return np.array([-plane[0], -plane[1], 1]) / np.sqrt(1 + plane[0] ** 2 + plane[1] ** 2)


def gaps(points: NDArray, plane: Plane) -> NDArray:
    """Signed distances of points, shape (n, 3), from a plane."""
    return (points[:, 2] - points[:, :2] @ plane[:2] - plane[2]) * normal(plane)[2]


def fit_plane(
    points: NDArray, weights: NDArray, tolerance: float, steepest_deg: float, rng: Generator
) -> Plane | None:
    """The plane with the most weight within `tolerance`: RANSAC, then reweighted least squares."""
    if len(points) < 12 or not weights.sum() > 0:
        return None
    sample = points[rng.choice(len(points), _SAMPLE, p=weights / weights.sum(dtype=float))]
    # Two of each triple are the nearest of a handful, so that a strip as narrow as the keys gets its share.
    first = sample[:_TRIES]
    others = sample[rng.integers(_SAMPLE, size=(2, _TRIES, 4))] - first[:, None]
    nearest = np.take_along_axis(others, (others**2).sum(axis=3).argmin(axis=2)[..., None, None], axis=2)[
        :, :, 0
    ]
    normals = np.cross(nearest[0], nearest[1])
    lengths = np.linalg.norm(normals, axis=1)
    usable = np.abs(normals[:, 2]) > np.cos(np.radians(steepest_deg)) * lengths
    if not usable.any():
        return None
    normals, first = normals[usable] / lengths[usable, None], first[usable]
    offsets = (normals * first).sum(axis=1)
    best = np.minimum(np.abs(sample @ normals.T - offsets), tolerance).sum(axis=0).argmin()
    plane = np.array([-normals[best, 0], -normals[best, 1], offsets[best]], float) / normals[best, 2]
    return refit_plane(points, weights, tolerance, plane)


def refit_plane(points: NDArray, weights: NDArray, tolerance: float, plane: Plane) -> Plane:
    """Least squares over the points near a plane, reweighted as it moves."""
    design = np.column_stack([points[:, :2], np.ones(len(points))])
    for _ in range(5):
        trust = weights * np.maximum(1 - (gaps(points, plane) / (1.5 * tolerance)) ** 2, 0) ** 2
        weighted = design.T * trust
        plane = plane + np.linalg.solve(
            weighted @ design + 1e-3 * np.eye(3), weighted @ (points[:, 2] - design @ plane)
        )
    return plane
