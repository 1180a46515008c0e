"""From a student's label rows to what can be learnt from."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sessions.models import Take
from sessions.posture.categories import Categories
from sessions.posture.models import Label
from sessions.runs.claim import Claim
from sessions.teaching.looks import looks_of
from vision.posture.sight import LANDMARKS
from vision.posture.teach.examples import Examples
from vision.posture.webcam.shape import VIEW

_SAME_PLACE_DEG = 30.0
"""A little less than the turn at which the live page says that the camera has moved."""


@dataclass(frozen=True)
class Part:
    """One take's examples, with a row for each of their spans."""

    examples: Examples
    rows: list[Label]
    view: NDArray | None
    """From where a webcam saw the hands. Depth is the same from anywhere."""

    def only(self, chosen: NDArray) -> "Part":
        looks, span_index = self.examples.looks.only(chosen), self.examples.span_index[chosen]
        return replace(self, examples=replace(self.examples, looks=looks, span_index=span_index))

    def halves(self) -> list["Part"]:
        """The earlier and the later half of each label's time."""
        labels, early = np.array(self.examples.labels), np.zeros(len(self.examples.looks), bool)
        for label in np.unique(labels):
            own = np.flatnonzero(labels == label)
            early[own[: len(own) // 2]] = True
        return [self.only(early), self.only(~early)]

    def is_seen_as(self, view: NDArray | None) -> bool:
        if self.view is None or view is None:
            return True
        least = math.cos(math.radians(_SAME_PLACE_DEG)) * np.linalg.norm(self.view) * np.linalg.norm(view)
        return bool(self.view @ view >= least)


def gather(rows: list[Label], categories: Categories, claim: Claim) -> list[Part]:
    """Newest take first. If a webcam has been moved, only the takes from its latest place."""
    by_take = defaultdict(list)
    for row in rows:
        by_take[row.take_id].append(row)
    takes = Take.objects.filter(pk__in=by_take).defer("summary")
    parts = [part for take in takes if (part := _part(take, by_take[take.pk], categories, claim))]
    return [part for part in parts if part.is_seen_as(parts[0].view)]


def _part(take: Take, rows: list[Label], categories: Categories, claim: Claim) -> Part | None:
    if not (looks := looks_of(take, claim)):
        return None
    examples = Examples.of(looks, [row.span(categories[row.label].label) for row in rows])
    view = np.nanmean(looks.features[:, VIEW], axis=0, dtype=float) if looks.descriptor == LANDMARKS else None
    # A retired label is not learnt, but still hides the labels that it corrected.
    kept = np.array([not categories[row.label].retired for row in rows])[examples.span_index]
    return Part(examples, rows, view).only(kept) if kept.any() else None
