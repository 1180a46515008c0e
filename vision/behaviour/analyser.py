"""One recording's behaviours, for the command line."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from vision.behaviour.findings import Discovery
from vision.behaviour.video import SpaceTimeFilter, table_of
from vision.frame import Frame, TableFrame
from vision.measure.arrays import rows_between
from vision.results import Reading, Report, Span, Value


class Collector:
    """Gathers one recording's frames, of a table or of a video, into one table."""

    def __init__(self) -> None:
        self.frame_times_s: list[float] = []
        self._blocks: list[TableFrame] = []
        self._filter = SpaceTimeFilter()
        self._times_s: list[float] = []
        self._rows: list[NDArray[np.float64]] = []

    def add(self, frame: Frame) -> None:
        if isinstance(frame, TableFrame):
            self._blocks.append(frame)
            self.frame_times_s += frame.times_s.tolist()
            return
        self.frame_times_s.append(frame.time_s)
        if (row := self._filter(frame)) is not None:
            self._times_s.append(frame.time_s)
            self._rows.append(row)

    def table(self) -> TableFrame:
        if not self._blocks:
            return table_of(self._times_s, self._rows)
        times_s, values = zip(*((block.times_s, block.values) for block in self._blocks), strict=True)
        return TableFrame(self._blocks[0].names, np.concatenate(times_s), np.concatenate(values))


class BehaviourAnalyser:
    """Nothing can be said of a frame until the whole recording is known, so readings are empty."""

    def __init__(self, discover: Callable[[TableFrame], Discovery], options: dict[str, object]) -> None:
        self._discover, self._options = discover, options
        self._collector = Collector()

    def feed(self, frame: Frame) -> Reading:
        self._collector.add(frame)
        return Reading(frame.time_s, {})

    def finish(self) -> Report:
        found = self._discover(self._collector.table())
        unusual = [Span(m.start_s, m.end_s, "unusual", "unusual", m.confidence) for m in found.unusual]
        summary = {
            "behaviours": [
                {
                    "name": each.name,
                    "taught": each.taught,
                    "seconds": round(each.seconds, 3),
                    "share": round(each.share, 4),
                    "count": each.count,
                    "typical": [[m.start_s, m.end_s] for m in each.typical],
                }
                for each in found.behaviours
            ],
            "follows": [{"first": a, "next": b, "count": count} for (a, b), count in found.follows.items()],
            "unusual": [[span.start_s, span.end_s] for span in unusual],
            "options": self._options,
        }
        times_s = self._collector.frame_times_s
        labels = _labels_at(times_s, found.spans[0])
        return Report(summary, {"time_s": times_s, "behaviour": labels}, found.spans[0], found.warnings)


def _labels_at(times_s: list[float], spans: Iterable[Span]) -> list[Value]:
    times, labels = np.array(times_s), np.full(len(times_s), None)
    for span in spans:
        labels[rows_between(times, span.start_s, span.end_s)] = span.label
    return labels.tolist()
