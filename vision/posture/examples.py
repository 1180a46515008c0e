"""From labelled footage to examples of each posture."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from vision.errors import InputError
from vision.frame import Frame
from vision.posture.activity import Activity
from vision.posture.hands import SIDES, Eyes, HandFinder
from vision.posture.segment.relief import Floats
from vision.posture.setup_check import check_setup
from vision.results import Span

_SETTLING_S = 0.2
"""The start of a span is skipped, as the hand is still on its way; but never more than a fifth of the span."""


@dataclass(frozen=True)
class Examples:
    descriptor: str
    features: list[Floats]
    labels: list[str]
    times_s: list[float]
    named: frozenset[str]
    """Every label that was given, even if no playing hand was seen under it."""


def collect_examples(eyes: Eyes, frames: Iterable[Frame], spans: Sequence[Span], descriptor: str) -> Examples:
    """One example for each playing hand in each trimmed frame that a span covers."""
    tracks = _tracks(spans)
    starts_s = {side: np.array([span.start_s for span in tracks[side]]) for side in SIDES}
    find_hands, activity = HandFinder(eyes), {side: Activity() for side in SIDES}
    examples = Examples(descriptor, [], [], [], frozenset(span.label for span in spans))
    for frame in frames:
        hands = find_hands(frame) if check_setup(frame.surface)["setup"] == "ok" else {}
        for side in SIDES:
            playing = activity[side].update(frame.time_s, hands.get(side)) == "judged"
            index = int(starts_s[side].searchsorted(frame.time_s + 1e-6)) - 1
            if playing and index >= 0 and _settled(span := tracks[side][index], frame.time_s):
                examples.features.append(hands[side].features(descriptor))
                examples.labels.append(span.label)
                examples.times_s.append(frame.time_s)
    return examples


def _settled(span: Span, time_s: float) -> bool:
    settling_s = min(_SETTLING_S, (span.end_s - span.start_s) / 5) if span.start_s > 0 else 0
    return span.start_s + settling_s <= time_s < span.end_s


def _tracks(spans: Sequence[Span]) -> dict[str, list[Span]]:
    """Each hand's spans in order of time, none overlapping another."""
    tracks: dict[str, list[Span]] = {side: [] for side in SIDES}
    for span in sorted(spans, key=lambda span: span.start_s):
        name = span.track.casefold()
        if name not in (*SIDES, "both"):
            raise InputError(f"the labels name a track {span.track!r}; posture has left, right and both")
        for side in SIDES if name == "both" else (name,):
            last = tracks[side][-1] if tracks[side] else Span(-math.inf, -math.inf, side, "")
            if last.label == span.label and last.end_s >= span.start_s:
                tracks[side][-1] = Span(last.start_s, max(last.end_s, span.end_s), side, span.label)
            elif last.end_s > span.start_s + _SETTLING_S:
                raise InputError(
                    f"the labels call the {side} hand both {last.label!r} and {span.label!r} at {span.start_s:g} s"
                )
            else:
                tracks[side].append(span)
    return tracks
