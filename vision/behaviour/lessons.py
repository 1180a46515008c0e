"""What `camit train behaviour` keeps: the marked moments, and some of the recording about them.

A taught behaviour is adapted from the normal ones, and judged against them. Those belong to the recording
that is being analysed, which is not known yet, so the adaptation waits until then.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.behaviour.findings import TRACK, Moment
from vision.errors import InputError
from vision.frame import TableFrame
from vision.io.limits import MAX_TIME_S
from vision.io.models import MAX_MODEL_BYTES, read_model, write_model
from vision.measure.arrays import rows_between
from vision.results import Span

_KIND, _VERSION = "behaviour", 1
_SURROUNDINGS_S = 300
_LEAST_MARGIN_S = 3


@dataclass(frozen=True)
class Lesson:
    """One recording's part of a model."""

    table: TableFrame
    spans: list[Span]

    @classmethod
    def of(cls, table: TableFrame, spans: Sequence[Span]) -> "Lesson":
        """Labels on other tracks are taken only if there are none on the track `behaviour`."""
        spans = [span for span in spans if span.track == TRACK] or list(spans)
        margin_s = max(_SURROUNDINGS_S / max(len(spans), 1) / 2, _LEAST_MARGIN_S)
        near = np.zeros(len(table.times_s), bool)
        for span in spans:
            near[rows_between(table.times_s, span.start_s - margin_s, span.end_s + margin_s)] = True
        if not any(span.start_s <= table.time_s and span.end_s >= table.times_s[0] for span in spans):
            raise InputError(f"no label lies within it, from {table.times_s[0]:g} to {table.time_s:g} s")
        return cls(TableFrame(table.names, table.times_s[near], table.values[near]), spans)


def moments_of(lessons: Sequence[Lesson], first: int = 0) -> list[Moment]:
    """The marked moments, with the lessons' recordings numbered from `first`."""
    return [
        Moment(number, span.start_s, span.end_s, span.label)
        for number, lesson in enumerate(lessons, first)
        for span in lesson.spans
    ]


def save(lessons: Sequence[Lesson], path: Path) -> None:
    arrays = {}
    for n, lesson in enumerate(lessons):
        arrays[f"names_{n}"] = np.array(lesson.table.names)
        arrays[f"rows_{n}"] = np.column_stack([lesson.table.times_s, lesson.table.values])
        arrays[f"labels_{n}"] = np.array([span.label for span in lesson.spans])
        arrays[f"spans_s_{n}"] = np.array([(span.start_s, span.end_s) for span in lesson.spans], np.float64)
    if sum(each.nbytes for each in arrays.values()) > 0.99 * MAX_MODEL_BYTES:
        raise InputError(
            f"the marked moments are over {MAX_MODEL_BYTES // 2**20} MB: a few of each are enough"
        )
    write_model(path, _KIND, _VERSION, arrays)


def load(path: Path) -> list[Lesson]:
    arrays = read_model(path, _KIND, _VERSION)
    try:
        return [_lesson(arrays, n) for n in range(max(len(arrays) // 4, 1))]
    except (KeyError, ValueError, TypeError, IndexError) as error:
        raise InputError("the model is damaged") from error


def _lesson(arrays: dict[str, np.ndarray], n: int) -> Lesson:
    names, rows = tuple(map(str, arrays[f"names_{n}"])), arrays[f"rows_{n}"].astype(np.float64)
    spans_s = arrays[f"spans_s_{n}"].astype(np.float64)
    in_order = np.all(np.diff(rows[:, 0], prepend=0, append=MAX_TIME_S) >= 0)
    if rows.shape[1:] != (len(names) + 1,) or not in_order or not np.isfinite(spans_s).all():
        raise ValueError
    labelled = zip(spans_s.tolist(), arrays[f"labels_{n}"], strict=True)
    spans = [Span(start_s, end_s, TRACK, str(label)) for (start_s, end_s), label in labelled]
    return Lesson(TableFrame(names, rows[:, 0], rows[:, 1:]), spans)
