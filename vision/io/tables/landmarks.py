"""Hand landmark tables: `time_s`, then `{left,right}_{0..20}_{x,y,z}` in pixels."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.errors import InputError
from vision.frame import SIDES, ColourFrame, Landmarks
from vision.io.limits import MAX_LANDMARK_PX
from vision.io.source import Source
from vision.io.tables.cells import read_records
from vision.io.tables.series import MAX_SERIES_BYTES, check_times, read_numbers

COLUMNS = {side: [f"{side}_{joint}_{axis}" for joint in range(21) for axis in "xyz"] for side in SIDES}

_MAX_SHARE = 2


@dataclass(frozen=True)
class LandmarkTable:
    times_s: NDArray[np.float64]
    """Shape (n,), as written, never falling."""
    landmarks: NDArray[np.float32]
    """Shape (n, 2, 21, 3): the left hand, then the right. A hand that is not seen is NaN throughout."""


def parse_landmarks(data: bytes) -> LandmarkTable:
    """A table may leave out all the columns of one hand."""
    columns, separator, records = read_records(data, ["time_s"], MAX_SERIES_BYTES)
    hands = [side for side, names in COLUMNS.items() if set(names) & set(columns)]
    if not hands:
        raise InputError("it has no hand landmarks: expected columns such as left_0_x or right_0_x")
    wanted = ["time_s", *(name for side in hands for name in COLUMNS[side])]
    for name in wanted:
        if (count := columns.count(name)) != 1:
            raise InputError(f"it has {count} columns named {name}" if count else f"it has no column {name}")
    # Other columns may hold anything, and one with no name is not read.
    named = [name if name in wanted else "" for name in columns]
    kept, values, lines, _ = read_numbers(named, separator, records, wanted)
    times_s = check_times(values[:, kept.index("time_s")].copy(), lines)
    landmarks = np.full((len(times_s), 2, 21, 3), np.nan, np.float32)
    for side in hands:
        own = values[:, [kept.index(name) for name in COLUMNS[side]]]
        landmarks[:, SIDES.index(side)] = _hand(own, COLUMNS[side], lines)
    seen = landmarks[..., :2][np.isfinite(landmarks[..., :2])]
    # MediaPipe gives shares of the width and the height, which would squash the hand if taken for lengths.
    if seen.size and abs(seen).max() <= _MAX_SHARE:
        raise InputError(
            "its landmarks are not in pixels: multiply x and z by the picture's width, y by its height"
        )
    return LandmarkTable(times_s, landmarks)


def _hand(values: NDArray[np.float64], names: list[str], lines: NDArray) -> NDArray[np.float64]:
    for row, column in np.argwhere(abs(values) > MAX_LANDMARK_PX)[:1]:
        raise InputError(f"line {lines[row]}: {names[column]} is too large to be in pixels")
    empty = np.isnan(values).all(axis=0)
    if empty.any() and not empty.all():
        raise InputError(
            f"its column {names[empty.argmax()]} is empty, though the rest of that hand is given"
        )
    # Part of a hand cannot be measured, and some programs write zeros for a hand that they did not see.
    values[np.isnan(values).any(axis=1) | ~values.any(axis=1)] = np.nan
    return values.reshape(-1, 21, 3)


class LandmarkSource(Source):
    """Times stay as they are written, as do those of the labels beside the table."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        with path.open("rb") as file:
            self._table = parse_landmarks(file.read(MAX_SERIES_BYTES + 1))

    def _frames(self) -> Generator[ColourFrame, None, None]:
        no_elbows = np.full((2, 2), np.nan, np.float32)
        for index, time_s in enumerate(self._table.times_s.tolist()):
            self.progress = index / len(self._table.times_s)
            landmarks = Landmarks(self._table.landmarks[index], no_elbows, math.nan)
            yield ColourFrame(time_s, (0, 0), trimmed=True, landmarks=landmarks)
