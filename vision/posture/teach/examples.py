"""Labelled looks: what a model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.errors import CamitError
from vision.posture.sight import Floats
from vision.posture.teach.looks import Looks
from vision.results import Span

_SETTLING_S = 0.2
_SHORT_S = 1.5
"""The start of a longer span is skipped, as the hand is still on its way."""


@dataclass(frozen=True)
class Examples:
    """The labelled looks of one recording."""

    looks: Looks
    spans: Sequence[Span]
    span_index: NDArray[np.intp]

    @classmethod
    def of(cls, looks: Looks, spans: Sequence[Span]) -> "Examples":
        """Where spans overlap, the later in the list counts."""
        index = looks.spanned(spans)
        settled_s = [span.start_s + _SETTLING_S * (span.end_s - span.start_s > _SHORT_S) for span in spans]
        kept = looks.times_s >= np.array([*settled_s, np.inf])[index] - 1e-6
        return cls(looks.only(kept), spans, index[kept])

    @property
    def labels(self) -> list[str]:
        return [self.spans[index].label for index in self.span_index]


def pooled(examples: Sequence[Examples]) -> tuple[Floats, NDArray[np.str_], str]:
    """The features and labels of several recordings, and their one descriptor."""
    filled = [part for part in examples if len(part.looks)]
    if not filled:
        raise CamitError("no playing hand was seen in the labelled time")
    if len({part.looks.descriptor for part in filled}) > 1:
        raise CamitError("one model cannot learn from both depth recordings and ordinary video")
    features = np.concatenate([part.looks.features for part in filled], dtype=np.float32)
    return features, np.array([label for part in filled for label in part.labels]), filled[0].looks.descriptor
