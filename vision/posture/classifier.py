"""A student's posture model, as it is stored and run. `teach.learn` makes one."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.errors import InputError
from vision.io.models import read_model, write_model
from vision.posture.sight import Floats

_KIND, _VERSION = "posture", 1
_SHARPNESS = 2.0
_ARRAYS = ("mean", "projection", "support", "weights", "biases")


@dataclass(frozen=True)
class Classifier:
    """One radial-basis SVM a label, each against the rest, on a linear projection of the features."""

    labels: tuple[str, ...]
    descriptor: str
    mean: Floats
    projection: Floats
    """Shape (features, dimensions), scaled so that the kernel is exp(-squared distance)."""
    support: Floats
    weights: Floats
    """Shape (support vectors, labels)."""
    biases: Floats

    def chances(self, features: Floats) -> Floats:
        """Shape (n, labels), each row summing to 1: a softmax of the SVMs' margins, not a calibrated odds."""
        offsets = features - self.mean
        points = np.where(np.isnan(offsets), np.float32(0), offsets) @ self.projection
        gaps2 = np.einsum("ij,ij->i", self.support, self.support) - 2 * points @ self.support.T
        gaps2 += (points**2).sum(axis=1, keepdims=True)
        margins = np.exp(-gaps2) @ self.weights + self.biases
        odds = np.exp(_SHARPNESS * (margins - margins.max(axis=1, keepdims=True)))
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, features: Floats) -> NDArray[np.str_]:
        return np.array(self.labels)[self.chances(features).argmax(axis=1)]

    def save(self, path: Path) -> None:
        write_model(path, _KIND, _VERSION, vars(self))

    @classmethod
    def load(cls, path: Path, widths: dict[str, int]) -> "Classifier":
        """`widths` is the number of features that each known descriptor gives."""
        stored = read_model(path, _KIND, _VERSION)
        try:
            labels, descriptor = tuple(str(label) for label in stored["labels"]), str(stored["descriptor"])
            arrays = [stored[name].astype(np.float32) for name in _ARRAYS]
            width, (vectors, dimensions) = widths[descriptor], stored["support"].shape
        except (KeyError, TypeError, ValueError) as error:
            raise InputError("the model is damaged: a part of it is missing or unknown") from error
        shapes = [
            (width,),
            (width, dimensions),
            (vectors, dimensions),
            (vectors, len(labels)),
            (len(labels),),
        ]
        fitting = all(
            a.shape == shape and np.isfinite(a).all() for a, shape in zip(arrays, shapes, strict=True)
        )
        if not fitting or len(labels) < 2 or not all(labels):
            raise InputError("the model is damaged: its parts do not fit together")
        return cls(labels, descriptor, *arrays)
