"""From labelled examples to a posture model."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from imblearn.over_sampling import ADASYN, SMOTE, SVMSMOTE, BorderlineSMOTE
from numpy.typing import NDArray
from sklearn.svm import SVC
from sklearn.utils.extmath import randomized_svd

from vision.errors import CamitError
from vision.posture.classifier import Classifier
from vision.posture.segment.relief import Floats

FEWEST_EXAMPLES = 6
"""An example and the five neighbours that oversampling draws towards."""

MOST_EXAMPLES = 4000
"""Of one label. An SVM's cost grows with the square, and neighbouring frames are all but the same."""

_COMPONENTS = 40

_OVERSAMPLERS: dict[str, tuple[Any, dict[str, str]]] = {
    "smote": (SMOTE, {}),
    "borderline1": (BorderlineSMOTE, {"kind": "borderline-1"}),
    "borderline2": (BorderlineSMOTE, {"kind": "borderline-2"}),
    "svm": (SVMSMOTE, {}),
    "adasyn": (ADASYN, {}),
}
OVERSAMPLERS = (*_OVERSAMPLERS, "none")


def learn(
    features: Floats,
    labels: Sequence[str],
    descriptor: str,
    measured: int,
    oversampler: str = "smote",
    seed: int = 0,
    shape_weight: float = 0.5,
    penalty: float = 10.0,
) -> tuple[Classifier, list[str]]:
    """A model, and messages about what was left out.

    The last `measured` features are used as they are. The rest are reduced to their principal components,
    with a joint spread of `shape_weight`; that keeps the SVM quick, and oversampling, being linear, is the
    same after the reduction as before it.
    """
    names, kept, messages = _usable(labels, np.random.default_rng(seed))
    features, classes = features[kept], np.searchsorted(names, np.asarray(labels)[kept])
    mean = features.mean(axis=0)
    features -= mean
    projection = _projection(features, measured, shape_weight, seed)
    points = features @ projection
    if oversampler != "none":
        points, classes = _balance(points, classes, oversampler, seed)
    weights, biases = np.zeros((len(points), len(names)), np.float32), np.zeros(len(names), np.float32)
    for index in range(len(names)):
        svm = SVC(C=penalty, gamma=1.0).fit(points, classes == index)
        weights[svm.support_, index], biases[index] = svm.dual_coef_[0], svm.intercept_[0]
    support = weights.any(axis=1)
    return Classifier(
        names, descriptor, mean, projection, points[support], weights[support], biases
    ), messages


def _usable(labels: Sequence[str], rng: np.random.Generator) -> tuple[tuple[str, ...], NDArray, list[str]]:
    """The labels with enough examples, the examples to learn from, and what to say about the other labels."""
    counts = Counter(labels)
    names = tuple(sorted(label for label, count in counts.items() if count >= FEWEST_EXAMPLES))
    messages = [
        f"{label!r} was left out: it has {count} of the {FEWEST_EXAMPLES} examples that it needs"
        for label, count in counts.items()
        if label not in names
    ]
    if len(names) < 2:
        have = ", ".join(f"{count} of {label!r}" for label, count in counts.items()) or "none"
        raise CamitError(
            f"a model needs {FEWEST_EXAMPLES} examples each of two postures, and there are {have}"
        )
    every = np.asarray(labels)
    kept = [rng.permutation(np.flatnonzero(every == name))[:MOST_EXAMPLES] for name in names]
    return names, np.sort(np.concatenate(kept)), messages


def _projection(centred: Floats, measured: int, shape_weight: float, seed: int) -> Floats:
    shape = centred[:, : centred.shape[1] - measured]
    _, strengths, directions = randomized_svd(
        shape, min(_COMPONENTS, *shape.shape), n_iter=2, random_state=seed
    )
    spread = np.sqrt((strengths**2).sum() / len(shape)) + 1e-6
    projection = np.zeros((centred.shape[1], len(directions) + measured), np.float32)
    projection[: shape.shape[1], : len(directions)] = directions.T * shape_weight / spread
    projection[shape.shape[1] :, len(directions) :] = np.eye(measured)
    return projection


def _balance(points: Floats, classes: NDArray, oversampler: str, seed: int) -> tuple[Floats, NDArray]:
    """Bring every class up to the size of the largest."""
    kind, options = _OVERSAMPLERS[oversampler]
    # All but SMOTE work along the border between classes. Where the classes lie well apart there is none,
    # and they add nothing or raise; plain SMOTE then makes up the numbers.
    with suppress(ValueError, RuntimeError):
        points, classes = kind(random_state=seed, **options).fit_resample(points, classes)
    points, classes = SMOTE(random_state=seed).fit_resample(points, classes)
    return points.astype(np.float32), classes
