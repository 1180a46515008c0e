"""Readings as a page draws them: sent one by one in a live take, and stored in short files for the replay."""

import gzip
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from vision.frame import DepthFrame, Frame
from vision.results import Reading, Value

VERSION = 1
CHUNK_S = 10
_SAME_S = 1e-6


class Describer:
    """Puts the readings of one recording into JSON."""

    def __init__(self) -> None:
        self._turn: int | None = None
        self._measured: dict[str, Value] = {}

    def describe(self, frame: Frame, reading: Reading) -> str:
        # Between two looks at ordinary video the last one stays on screen, wherever a replay is paused.
        if looked := reading.values.get("measured", 1):
            self._measured = reading.values
        values = reading.values if looked else reading.values | self._measured | {"measured": 0}
        description = {
            "time_s": reading.time_s,
            "size": frame.size,
            "turn": self._quarter_turns(frame),
            "values": {name: brief(value) for name, value in values.items()},
            "marks": [vars(mark) for mark in reading.marks],
            "cue": reading.cue and asdict(reading.cue),
        }
        return json.dumps(description, separators=(",", ":"))

    def _quarter_turns(self, frame: Frame) -> int:
        """Clockwise, to put the player at the bottom, where the left hand is on the left."""
        if isinstance(frame, DepthFrame) and frame.surface:
            x, y, _ = frame.surface.forward
            wanted = math.atan2(-x, -y) / (math.pi / 2)
            # Well past half-way, so that a camera mounted at 45 degrees does not flip the view to and fro.
            if self._turn is None or abs(math.remainder(wanted - self._turn, 4)) > 0.7:
                self._turn = round(wanted) % 4
        return self._turn or 0


def brief(value: Value) -> Value:
    """As JSON can hold it, and no longer than a page needs."""
    if value is None or isinstance(value, str):
        return value
    return round(float(value), 2) if math.isfinite(value) else None


def chunk_path(results: Path, index: int) -> Path:
    return results / f"readings-v{VERSION}" / f"{index:05}.jsonl.gz"


def read_readings(results: Path) -> Iterator[dict[str, Any]]:
    for path in sorted(chunk_path(results, 0).parent.glob("*.jsonl.gz")):
        with gzip.open(path, "rt") as file:
            yield from map(json.loads, file)


def revise_readings(results: Path, times_s: Sequence[Value], columns: dict[str, Sequence[Value]]) -> None:
    """Give each stored reading the values of the last row at or before its time."""
    row_times_s = np.asarray(times_s, float)
    for path in chunk_path(results, 0).parent.glob("*.jsonl.gz"):
        readings = list(map(json.loads, gzip.decompress(path.read_bytes()).splitlines()))
        rows = np.searchsorted(row_times_s, [each["time_s"] + _SAME_S for each in readings]) - 1
        for reading, row in zip(readings, rows.clip(0), strict=True):
            reading["values"] |= {name: brief(column[row]) for name, column in columns.items()}
        lines = "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in readings)
        path.write_bytes(gzip.compress(lines.encode(), 3))


class ReadingsWriter:
    """One file for every `CHUNK_S` seconds, so that a page holds only those round its playhead."""

    def __init__(self, results: Path) -> None:
        chunk_path(results, 0).parent.mkdir(parents=True)
        self._results = results
        self._index = -1
        self._file: TextIO | None = None

    def append(self, time_s: float, description: str) -> None:
        index = int(time_s // CHUNK_S)
        if self._file is None or index != self._index:
            self.close()
            self._index = index
            self._file = gzip.open(chunk_path(self._results, index), "wt", 3, "ascii")  # noqa: SIM115
        self._file.write(description + "\n")

    def close(self) -> None:
        if self._file:
            self._file.close()
