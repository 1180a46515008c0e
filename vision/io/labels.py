"""Labels: tables of `start_s,end_s,track,label`, which a `spans.csv` is too."""

import math
from collections.abc import Iterable
from pathlib import Path

from vision.errors import InputError
from vision.io.folder_or_zip import Files, folder_files, open_files
from vision.io.tables.cells import Row, Table, parse_table
from vision.results import Span

COLUMNS = ("start_s", "end_s", "track", "label")


def labels_for(input_path: Path) -> list[Span]:
    """A recording's labels: `labels.csv` inside a frame folder, or `STEM.labels.csv` beside a file.

    A zipped frame folder may have either, and the one beside it counts first.
    """
    if input_path.is_dir():
        return _labels_in(folder_files(input_path, "*"), "labels.csv", "inside it")
    beside, name = folder_files(input_path.parent, "*"), f"{input_path.stem}.labels.csv"
    if input_path.suffix.lower() == ".zip" and name.lower() not in beside.names:
        with open_files(input_path) as files:
            return _labels_in(files, "labels.csv", f"inside it, or {name} beside it")
    return _labels_in(beside, name, "beside it")


def _labels_in(files: Files, name: str, where: str) -> list[Span]:
    if name.lower() not in files.names:
        raise InputError(f"it has no labels: expected {name} {where}")
    return files.parse(name.lower(), parse_spans)


def parse_spans(data: bytes) -> list[Span]:
    """Spans in the file's order, with tracks in lower case. A row with no label is unlabelled time."""
    table = parse_table(data, COLUMNS)
    return [_span(table, row) for row in table.rows if _has_label(table, row)]


def _has_label(table: Table, row: Row) -> bool:
    if "label" not in row.cells:
        raise InputError(f"line {row.line} has too few cells: it needs {','.join(COLUMNS)}")
    return bool(table.text(row, "label"))


def _span(table: Table, row: Row) -> Span:
    for column in COLUMNS:
        if not table.text(row, column) or (column.endswith("_s") and math.isnan(table.number(row, column))):
            raise InputError(f"line {row.line}: {column} is empty")
    start_s, end_s, confidence = (table.number(row, column) for column in ("start_s", "end_s", "confidence"))
    if start_s < 0:
        raise InputError(f"line {row.line}: start_s is negative ({start_s:g})")
    if end_s < start_s:
        raise InputError(f"line {row.line}: end_s ({end_s:g}) is before start_s ({start_s:g})")
    track, label = table.text(row, "track").lower(), table.text(row, "label")
    return Span(start_s, end_s, track, label, 1.0 if math.isnan(confidence) else confidence)


class Spellings:
    """Gives each label one spelling, so that "Low wrists" and "low_wrists" are not taught as two things."""

    def __init__(self, known: Iterable[str]) -> None:
        self._by_key = {self._key(label): label for label in known}

    def __call__(self, label: str) -> str:
        """The known spelling of a label, or else the first one met."""
        return self._by_key.setdefault(self._key(label), label)

    @staticmethod
    def _key(label: str) -> str:
        return "_".join(label.casefold().replace("_", " ").split())
