"""A stretch of a video's timeline, thinned to what a screen or a page can show."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from sessions.archive.models import Video
from sessions.archive.results import series_of, sound_of, spans_of
from sessions.archive.stored import Series
from vision.movement.regions import UNSEEN
from vision.results import Span

Annotation = tuple[float, float, str]
MOST_SPANS = 300


@dataclass(frozen=True)
class Fault:
    name: str
    colour: str
    interrupts: bool = True
    """It has a moment worth going to, unlike what is true of the whole file."""


FAULTS = {
    "cut": Fault("Cut", "red"),
    "dissolve": Fault("Dissolve or fade", "red"),
    "pan": Fault("Pan", "blue"),
    "zoom": Fault("Zoom", "purple"),
    "light": Fault("Change of light", "olive"),
    "repeated_frames": Fault("Repeated frames", "orange", False),
    "interlaced": Fault("Interlaced", "teal", False),
    "variable_rate": Fault("Variable frame rate", "pink", False),
    "rotated": Fault("Rotated", "grey", False),
    "non_square_pixels": Fault("Non-square pixels", "grey", False),
    "lost": Fault("Lost", "red"),
    "out_of_picture": Fault("Out of the picture", "orange"),
    "other_shot": Fault("In another shot", "grey"),
    "hidden": Fault("Hidden", "purple"),
}


@dataclass(frozen=True)
class Measure:
    name: str
    method: str
    columns: dict[str, str]
    """The endings of its series' names, by what their lines are called."""


MEASURES = {
    "qom": Measure("Quantity of motion", "difference", {"": "qom"}),
    "flow": Measure("Flow", "flow", {"x": "flow_x", "y": "flow_y"}),
    "track": Measure("Track", "track", {"x": "track_x", "y": "track_y"}),
    "steady": Measure("Track, less the camera's movement", "track", {"x": "steady_x", "y": "steady_y"}),
}


@dataclass(frozen=True)
class Curves:
    """Where a point stands for many frames it has their least and greatest, so that no peak is lost."""

    times_s: NDArray
    lines: dict[str, tuple[NDArray, NDArray]]


@dataclass(frozen=True)
class Line:
    name: str
    is_regions: bool
    faults: list[Annotation]
    """Their texts are keys of `FAULTS`."""

    def within(self, start_s: float, end_s: float) -> list[tuple[float, float, Fault]]:
        """The longest first, so that none hides a short one."""
        by_label = groupby(sorted(self.faults, key=lambda fault: fault[2]), lambda fault: fault[2])
        shown = [each for _, alike in by_label for each in within(list(alike), start_s, end_s)]
        return [(a_s, b_s, FAULTS[label]) for a_s, b_s, label in sorted(shown, key=lambda it: it[0] - it[1])]


def measures_of(video: Video) -> dict[str, Measure]:
    methods = video.take.summary["options"]["methods"]
    return {key: measure for key, measure in MEASURES.items() if measure.method in methods}


def region_curves(
    video: Video, measure: Measure, start_s: float, end_s: float, points: int
) -> dict[str, Curves]:
    stored, curves = series_of(video), {}
    for name in (region["name"] for region in video.take.summary["regions"]):
        columns = {line: f"{name}_{ending}" for line, ending in measure.columns.items()}
        curves[name] = _thinned(stored, columns, start_s, end_s, points)
    return curves


def sound_curves(video: Video, start_s: float, end_s: float, points: int) -> Curves:
    return _thinned(sound_of(video), {"": "loudness"}, start_s, end_s, points)


def _thinned(series: Series, columns: dict[str, str], start_s: float, end_s: float, points: int) -> Curves:
    rows = series.rows(start_s, end_s)
    times_s = series.times_s[rows]
    firsts = np.unique(np.searchsorted(times_s, np.linspace(start_s, end_s, points, endpoint=False)))
    firsts = firsts[firsts < len(times_s)]
    values = {line: series.columns[name][rows] for line, name in columns.items()}
    lines = {
        line: (np.fmin.reduceat(each, firsts), np.fmax.reduceat(each, firsts))
        for line, each in values.items()
    }
    return Curves(times_s[firsts], lines)


def fault_lines(video: Video) -> list[Line]:
    """The camera's faults, the file's, and then each region's. A line with nothing on it is left out."""
    spans = sorted(spans_of(video), key=lambda span: (_line(span), span.start_s))
    return [
        Line(name, is_regions, [(span.start_s, span.end_s, span.label) for span in line])
        for (is_regions, name), line in groupby(spans, _line)
    ]


def in_words(span: Span) -> str:
    is_regions, name = _line(span)
    return f"{name}: {FAULTS[span.label].name.lower()}" if is_regions else FAULTS[span.label].name


def _line(span: Span) -> tuple[bool, str]:
    """Whether it is about a region, and its line's name. A region may itself be called "camera"."""
    if span.label == "lost":
        return True, span.track.removesuffix("_track")
    return (True, span.track) if span.label in UNSEEN else (False, span.track.capitalize())


def within(annotations: list[Annotation], start_s: float, end_s: float) -> list[Annotation]:
    """Those in a stretch. Of more than `MOST_SPANS`, neighbours too close to tell apart become one."""
    shown = [each for each in annotations if each[0] < end_s and start_s <= each[1]]
    if len(shown) <= MOST_SPANS:
        return shown
    joined, near_s = [shown[0]], (end_s - start_s) / MOST_SPANS
    for each in shown[1:]:
        from_s, to_s, text = joined[-1]
        if each[0] - to_s < near_s:
            joined[-1] = from_s, max(to_s, each[1]), text if text == each[2] else "…"
        else:
            joined.append(each)
    return joined
