"""What a take's page says about posture."""

from dataclasses import dataclass

from sessions.models import Take
from vision.io.outputs import read_spans
from vision.posture.categories import BUILT_IN, Category
from vision.results import Span

_MOMENTS = 6
_SHORTEST_MOMENT_S = 0.5


@dataclass(frozen=True)
class Stretch:
    span: Span
    category: Category
    is_long: bool
    """Whether the timeline may have room for its symbol."""

    @property
    def length_s(self) -> float:
        return self.span.end_s - self.span.start_s


@dataclass(frozen=True)
class Hand:
    side: str
    stretches: list[Stretch]
    shares: list[tuple[Category, float]]
    """Per cent of its judged time in each posture that it had."""


@dataclass(frozen=True)
class Panel:
    hands: list[Hand]
    moments: list[Stretch]
    """The longest faults, in order of time."""
    advice: str


def category(label: str) -> Category:
    """A label that only a taught model knows counts as a fault with no cue."""
    known = (each for each in BUILT_IN if each.label == label)
    return next(known, Category(label, label.replace("_", " ").capitalize(), "fault"))


def describe(take: Take) -> Panel:
    spans = read_spans(take.folder / take.results_name / "spans.csv")
    stretches = [
        Stretch(span, category(span.label), span.end_s - span.start_s > take.duration_s / 50)
        for span in spans
    ]
    seconds: dict[str, dict[str, float]] = take.summary["posture_s"]
    hands = [
        Hand(side, [each for each in stretches if each.span.track == side], _shares(seconds[side]))
        for side in ("left", "right")
    ]
    faults = [
        each for each in stretches if each.category.kind == "fault" and each.length_s >= _SHORTEST_MOMENT_S
    ]
    longest = sorted(faults, key=lambda each: each.length_s)[-_MOMENTS:]
    worse_side = max(seconds, key=lambda side: seconds[side].get(take.main_fault, 0))
    advice = category(take.main_fault).cue.format(hand=worse_side) if take.main_fault else ""
    return Panel(hands, sorted(longest, key=lambda each: each.span.start_s), advice)


def _shares(seconds: dict[str, float]) -> list[tuple[Category, float]]:
    total_s = sum(seconds.values())
    shares = [(category(label), 100 * time_s / total_s) for label, time_s in seconds.items() if time_s]
    return sorted(shares, key=lambda share: (share[0].kind != "fine", share[0].label))
