"""The text exports: Qualisys TSV, Vicon CSV and TRC. Each may have been saved again by a spreadsheet.

That is what `trc-data-reader` refuses, so all three are headers over the site's own table reader.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat, takewhile

import numpy as np
from numpy.typing import NDArray

from vision.errors import InputError
from vision.io.tables.cells import MISSING, plain_name, records_under
from vision.io.tables.series import read_numbers
from vision.movement.studies.mocap.capture import Capture, check_markers, check_rate, gather

_HEAD_LINES = 1000
_NEXT_SECTION = re.compile(r'"?[A-Z][A-Za-z ]+"?[,;|\s]*')


class Export:
    """A file from the line that gives it away. Its header is rows of cells; its body is numbers."""

    def __init__(self, data: bytes, start: int, separator: str) -> None:
        self._data, self._start, self.separator = data, start, separator
        self._skipped = sum(1 for _ in self._text(data[:start]))
        # A line at a time, so that a stray quote in a description takes no other line with it.
        lines = (line[: csv.field_size_limit()] for line in islice(self._lines(), _HEAD_LINES))
        rows = (next(csv.reader([line], delimiter=separator), []) for line in lines)
        self.head = [(place, _trimmed(row)) for place, row in enumerate(rows) if any(map(str.strip, row))]
        """The first rows that are not empty, each with its place."""

    @staticmethod
    def _text(data: bytes) -> io.TextIOWrapper:
        # These programs write in Windows's code page. That can spoil a letter of a name, but no number.
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace", newline="")

    def _lines(self) -> Iterator[str]:
        return islice(self._text(self._data), self._skipped, None)

    def row(self, first_cell: str) -> list[str]:
        """The other cells of the first row that starts so. Empty if there is none."""
        return next((cells[1:] for _, cells in self.head if plain_name(cells[0]) == first_cell), [])

    def setting(self, cells: Sequence[str], name: str) -> float:
        """The first of some cells, as a number."""
        try:
            return float(cells[0].replace(",", "."))
        except (IndexError, ValueError):
            raise InputError(f"its header does not give the {name} as a number") from None

    def body(self, place: int, columns: list[str]) -> tuple[dict[str, NDArray], NDArray]:
        """The named columns from the row at `place` on, and each row's line."""
        before = self._skipped + place
        rest = islice(self._lines(), place, None)
        lines = chain(repeat("\n", before), takewhile(lambda line: not _NEXT_SECTION.fullmatch(line), rest))
        records = records_under(lines, self.separator, before, len(columns))
        return numbers(columns, self.separator, records)


def numbers(columns: list[str], separator: str, records: Iterator) -> tuple[dict[str, NDArray], NDArray]:
    names, values, lines, _ = read_numbers(columns, separator, records, columns)
    return dict(zip(names, values.T, strict=True)), lines


def rising(values: NDArray, lines: NDArray, name: str) -> NDArray[np.float64]:
    for row in np.flatnonzero(~(np.diff(values, prepend=-np.inf) > 0))[:1]:
        raise InputError(f"line {lines[row]}: {name} is empty, or no later than on the line before")
    return values.copy()


def _trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip() for cell in row]
    while not cells[-1]:
        cells.pop()
    return cells


def _is_data(cells: list[str]) -> bool:
    return bool(re.match(r"[-+]?[.,]?\d", cells[0])) or (cells[0] != "" and cells[0].casefold() in MISSING)


def _axes(count: int) -> list[str]:
    check_markers(count)
    return [f"marker {number + 1}'s {axis}" for number in range(count) for axis in "XYZ"]


def _positions(values: dict[str, NDArray], count: int) -> NDArray:
    return np.array([values[name] for name in _axes(count)], np.float32).T.reshape(-1, count, 3)


def _first_data(export: Export, after: int) -> tuple[int, list[str]]:
    for place, cells in export.head:
        if place > after and _is_data(cells):
            return place, cells
    raise InputError("it has no rows under its header")


