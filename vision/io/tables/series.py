"""Tables of numbers against time: `time_s`, then any columns."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.errors import InputError
from vision.frame import TableFrame
from vision.io.limits import MAX_TIME_S
from vision.io.source import Source
from vision.io.tables.cells import MISSING, Record, Table, read_records

MAX_SERIES_BYTES = 256 * 2**20
MAX_COLUMNS = 1000
MAX_CELLS = 64 * 2**20
MAX_VALUE = 1e15

_BLOCK_CELLS = 65536
_PLAIN = re.compile(r"[-+.\deE]*", re.ASCII)
_WHOLE = re.compile(r"[-+\d]*", re.ASCII)
_LIKE_A_NUMBER = re.compile(r"[-+]?[.,]?\d[-+.,\deE]*")


def parse_series(data: bytes, required: Sequence[str] = ()) -> tuple[TableFrame, list[str]]:
    """All rows, with times as they are written, and the names of the columns of words, which are left out."""
    required = ["time_s", *required]
    columns, separator, records = read_records(data, required, MAX_SERIES_BYTES)
    kept, values, line_numbers, words = read_numbers(columns, separator, records, required)
    times_s = check_times(values[:, kept.index("time_s")].copy(), line_numbers)
    names = tuple(name for name in kept if name not in ("time_s", *words))
    return TableFrame(names, times_s, values.take([kept.index(name) for name in names], axis=1)), words


def read_numbers(
    columns: list[str], separator: str, records: Iterator[Record], required: Sequence[str]
) -> tuple[list[str], NDArray[np.float64], NDArray[np.int64], list[str]]:
    """The columns that have a name, their values, each row's line, and which of them hold words."""
    if len(columns) > MAX_COLUMNS:
        raise InputError(f"it has over {MAX_COLUMNS} columns")
    if twice := [name for name in columns if name and columns.count(name) > 1]:
        raise InputError(f"there are two columns named {twice[0]}")
    # A column with no name is a row number, or what a separator at the end of each line leaves.
    kept = [name for name in columns if name]
    words: list[str] = []
    numbered = set(required)
    lines: list[NDArray[np.int64]] = []
    blocks: list[NDArray[np.float64]] = []
    for block in _blocks(records, max(_BLOCK_CELLS // len(columns), 1)):
        if len(blocks) * _BLOCK_CELLS > MAX_CELLS:
            raise InputError(f"it has over {MAX_CELLS:,} cells")
        cells = list(chain.from_iterable(row + [""] * (len(columns) - len(row)) for _, row in block))
        values = np.full((len(block), len(kept)), np.nan)
        # Beside a decimal comma, a point may mark thousands.
        table, plain = None, _WHOLE if "," in "".join(cells) else _PLAIN
        for place, name in enumerate(kept):
            column = cells[columns.index(name) :: len(columns)]
            if name in words or _read_plain(column, plain, values[:, place]):
                continue
            if name not in numbered and _is_words(column):
                words.append(name)
                continue
            table = table or Table.of(columns, separator, block)
            values[:, place] = [table.number(row, name) for row in table.rows]
        numbered.update(np.compress(~np.isnan(values).all(axis=0), kept).tolist())
        lines.append(np.array([line for line, _ in block]))
        blocks.append(values)
    if not blocks:
        raise InputError("it has no rows under its header")
    values, line_numbers = np.concatenate(blocks), np.concatenate(lines)
    for row, place in np.argwhere(abs(values) > MAX_VALUE)[:1]:
        raise InputError(f"line {line_numbers[row]}: {kept[place]} is over the limit of {MAX_VALUE:g}")
    return kept, values, line_numbers, words


def check_times(times_s: NDArray[np.float64], lines: Sequence[int] | NDArray) -> NDArray[np.float64]:
    """The same times, or an InputError that names the first line whose time cannot be."""
    for row in np.flatnonzero(~((times_s >= 0) & (times_s <= MAX_TIME_S)))[:1]:
        cell = "empty" if np.isnan(times_s[row]) else f"{times_s[row]:.12g}"
        raise InputError(f"line {lines[row]}: time_s is {cell}: it must be seconds from 0 to {MAX_TIME_S}")
    for row in np.flatnonzero(np.diff(times_s) < 0)[:1]:
        raise InputError(
            f"line {lines[row + 1]}: time runs backwards, from {times_s[row]:g} to {times_s[row + 1]:g}"
        )
    return times_s


def _blocks(records: Iterator[Record], rows: int) -> Iterator[list[Record]]:
    while block := list(islice(records, rows)):
        yield block


def _read_plain(column: list[str], plain: re.Pattern[str], into: NDArray[np.float64]) -> bool:
    """Read cells that have no two meanings, all at once. The rest go through `Table.number`."""
    if plain.fullmatch("".join(column)):
        with suppress(ValueError):
            into[:] = np.array([cell or "nan" for cell in column] if "" in column else column, np.float64)
            return True
    return False


def _is_words(column: list[str]) -> bool:
    filled = {cell for cell in column if cell.casefold() not in MISSING}
    return bool(filled) and not any(_LIKE_A_NUMBER.match(cell) for cell in filled)


class SeriesSource(Source):
    """The whole table as one frame."""

    def __init__(self, path: Path, required: Sequence[str] = ()) -> None:
        super().__init__()
        with path.open("rb") as file:
            self._table, words = parse_series(file.read(MAX_SERIES_BYTES + 1), required)
        if words:
            self._warn(f"Columns of words were left out: {', '.join(words)}.")

    def _frames(self) -> Generator[TableFrame, None, None]:
        yield self._table
