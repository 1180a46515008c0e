"""What a take's page says about conducting."""

from dataclasses import dataclass
from typing import Any

from sessions.conducting.models import Ensemble, Pattern
from sessions.kinds.conducting import ideals
from sessions.models import Take
from students.models import Student
from students.passages import in_words
from vision.conducting.api import FAULTS
from vision.conducting.plan import FASTEST_BPM, SLOWEST_BPM
from vision.io.outputs import read_spans
from vision.results import Span

NOTABLE_TEMPO_ERROR = 0.05
"""Of one bar, on the timeline and on the live page. It has no part in the score."""
_MOMENTS = 6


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
    asked: str
    advice: str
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
    spans = read_spans(take.folder / take.results_name / "spans.csv")
    return Panel(
        bars,
        [span for span in spans if span.track == "beat"],
        moments[:_MOMENTS],
        in_words(take.passages),
        FAULTS[take.main_fault].cue if take.main_fault in FAULTS else "",
        ideals(Pattern.objects.for_student(take.student)),
    )


def for_live_page(student: Student) -> dict[str, Any]:
    return {
        "ideals": ideals(Pattern.objects.for_student(student)),
        "notable_error": NOTABLE_TEMPO_ERROR,
        "tempi": (SLOWEST_BPM, FASTEST_BPM),
        "ensemble": Ensemble.objects.filter(conductor=student).first(),
    }
