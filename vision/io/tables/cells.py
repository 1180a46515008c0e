"""Tables as people and spreadsheets save them, and tables that spreadsheets open safely."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from vision.errors import InputError
from vision.results import Value

MAX_TABLE_BYTES = 16 * 2**20
MISSING = {"", "nan", "na", "n/a", "#n/a", "null", "none"}

_SEPARATORS = ",;\t|"
_MAX_TITLE_ROWS = 50
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
# A spreadsheet runs text that starts like this as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


Record = tuple[int, list[str]]
"""A row's line number, and its cells, of which it may have fewer than there are columns."""


class NoSuchColumn(InputError):
    pass


def plain_name(text: str) -> str:
    """What is left of a name without case and punctuation: "Start (s)" and "start_s" are the same."""
    return "_".join(re.findall(r"[^\W_]+", text.casefold()))


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """By the plain name of the column."""


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Row]
    separator: str

    @classmethod
    def of(cls, columns: list[str], separator: str, records: Iterable[Record]) -> "Table":
        rows = [Row(line, dict(zip(columns, cells, strict=False))) for line, cells in records]
        return cls(columns, rows, separator)

    def text(self, row: Row, column: str) -> str:
        cell = row.cells.get(column, "")
        return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell

    def number(self, row: Row, column: str) -> float:
        """NaN for an empty cell, and for the words that other programs write in place of one."""
        cell = row.cells.get(column, "")
        if cell.casefold() in MISSING:
            return math.nan
        if not _NUMBER.fullmatch(cell) or math.isinf(value := float(cell.replace(",", "."))):
            raise InputError(f"line {row.line}: {column} must be a plain number like 12.5, not {cell[:40]!r}")
        if _MAYBE_THOUSANDS.fullmatch(cell) and cell[-4] != self._decimal_mark:
            raise InputError(
                f"line {row.line}: {column} is {cell}, which may mean {value:g} or {value * 1000:.0f}: "
                "write all numbers with a decimal point and no thousands mark"
            )
        return value

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The mark that the table's numbers use for decimals, or None if they disagree."""
        numbers = [cell for row in self.rows for cell in row.cells.values() if _NUMBER.fullmatch(cell)]
        certain = "".join(number for number in numbers if not _MAYBE_THOUSANDS.fullmatch(number))
        if marks := {",", "."} & set(certain):
            return marks.pop() if len(marks) == 1 else None
        # Spreadsheets separate by semicolons just where the comma is taken for decimals.
        return "," if self.separator == ";" and "." not in "".join(numbers) else "."


def parse_table(data: bytes, required: Sequence[str]) -> Table:
    """The rows under the first row that names all `required` columns. Empty rows are dropped."""
    columns, separator, records = read_records(data, required)
    return Table.of(columns, separator, records)


def read_records(
    data: bytes, required: Sequence[str], max_bytes: int = MAX_TABLE_BYTES
) -> tuple[list[str], str, Iterator[Record]]:
    """What `parse_table` is made of, for a table too long to hold as text: columns, separator and rows."""
    if len(data) > max_bytes:
        raise InputError(f"it is over the limit of {max_bytes >> 20} MB for a table")
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        raise InputError('it is not UTF-8 text: save it as "CSV UTF-8"') from error
    separator, header_line, columns = _find_header(_lines(data), required)
    if twice := [name for name in required if columns.count(name) > 1]:
        raise InputError(f"line {header_line}: there are two columns named {twice[0]}")
    return columns, separator, records_under(_lines(data), separator, header_line, len(columns))


def _lines(data: bytes) -> Iterable[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", newline="")


def records_under(lines: Iterable[str], separator: str, header_line: int, width: int) -> Iterator[Record]:
    """The rows that are not empty, for a format whose header is not one row of names."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for record in reader:
            cells = list(map(str.strip, record))
            if line > header_line and any(cells):
                if any(cells[width:]):
                    raise InputError(
                        f"line {line} has more cells than the header: put quotes round any with {separator!r}"
                    )
                yield line, cells[:width]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: a quote is misplaced or never closed ({error})") from error


def _find_header(lines: Iterable[str], required: Sequence[str]) -> tuple[str, int, list[str]]:
    missing = list(required)
    nearest_line = 1
    for number, line in zip(range(1, _MAX_TITLE_ROWS + 2), lines, strict=False):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator))
            columns = [plain_name(cell) for cell in cells]
            if len(lacks := [name for name in required if name not in columns]) < len(missing):
                missing, nearest_line = lacks, number
            if not missing:
                return separator, number, columns
    header = f"its header (line {nearest_line})"
    raise NoSuchColumn(f"it has no column {', '.join(missing)}: {header} must hold {','.join(required)}")


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    """Write UTF-8 CSV. None and NaN become empty cells."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, header))
        # Most columns of a long series repeat the row before.
        cell = lru_cache(1024)(_cell)
        writer.writerows(map(cell, row) for row in rows)


def _cell(value: Value) -> str:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    if value is None or not math.isfinite(value):
        return ""
    return f"{value:z.6f}".rstrip("0").rstrip(".")
