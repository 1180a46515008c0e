"""Markers in an ordinary table: a column of times, then `NAME_x`, `NAME_y` and perhaps `NAME_z`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from vision.errors import InputError
from vision.io.tables.cells import NoSuchColumn, Record, read_records
from vision.measure.gapped import usual_step_s
from vision.movement.studies.mocap.capture import (
    MAX_CAPTURE_BYTES,
    MM_PER_UNIT,
    Capture,
    check_markers,
    gather,
)
from vision.movement.studies.mocap.text_files import numbers, rising

_SECONDS_PER_UNIT = {
    **dict.fromkeys(["time_s", "time", "time_sec", "time_seconds", "seconds", "t", "t_s", "timestamp"], 1.0),
    **dict.fromkeys(["time_ms", "t_ms", "timestamp_ms"], 0.001),
}
_UNIT = f"(?:_(?P<unit>{'|'.join(MM_PER_UNIT)}))?"
_AXIS_LAST = re.compile(f"(?P<name>.*?)_?(?P<axis>[xyz]){_UNIT}")
_AXIS_FIRST = re.compile(f"(?P<axis>[xyz])_?(?P<name>.*?){_UNIT}")


def parse_plain(data: bytes) -> Capture:
    clock, columns, separator, records = _find_clock(data)
    markers = max((_markers(columns, pattern) for pattern in (_AXIS_LAST, _AXIS_FIRST)), key=len)
    if not markers:
        raise InputError("it has no columns of a marker, such as head_x, head_y and head_z")
    check_markers(len(markers))
    matches = [match for axes in markers.values() for match in axes.values()]
    if len(units := {match["unit"] or "" for match in matches}) > 1:
        raise InputError("its columns do not all name the same unit")
    wanted = {clock, *(match.string for match in matches)}
    values, lines = numbers([name if name in wanted else "" for name in columns], separator, records)
    times_s = rising(values[clock], lines, clock) * _SECONDS_PER_UNIT[clock]
    if len(times_s) > 1 and (step_s := usual_step_s(times_s)) > 0.5:
        raise InputError(f"its rows are {step_s:g} s apart: if {clock} is in milliseconds, name it time_ms")
    flat = np.zeros(len(times_s))
    paths = [
        [values[axes[axis].string] if axis in axes else flat for axis in "xyz"] for axes in markers.values()
    ]
    return gather("Plain CSV", list(markers), times_s, np.array(paths).transpose(2, 0, 1), units.pop())


def _find_clock(data: bytes) -> tuple[str, list[str], str, Iterator[Record]]:
    for clock in _SECONDS_PER_UNIT:
        with suppress(NoSuchColumn):
            return clock, *read_records(data, [clock], MAX_CAPTURE_BYTES)
    raise InputError("it is not C3D, Qualisys TSV, Vicon CSV or TRC, nor a table with a column time_s")


def _markers(columns: list[str], pattern: re.Pattern[str]) -> dict[str, dict[str, re.Match[str]]]:
    found: dict[str, dict[str, re.Match[str]]] = defaultdict(dict)
    for match in filter(None, map(pattern.fullmatch, columns)):
        found[match["name"] or "marker"][match["axis"]] = match
    return {name: axes for name, axes in found.items() if "x" in axes and "y" in axes}
