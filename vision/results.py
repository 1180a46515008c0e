"""What every analysis gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Value = float | str | None
"""None is unknown."""


@dataclass(frozen=True)
class Mark:
    """A closed outline to draw over the picture."""

    track: str
    label: str | None
    points: list[list[int]]
    """[x, y] in the frame's pixels."""


@dataclass(frozen=True)
class Cue:
    """Something to say to the student, now."""

    track: str
    label: str
    text: str


@dataclass(frozen=True)
class Reading:
    """What one frame showed."""

    time_s: float
    values: dict[str, Value]
    marks: list[Mark] = field(default_factory=list)
    cue: Cue | None = None
    mask: NDArray[np.uint8] | None = None
    """A label for each pixel, when the analyser was asked for it."""
    profile: NDArray[np.float32] | None = None
    """How much changed in each column of the picture, and then in each row: a column of the motiongrams."""


@dataclass(frozen=True)
class Span:
    """A stretch of time with a name: a fault, a bar, a behaviour, or a label that somebody gave."""

    start_s: float
    end_s: float
    track: str
    label: str
    confidence: float = 1.0


@dataclass(frozen=True)
class Report:
    """What a whole recording showed."""

    summary: dict[str, Any]
    """Headline figures and the options that made them, ready for JSON."""
    series: dict[str, Sequence[Value]] = field(repr=False)
    """Columns of one row a frame, `time_s` first. Unknown is NaN in numbers and None in words."""
    spans: list[Span]
    warnings: list[str]
    pictures: dict[str, NDArray[np.uint8]] = field(default_factory=dict, repr=False)
    """Grey or RGB, each written as a PNG file of its name."""