def parse_qualisys(export: Export) -> Capture:
    """Its row of column names and its columns of frames and times are each an option of the export."""
    if (held := export.row("data_included")[:1]) and held != ["3D"]:
        raise InputError(f"it holds {held[0][:20]} data: export the trajectories as 3D")
    names = export.row("marker_names")
    axes, (place, first) = _axes(len(names)), _first_data(export, 0)
    above = [plain_name(cell) for cell in next(cells for at, cells in export.head[::-1] if at < place)]
    if sum(cell[-2:] in ("x", "y", "z", "_x", "_y", "_z") for cell in above) >= len(axes):
        # Between them may stand a time code, and each marker's residual and type.
        left = iter(axes)
        columns = [
            next(left, "") if re.search("(^|_)[xyz]$", cell) else cell * (cell == "time") for cell in above
        ]
    elif len(first) in (len(axes), len(axes) + 2):
        columns = ["", "time"] * (len(first) > len(axes)) + axes
    else:
        raise InputError(
            f"it has {len(first)} columns for {len(names)} markers: export it with a column header"
        )
    values, lines = export.body(place, columns)
    if "time" in values:
        times_s = rising(values["time"], lines, "the time")
    else:
        times_s = np.arange(len(lines)) / check_rate(export.setting(export.row("frequency"), "FREQUENCY"))
    promised = export.setting(export.row("no_of_frames"), "NO_OF_FRAMES")
    return gather("Qualisys TSV", names, times_s, _positions(values, len(names)), "mm", promised)


def parse_vicon(export: Export) -> Capture:
    """Only its section of trajectories is read."""
    if len(export.head) < 5 or plain_name(export.head[3][1][0]) != "frame":
        raise InputError("its trajectories have no header of rate, markers, axes and units")
    (_, rate), (_, labels), (_, axes), (place, units) = export.head[1:5]
    # Velocities and accelerations are X' and X'', under the marker's name again.
    starts = [
        column
        for column in range(len(axes))
        if [axis.upper() for axis in axes[column : column + 3]] == list("XYZ")
    ]
    columns, left = ["frame"] + [""] * (len(axes) - 1), iter(_axes(len(starts)))
    for start in starts:
        columns[start : start + 3] = islice(left, 3)
    values, lines = export.body(place + (not _is_data(units)), columns)
    times_s = (rising(values["frame"], lines, "the frame") - 1) / check_rate(export.setting(rate, "rate"))
    names = [(labels[start : start + 1] or [""])[0] for start in starts]
    unit = "".join(units[starts[0] : starts[0] + 1])
    return gather("Vicon CSV", names, times_s, _positions(values, len(names)), unit)


def parse_trc(export: Export) -> Capture:
    if len(export.head) < 5 or plain_name(export.head[3][1][0]) != "frame":
        raise InputError("its header is not that of a TRC file: the fourth row must start with Frame#")
    (_, keys), (_, settings), (place, labels) = export.head[1:4]
    header = {plain_name(key): [value] for key, value in zip(keys, settings, strict=False)}
    # Some programs put no empty cells between the names.
    names = [name for name in labels[2:] if name] if all(labels[2:5]) else labels[2::3]
    values, lines = export.body(_first_data(export, place)[0], ["frame", "time", *_axes(len(names))])
    times_s = values["time"]
    if not (np.diff(times_s) > 0).all():
        # Times with too few decimals for the rate repeat.
        frames, rate_hz = (
            rising(values["frame"], lines, "the frame"),
            export.setting(header.get("datarate", []), "rate"),
        )
        times_s = np.nan_to_num(times_s[0]) + (frames - frames[0]) / check_rate(rate_hz)
    promised = export.setting(header.get("numframes", ["0"]), "NumFrames")
    return gather(
        "TRC", names, times_s.copy(), _positions(values, len(names)), header.get("units", [""])[0], promised
    )
