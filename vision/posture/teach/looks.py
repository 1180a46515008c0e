"""A recording reduced to what a model reads, and the labels that fall on it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.errors import InputError
from vision.frame import SIDES, Frame
from vision.io.models import read_model, write_model
from vision.posture.sight import Watcher
from vision.results import Span

_KIND, _VERSION = "posture looks", 1
_MOST = 30_000
"""Past this many, every other look is dropped, so that memory stays flat however long the recording."""

_OVERLAP_S = 0.2


@dataclass(frozen=True)
class Looks:
    """The features of each playing hand through one recording, in order of time."""

    descriptor: str
    times_s: NDArray[np.float64]
    sides: NDArray[np.uint8]
    """Indices into SIDES."""
    features: NDArray[np.float16]

    def __len__(self) -> int:
        return len(self.times_s)

    def only(self, chosen: NDArray) -> "Looks":
        return replace(
            self, times_s=self.times_s[chosen], sides=self.sides[chosen], features=self.features[chosen]
        )

    def save(self, path: Path) -> None:
        write_model(path, _KIND, _VERSION, vars(self), compress=False)

    @classmethod
    def load(cls, path: Path) -> "Looks":
        stored = read_model(path, _KIND, _VERSION)
        return cls(str(stored.pop("descriptor")), **stored)

    def spanned(self, spans: Sequence[Span]) -> NDArray[np.intp]:
        """For each look, the index of the span that it falls in, or -1. A later span hides an earlier."""
        index = np.full(len(self), -1)
        for number, span in enumerate(spans):
            first, last = self.times_s.searchsorted([span.start_s - 1e-6, span.end_s - 1e-6])
            own = np.isin(self.sides[first:last], [SIDES.index(side) for side in _sides(span)])
            index[first:last][own] = number
        return index


def look_through(watch: Watcher, descriptor: str, frames: Iterable[Frame], every_s: float = 0.0) -> Looks:
    """Watch all the trimmed frames, and keep the features of those at least `every_s` apart."""
    kept: list[tuple[float, list[tuple[int, NDArray]]]] = []
    for frame in frames:
        hands = watch(frame).hands.values()
        if kept and frame.time_s - kept[-1][0] < every_s:
            continue
        if playing := [
            (n, h.features.astype(np.float16)) for n, h in enumerate(hands) if h.features is not None
        ]:
            kept.append((frame.time_s, playing))
        if 2 * len(kept) > _MOST:
            kept = kept[::2]
            every_s = 0.99 * float(np.median(np.diff([time_s for time_s, _ in kept])))
    rows = [(time_s, side, features) for time_s, playing in kept for side, features in playing]
    return Looks(
        descriptor,
        np.array([row[0] for row in rows], float),
        np.array([row[1] for row in rows], np.uint8),
        np.array([row[2] for row in rows], np.float16),
    )


def refuse_contradictions(spans: Sequence[Span]) -> None:
    """In a labels file the order of rows means nothing, so one hand cannot have two labels at a time."""
    reach = {side: Span(-math.inf, -math.inf, side, "") for side in SIDES}
    for span in sorted(spans, key=lambda span: span.start_s):
        for side in _sides(span):
            last = reach[side]
            if last.label != span.label and min(last.end_s, span.end_s) > span.start_s + _OVERLAP_S:
                both = f"{last.label!r} and {span.label!r}"
                raise InputError(f"the labels call the {side} hand both {both} at {span.start_s:g} s")
            reach[side] = span if span.end_s > last.end_s else last


def _sides(span: Span) -> tuple[str, ...]:
    if span.track not in (*SIDES, "both"):
        raise InputError(f"the labels name a track {span.track!r}; posture has left, right and both")
    return SIDES if span.track == "both" else (span.track,)
