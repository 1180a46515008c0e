"""What a take's page says about posture."""

from collections import defaultdict
from dataclasses import dataclass

from sessions.models import Take
from sessions.posture.categories import Categories, Posture, categories_for
from vision.io.outputs import read_spans
from vision.results import Span

_MOMENTS = 6
_SHORTEST_MOMENT_S = 0.5


@dataclass(frozen=True)
class Stretch:
    span: Span
    category: Posture
    is_long: bool
    """Whether the timeline may have room for its symbol."""

    @property
    def length_s(self) -> float:
        return self.span.end_s - self.span.start_s


@dataclass(frozen=True)
class Hand:
    side: str
    stretches: list[Stretch]
    shares: list[tuple[Posture, float]]
    """Per cent of its judged time in each posture that it had."""


@dataclass(frozen=True)
class Panel:
    hands: list[Hand]
    moments: list[Stretch]
    """The longest faults, in order of time."""
    advice: str
    advice_at_s: float | None
    """Where the longest stretch of what the advice is about begins."""


def describe(take: Take) -> Panel:
    categories = categories_for(take.student)
    spans = read_spans(take.folder / take.results_name / "spans.csv")
    stretches = [
        Stretch(span, categories[span.label], span.end_s - span.start_s > take.duration_s / 50)
        for span in spans
    ]
    seconds: dict[str, dict[str, float]] = take.summary["posture_s"]
    hands = [
        Hand(
            side, [each for each in stretches if each.span.track == side], _shares(seconds[side], categories)
        )
        for side in ("left", "right")
    ]
    faults = [
        each for each in stretches if each.category.kind == "fault" and each.length_s >= _SHORTEST_MOMENT_S
    ]
    longest = sorted(faults, key=lambda each: each.length_s)[-_MOMENTS:]
    worse_side = max(seconds, key=lambda side: seconds[side].get(take.main_fault, 0))
    advice = _advice(categories[take.main_fault], worse_side) if take.main_fault else ""
    meant = [each for each in faults if (each.span.track, each.span.label) == (worse_side, take.main_fault)]
    advice_at_s = max(meant, key=lambda each: each.length_s).span.start_s if meant else None
    return Panel(hands, sorted(longest, key=lambda each: each.span.start_s), advice, advice_at_s)


def _advice(posture: Posture, side: str) -> str:
    if posture.kind != "fault":
        return ""
    return posture.cue_for(side) or f"{posture.name}, in the {side} hand"


def _shares(seconds: dict[str, float], categories: Categories) -> list[tuple[Posture, float]]:
    """Postures that have been merged are added up."""
    shares: dict[Posture, float] = defaultdict(float)
    for label, time_s in seconds.items():
        if time_s:
            shares[categories[label]] += 100 * time_s / sum(seconds.values())
    return sorted(shares.items(), key=lambda share: (share[0].kind != "fine", share[0].label))
