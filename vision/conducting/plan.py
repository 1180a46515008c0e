"""What an exercise asks for."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vision.errors import CamitError

SLOWEST_BPM, FASTEST_BPM = 30, 260
MOST_BARS = 10_000
ARTICULATIONS = ("legato", "staccato")


@dataclass(frozen=True)
class Section:
    bars: int
    metre: str
    """A pattern's name, built in or taught."""
    tempo_bpm: float
    """Strokes a minute: 6/8 is beaten in six."""
    end_tempo_bpm: float | None = None
    """Of the last bar, for an accelerando or a ritardando."""
    articulation: str | None = None
    """One of `ARTICULATIONS`, or either."""

    def __post_init__(self) -> None:
        if not 1 <= self.bars <= MOST_BARS:
            raise CamitError(f"a section must have from 1 to {MOST_BARS:,} bars")
        for tempo_bpm in (self.tempo_bpm, self.end_tempo_bpm):
            if tempo_bpm is not None and not SLOWEST_BPM <= tempo_bpm <= FASTEST_BPM:
                raise CamitError(f"a tempo must be from {SLOWEST_BPM} to {FASTEST_BPM} beats a minute")
        if self.articulation not in (None, *ARTICULATIONS):
            raise CamitError(f"the articulation must be {' or '.join(ARTICULATIONS)}")


@dataclass(frozen=True)
class Plan:
    """Bars are counted from 0, from the student's first. Any beyond the end go on as the last one."""

    sections: tuple[Section, ...]

    def __post_init__(self) -> None:
        if not self.sections:
            raise CamitError("an exercise needs at least one section")

    @property
    def bars(self) -> int:
        return sum(section.bars for section in self.sections)

    def places(self, bars: ArrayLike) -> NDArray[np.intp]:
        """Which section each bar is in."""
        ends = np.cumsum([section.bars for section in self.sections])
        return np.searchsorted(ends[:-1], np.asarray(bars), side="right")

    def section(self, bar: int) -> Section:
        return self.sections[int(self.places(bar))]

    def tempo_bpm(self, bars: ArrayLike) -> NDArray[np.float64]:
        at, tempi, first = [], [], 0
        for section in self.sections:
            at += [first, math.nextafter(first + section.bars - 1, math.inf)]
            tempi += [section.tempo_bpm, section.end_tempo_bpm or section.tempo_bpm]
            first += section.bars
        return np.interp(np.asarray(bars, float), at, tempi).round(6)

    def as_json(self) -> list[dict[str, Any]]:
        return [asdict(section) for section in self.sections]

    @classmethod
    def from_json(cls, sections: list[dict[str, Any]]) -> "Plan":
        return cls(tuple(Section(**section) for section in sections))
