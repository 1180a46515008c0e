"""A model from examples of good posture alone: whatever lies far from them is unusual."""

import numpy as np
from numpy.typing import NDArray

from vision.posture.categories import UNUSUAL
from vision.posture.classifier import Classifier
from vision.posture.sight import MEASURED, Floats

_LEAST_SPREAD = 0.075
"""Of each measure, about 2 mm: one take shows less variety than the same student will on another day."""

_USUAL_WITHIN = 3.8
"""Standard deviations."""


def learn_usual(
    centred: Floats, mean: Floats, classes: NDArray, names: tuple[str, ...], descriptor: str
) -> Classifier:
    """One Gaussian a label over the measures, written as a Classifier with one support vector for each."""
    measures = centred[:, -MEASURED:]
    centres = np.array([measures[classes == index].mean(axis=0) for index in range(len(names))])
    spreads, directions = np.linalg.eigh(np.cov((measures - centres[classes]).T))
    whiten = directions / np.sqrt(spreads + _LEAST_SPREAD**2) / _USUAL_WITHIN
    projection = np.zeros((len(mean), MEASURED))
    projection[-MEASURED:] = whiten
    # The kernel is 1/e at the border, and there a label's margin meets that of "unusual".
    gain = 5.0
    weights, biases = gain * np.eye(len(names), len(names) + 1), np.append(np.zeros(len(names)), gain / np.e)
    arrays = (array.astype(np.float32) for array in (mean, projection, centres @ whiten, weights, biases))
    return Classifier((*names, UNUSUAL.label), descriptor, *arrays)
