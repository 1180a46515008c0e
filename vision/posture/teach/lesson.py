"""Teaching as the site does it: learn from every labelled take, and say how good the result is."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from numpy.typing import NDArray

from vision.posture.classifier import Classifier
from vision.posture.sight import Floats
from vision.posture.teach.assess import Assessment, assess
from vision.posture.teach.examples import Examples, pooled
from vision.posture.teach.learn import learn

_MOST_A_LABEL = 600
"""A teacher is waiting, and more than this adds seconds but no accuracy."""


@dataclass(frozen=True)
class Lesson:
    classifier: Classifier
    messages: list[str]
    """About labels that were left out."""
    assessment: Assessment


def teach(
    examples: Sequence[Examples],
    good: Collection[str],
    in_use: Classifier | None,
    known: Sequence[Sequence[bool]],
) -> Lesson:
    """One `Examples` a take. Raises CamitError if nothing can be learnt yet.

    `good` holds the labels that are not faults. `known` is as for `assess`.
    """
    features, labels, descriptor = pooled(examples)

    def fit(features: Floats, labels: NDArray) -> tuple[Classifier, list[str]]:
        return learn(features, labels.tolist(), descriptor, good=good, most=_MOST_A_LABEL)

    classifier, messages = fit(features, labels)
    return Lesson(
        classifier, messages, assess(examples, classifier, in_use, known, lambda *rest: fit(*rest)[0])
    )
