"""How well a model does on what it did not learn from, and whether it beats the one in use."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.errors import CamitError
from vision.posture.classifier import Classifier
from vision.posture.sight import Floats
from vision.posture.teach.examples import Examples, pooled

_FOLDS = 3
_TIE = 0.02
"""A model that is worse by less than this is as good, and has seen more."""

_CONFUSED, _CLEAR_LEAD = 0.5, 0.1


@dataclass(frozen=True)
class Assessment:
    recall: dict[str, float]
    """For each label that could be checked: the share of it that is recognised in takes held back."""
    better: bool
    """False if the model in use does clearly better."""

    @property
    def accuracy(self) -> float | None:
        """Balanced. None until some label has examples in two takes."""
        return float(np.mean([*self.recall.values()])) if self.recall else None


def assess(
    examples: Sequence[Examples],
    new: Classifier,
    in_use: Classifier | None,
    known: Sequence[Sequence[bool]],
    fit: Callable[[Floats, NDArray], Classifier],
) -> Assessment:
    """`known` says, for each span of each take, whether the model in use learnt from it."""
    features, labels, _ = pooled(examples)
    takes = np.concatenate([np.full(len(part.looks), n) for n, part in enumerate(examples)])
    by_take = _held_out(features, labels, takes, fit)
    recall = _recall(labels, by_take)
    if in_use is None:
        return Assessment(recall, True)
    # The contest is even: on old labels both have seen the answers, and on new ones neither has.
    old = np.concatenate(
        [np.array(k, bool)[part.span_index] for part, k in zip(examples, known, strict=True)]
    )
    ours = np.where(old, new.predict(features), by_take)
    theirs = np.where(ours == "", "", in_use.predict(features))
    ours_share, theirs_share = (
        np.mean([*_recall(labels, given).values()] or [0]) for given in (ours, theirs)
    )
    # Takes that contradict each other can each be learnt by heart, so a tie is then not enough.
    lead = _CLEAR_LEAD if np.mean([*recall.values()] or [1]) < _CONFUSED else -_TIE
    return Assessment(recall, bool(ours_share >= theirs_share + lead))


def _held_out(features: Floats, labels: NDArray, takes: NDArray, fit: Callable[..., Classifier]) -> NDArray:
    """Each example's label by a model that never saw its take; "" where no such model knows the label."""
    given = np.full(len(labels), "", object)
    folds = np.unique(takes, return_inverse=True)[1] % _FOLDS
    for held in (folds == fold for fold in np.unique(folds)):
        with suppress(CamitError):
            model = fit(features[~held], labels[~held])
            given[held] = np.where(np.isin(labels[held], model.labels), model.predict(features[held]), "")
    return given


def _recall(labels: NDArray, given: NDArray) -> dict[str, float]:
    checked = given != ""
    return {
        str(label): float(np.mean(given[checked & (labels == label)] == label))
        for label in np.unique(labels[checked])
    }
