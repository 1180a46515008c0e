"""From labelled examples to a posture model."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from vision.errors import CamitError
from vision.posture.classifier import Classifier
from vision.posture.sight import LANDMARKS, Floats
from vision.posture.teach.projection import centred, principal, whitened
from vision.posture.teach.unusual import learn_usual

FEWEST_EXAMPLES = 6
"""An example and the five neighbours that oversampling draws towards."""

_OVERSAMPLERS: dict[str, tuple[str, dict[str, str]]] = {
    "smote": ("SMOTE", {}),
    "borderline1": ("BorderlineSMOTE", {"kind": "borderline-1"}),
    "borderline2": ("BorderlineSMOTE", {"kind": "borderline-2"}),
    "svm": ("SVMSMOTE", {}),
    "adasyn": ("ADASYN", {}),
}
OVERSAMPLERS = (*_OVERSAMPLERS, "none")


def learn(
    features: Floats,
    labels: Sequence[str],
    descriptor: str,
    oversampler: str = "smote",
    seed: int = 0,
    *,
    good: Collection[str] = ("correct",),
    most: int = 4000,
    shape_weight: float = 0.5,
    penalty: float = 5.0,
) -> tuple[Classifier, list[str]]:
    """A model, and messages about what was left out. If all labels are `good`, it knows "unusual" too.

    At most `most` examples of a label are used: an SVM's cost grows with the square, and neighbouring frames
    are all but the same.
    """
    from sklearn.svm import SVC

    names, kept, messages = _usable(labels, good, most, np.random.default_rng(seed))
    (features, mean), classes = centred(features[kept]), np.searchsorted(names, np.asarray(labels)[kept])
    if set(names) <= set(good):
        return learn_usual(features, mean, classes, names, descriptor), messages
    projection = (
        whitened(features, classes) if descriptor == LANDMARKS else principal(features, shape_weight, seed)
    )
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


def _usable(
    labels: Sequence[str], good: Collection[str], most: int, rng: np.random.Generator
) -> tuple[tuple[str, ...], NDArray, list[str]]:
    """The labels with enough examples, the examples to learn from, and what to say about the other labels."""
    counts = Counter(labels)
    names = tuple(sorted(label for label, count in counts.items() if count >= FEWEST_EXAMPLES))
    messages = [
        f"{label!r} was left out: it has {count} of the {FEWEST_EXAMPLES} examples that it needs"
        for label, count in counts.items()
        if label not in names
    ]
    if len(names) < 2 and not set(names) & set(good):
        have = ", ".join(f"{count} of {label!r}" for label, count in counts.items()) or "none"
        raise CamitError(
            f"a model needs {FEWEST_EXAMPLES} examples of good posture, or of each of two postures; "
            f"there are {have}"
        )
    every = np.asarray(labels)
    kept = [rng.permutation(np.flatnonzero(every == name))[:most] for name in names]
    return names, np.sort(np.concatenate(kept)), messages


def _balance(points: Floats, classes: NDArray, oversampler: str, seed: int) -> tuple[Floats, NDArray]:
    """Bring every class up to the size of the largest."""
    # It takes a second to import, which every process of a site would otherwise pay.
    from imblearn import over_sampling

    name, options = _OVERSAMPLERS[oversampler]
    kind = getattr(over_sampling, name)
    # All but SMOTE work along the border between classes. Where the classes lie well apart there is none,
    # and they add nothing or raise; plain SMOTE then makes up the numbers.
    with suppress(ValueError, RuntimeError):
        points, classes = kind(random_state=seed, **options).fit_resample(points, classes)
    points, classes = over_sampling.SMOTE(random_state=seed).fit_resample(points, classes)
    return points.astype(np.float32), classes
