"""Small networks that read the depth round a point: one says whether a palm is near, one just where it is.

A walk over the body's surface to its farthest ends put only a fifth of palms within 3 cm: it cannot tell a
fist from an outstretched hand, and loses a forearm that hides its own elbow.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.conducting.palms.cloud import Cloud, Floats, project
from vision.conducting.palms.trunk import Trunk
from vision.io.models import read_model, write_model

FOLDER = Path(__file__).parent
NEAR_M = 0.07
"""The seeker's answer falls off from a palm like a bell curve of this width."""
STEP_M = 0.05
"""The unit of the placer's answer."""

_KIND, _VERSION = "palms", 1
_REACH_M = 1.0


def _spiral(count: int, radius_m: float, crowding: float) -> Floats:
    """Places spread like a sunflower's seeds; closer together in the middle if `crowding` is over 0.5."""
    turns = np.arange(count)
    places = radius_m * (turns / count) ** crowding * np.exp(2.399963j * turns)
    return np.column_stack([places.real, places.imag]).astype(np.float32)


@dataclass(frozen=True)
class Network:
    name: str
    places_m: Floats
    depth_range_m: float

    def features(self, cloud: Cloud, trunk: Trunk, points_m: Floats, flips: NDArray | int = 1) -> Floats:
        """Depth behind each point at the places round it, and where the point is beside the trunk.

        A flip of -1 reads as in a mirror, so that a left hand looks like a right one.
        """
        mirror = np.ones_like(points_m)
        mirror[:, 0] = flips
        centres = project(cloud.camera, points_m) / cloud.stride_px
        scales = mirror[:, :2] * cloud.cells(1, 1) / points_m[:, 2:]
        rows, columns = (
            np.clip(centres[:, [axis]] + scales[:, [axis]] * self.places_m[:, axis], 0, side - 1).astype(int)
            for axis, side in zip((1, 0), cloud.depth_m.shape, strict=True)
        )
        behind = (cloud.depth_m[rows, columns] - points_m[:, 2:]) / np.float32(self.depth_range_m)
        beside = [(points_m - landmark_m) * mirror * 4 for landmark_m in (trunk.chest_m, trunk.face_m)]
        return np.hstack([np.tanh(behind), *beside], dtype=np.float32)

    def __call__(self, features: Floats) -> Floats:
        *hidden, (weights, biases) = _layers(self.name)
        for inner_weights, inner_biases in hidden:
            features = np.maximum(features @ inner_weights + inner_biases, 0)
        return features @ weights + biases

    def save(self, folder: Path, weights: list[Floats], biases: list[Floats]) -> None:
        layers = [np.vstack(layer).astype(np.float16) for layer in zip(weights, biases, strict=True)]
        write_model(
            folder / f"{self.name}.npz", _KIND, _VERSION, {f"layer{n}": v for n, v in enumerate(layers)}
        )


SEEKER = Network("seeker", _spiral(150, 0.5, 0.9), 0.25)
"""For a point of the surface, how near the left palm and the right are, from 0 to 1."""
PLACER = Network("placer", _spiral(260, 0.27, 0.72), 0.14)
"""For a point near a palm, the way to its middle."""


@cache
def _layers(name: str) -> list[tuple[Floats, Floats]]:
    arrays = read_model(FOLDER / f"{name}.npz", _KIND, _VERSION)
    layers = [arrays[key].astype(np.float32) for key in sorted(arrays)]
    return [(layer[:-1], layer[-1]) for layer in layers]


def within_reach(cloud: Cloud, trunk: Trunk, every: int) -> Floats:
    """Points of the surface, from one row and column in `every`, where a palm could be."""
    points_m = cloud.points_m[cloud.window(trunk.chest_m, 1.4 * _REACH_M)][::every, ::every].reshape(-1, 3)
    offsets_m = points_m - trunk.chest_m
    return points_m[np.einsum("ij,ij->i", offsets_m, offsets_m) < _REACH_M**2]
