"""What a take's page says about conducting."""

from dataclasses import dataclass
from itertools import groupby
from statistics import median
from typing import Any

from django.template.defaultfilters import pluralize

from sessions.conducting.models import Pattern
from sessions.kinds.conducting import ideals
from sessions.models import Take
from students.passages import in_words
from vision.conducting.api import FAULTS, OTHER
from vision.io.outputs import read_spans
from vision.results import Span

NOTABLE_TEMPO_ERROR = 0.05
"""Of one bar, on the timeline and on the live page. It has no part in the score."""
_MOMENTS, _RUNS_TOLD = 6, 3
_MOST_BARS_WITH_BEATS = 300
"""With more, the beats on the timeline would be closer than its pixels."""


@dataclass(frozen=True)
class Bar:
    bar: int
    start_s: float
    end_s: float
    metre: str
    tempo_bpm: float | None
    target_metre: str | None
    target_bpm: float | None

    @property
    def fault(self) -> str:
        """Against the exercise, in words."""
        if self.target_metre and self.metre != self.target_metre:
            return FAULTS["wrong_pattern"].name
        error = self.tempo_bpm / self.target_bpm - 1 if self.tempo_bpm and self.target_bpm else 0
        return (
            FAULTS["too_fast" if error > 0 else "too_slow"].name if abs(error) > NOTABLE_TEMPO_ERROR else ""
        )


@dataclass(frozen=True)
class Panel:
    bars: list[Bar]
    beats: list[Span]
    moments: list[Bar]
    """Where each of the first few runs of one fault begins."""
    seen: str
    asked: str
    advice: str
    to_mend: list[dict[str, Any]]
    """The feedback that names a fault, the worst first."""
    fine: list[dict[str, Any]]
    ideals: dict[str, dict[str, Any]]
    notable_error = NOTABLE_TEMPO_ERROR

    @property
    def tempo_scale(self) -> tuple[int, int]:
        """Wide enough that a steady tempo looks steady."""
        tempi = [bpm for bar in self.bars for bpm in (bar.tempo_bpm, bar.target_bpm) if bpm] or [60, 120]
        return 10 * int(min(tempi) / 10) - 10, 10 * int(max(tempi) / 10) + 20


def describe(take: Take) -> Panel:
    bars = [Bar(**{name: each[name] for name in Bar.__dataclass_fields__}) for each in take.summary["bars"]]
    faults_before = ["", *(each.fault for each in bars)]
    moments = [bar for bar, before in zip(bars, faults_before, strict=False) if bar.fault not in ("", before)]
    has_beats = len(bars) <= _MOST_BARS_WITH_BEATS
    spans = read_spans(take.folder / take.results_name / "spans.csv") if has_beats else []
    feedback = take.summary.get("feedback", [])
    return Panel(
        bars,
        [span for span in spans if span.track == "beat"],
        moments[:_MOMENTS],
        _seen(bars, take.summary),
        in_words(take.passages),
        FAULTS[take.main_fault].cue if take.main_fault in FAULTS else "",
        sorted(
            (each for each in feedback if each["fault"]),
            key=lambda each: (each["fault"] != take.main_fault, each["score"]),
        ),
        [each for each in feedback if not each["fault"]],
        ideals(Pattern.objects.for_student(take.student)),
    )


def _seen(bars: list[Bar], summary: dict[str, Any]) -> str:
    """What was conducted, in the words of an exercise, so that the two can be read side by side."""
    runs = [list(run) for _, run in groupby(bars, key=lambda bar: bar.metre)]
    if 1 < len(runs) <= _RUNS_TOLD:
        return ", then ".join(f"{_count(run)} of {_at(run[0].metre, _tempo_bpm(run))}" for run in runs)
    prevailing = _at(summary["metre"], summary.get("tempo_bpm"))
    if not bars:
        return prevailing.capitalize() if summary.get("tempo_bpm") else ""
    return f"{_count(bars)}{' of' if len(runs) == 1 else ', mostly'} {prevailing}"


def _count(bars: list[Bar]) -> str:
    return f"{len(bars)} bar{pluralize(bars)}"


def _tempo_bpm(bars: list[Bar]) -> float | None:
    tempi = [bar.tempo_bpm for bar in bars if bar.tempo_bpm]
    return median(tempi) if tempi else None


def _at(metre: str, tempo_bpm: float | None) -> str:
    pattern = "an unknown pattern" if metre == OTHER else metre
    return f"{pattern} at {tempo_bpm:.0f}" if tempo_bpm else pattern
