"""What a search of some recordings found."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from vision.results import Span

TRACK = "behaviour"
_TYPICAL = 5

Progress = Callable[[float], None]
"""Told the share that is done, 0-1, every second or so. To cancel the work, raise from it."""


@dataclass(frozen=True)
class Moment:
    """A stretch of one of several recordings, in that recording's own times."""

    recording: int
    """Its place in the list of recordings."""
    start_s: float
    end_s: float
    label: str = ""
    confidence: float = 1.0
    """0-1."""


@dataclass(frozen=True)
class Behaviour:
    name: str
    """As it was taught, or else "Behaviour 1", "Behaviour 2"... from the most time to the least."""
    taught: bool
    seconds: float
    share: float
    """Of the time in which anything was measured, 0-1."""
    count: int
    typical: list[Moment]
    """Up to five of its spans, the most typical first."""


@dataclass(frozen=True)
class Discovery:
    behaviours: list[Behaviour]
    """From the most time to the least."""
    spans: list[list[Span]]
    """For each recording, in order of time and without overlap. Gaps and unusual moments have none."""
    measured_s: list[float]
    """For each recording, the time in which anything was measured."""
    follows: dict[tuple[str, str], int]
    """How often the second behaviour was the next other one after the first."""
    unusual: list[Moment]
    """What fits no behaviour, the most unusual first."""
    warnings: list[str]


def summarise(
    moments: Sequence[Moment],
    unusual: Sequence[Moment],
    measured_s: Sequence[float],
    taught: Collection[str],
    warnings: Sequence[str],
) -> Discovery:
    """`moments` are in order of recording and time. Those of found behaviours have any label of their own."""
    by_label: dict[str, list[Moment]] = {}
    for moment in moments:
        by_label.setdefault(moment.label, []).append(moment)
    seconds = {label: sum(each.end_s - each.start_s for each in own) for label, own in by_label.items()}
    order = sorted(seconds, key=seconds.__getitem__, reverse=True)
    used = {label.casefold() for label in taught}
    numbered = (f"Behaviour {n}" for n in range(1, len(order) + len(used) + 1))
    free = (name for name in numbered if name.casefold() not in used)
    names = {label: label if label in taught else next(free) for label in order}
    spans: list[list[Span]] = [[] for _ in measured_s]
    for each in moments:
        spans[each.recording].append(
            Span(each.start_s, each.end_s, TRACK, names[each.label], each.confidence)
        )
    behaviours = [
        Behaviour(
            names[label],
            label in taught,
            seconds[label],
            min(seconds[label] / sum(measured_s), 1),
            len(by_label[label]),
            _typical(by_label[label], names[label]),
        )
        for label in order
    ]
    follows = Counter((a.label, b.label) for own in spans for a, b in pairwise(own) if a.label != b.label)
    strangest = sorted(unusual, key=lambda each: -each.confidence)
    return Discovery(behaviours, spans, list(measured_s), dict(follows), strangest, list(warnings))


def _typical(moments: Sequence[Moment], name: str) -> list[Moment]:
    """Those that fit well and are of the usual length: a scrap may fit perfectly and show nothing."""
    usual_s = sorted(each.end_s - each.start_s for each in moments)[len(moments) // 2]
    ranked = sorted(moments, key=lambda each: -each.confidence * min(each.end_s - each.start_s, usual_s))
    return [Moment(m.recording, m.start_s, m.end_s, name, m.confidence) for m in ranked[:_TYPICAL]]
