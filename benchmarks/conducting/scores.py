"""The scores of the conducting benchmarks."""

from collections.abc import Iterable, Sequence

import numpy as np

from vision.conducting import api
from vision.frame import Frame, TableFrame
from vision.results import Reading, Report, Span

WITHIN_S = 0.15


def analyse(table: TableFrame) -> Report:
    analyser = api.analyser()
    analyser.feed(table)
    return analyser.finish()


def followed(frames: Iterable[Frame]) -> list[Reading]:
    analyser = api.analyser()
    return [analyser.feed(frame) for frame in frames]


def rows(table: TableFrame) -> list[TableFrame]:
    return [TableFrame(table.names, table.times_s[[n]], table.values[[n]]) for n in range(len(table.times_s))]


def beats_s(spans: Iterable[Span]) -> np.ndarray:
    return np.array([span.start_s for span in spans if span.track == "beat"])


def shown_s(readings: Sequence[Reading]) -> np.ndarray:
    """The times of the frames at which a beat showed."""
    counts = np.array([reading.values["beats"] for reading in readings])
    return np.array([reading.time_s for reading in readings])[np.diff(counts, prepend=0) > 0]


def beat_errors_s(found_s: np.ndarray, true_s: np.ndarray) -> np.ndarray:
    """Of the true beats that have a found one of their own within 150 ms."""
    errors_s, index = [], 0
    for time_s in true_s:
        index = max(index, int(np.searchsorted(found_s, time_s - WITHIN_S - 1e-9)))
        if index < len(found_s) and found_s[index] <= time_s + WITHIN_S + 1e-9:
            errors_s.append(found_s[index] - time_s)
            index += 1
    return np.array(errors_s)


def beat_f(found_s: np.ndarray, true_s: np.ndarray) -> float:
    """Between the first true beat and the last."""
    found_s = found_s[(found_s >= true_s[0] - WITHIN_S) & (found_s <= true_s[-1] + WITHIN_S)]
    return 2 * len(beat_errors_s(found_s, true_s)) / (len(found_s) + len(true_s))


def bars_right(report: Report, truth: Sequence[Span]) -> list[bool]:
    """A true bar is right if a found one has its metre, and they share most of their joint time."""
    found = [span for span in report.spans if span.track == "bar"]
    return [any(each.label == bar.label and _shared(each, bar) > 0.5 for each in found) for bar in truth]


def tempo_right(report: Report, tempo_bpm: float) -> bool:
    return abs((report.summary["tempo_bpm"] or 0) / tempo_bpm - 1) <= 0.03


def percent(values: Iterable[float]) -> str:
    known = list(values)
    return f"{np.mean(known):.1%}" if known else ""


def _shared(a: Span, b: Span) -> float:
    return (min(a.end_s, b.end_s) - max(a.start_s, b.start_s)) / (
        max(a.end_s, b.end_s) - min(a.start_s, b.start_s)
    )
