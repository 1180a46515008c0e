"""The arrays behind a video's player. They are mapped, not read, so two hours cost no more than a minute."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vision.results import Mark

VERSION = 1
SPANS_NAME = f"spans-v{VERSION}.json"
SAME_S = 5e-5
"""Less than any two frames are apart, and more than a copy's times are rounded by."""
_LABELS = ("region", "track")


class Series:
    """Named columns on ascending times."""

    def __init__(self, parent: Path, name: str) -> None:
        folder = parent / f"{name}-v{VERSION}"
        self.times_s: NDArray[np.float64] = np.load(folder / "times.npy", mmap_mode="r")
        names = json.loads((folder / "names.json").read_bytes())
        self.columns = dict(zip(names, np.load(folder / "columns.npy", mmap_mode="r"), strict=True))

    @staticmethod
    def write(parent: Path, name: str, times_s: ArrayLike, columns: Mapping[str, ArrayLike]) -> None:
        folder, times_s = parent / f"{name}-v{VERSION}", np.asarray(times_s, np.float64)
        folder.mkdir()
        np.save(folder / "times.npy", times_s)
        (folder / "names.json").write_text(json.dumps(list(columns)))
        with (folder / "columns.npy").open("wb") as file:
            header = {"descr": "<f8", "fortran_order": False, "shape": (len(columns), len(times_s))}
            np.lib.format.write_array_header_1_0(file, header)
            for column in columns.values():
                file.write(np.asarray(column, "<f8").tobytes())

    def rows(self, start_s: float, end_s: float) -> slice:
        """From the first at or after `start_s`, to the last before `end_s`."""
        return slice(*np.searchsorted(self.times_s, [start_s, end_s]).tolist())

    def showing_at(self, time_s: float) -> int:
        return max(int(np.searchsorted(self.times_s, time_s + SAME_S, "right")) - 1, 0)

    def row_of(self, frame_time_s: float) -> int | None:
        row = self.showing_at(frame_time_s)
        return row if abs(self.times_s[row] - frame_time_s) <= SAME_S else None


class Placed(NamedTuple):
    """Where a region was measured on one frame (`label` "region"), or where its track was ("track")."""

    region: int
    label: str
    x: int
    y: int
    w: int
    h: int


class Boxes:
    """For each row of the series and each region, two boxes of four numbers. No width means no box."""

    def __init__(self, results: Path, regions: int) -> None:
        self.sides = np.memmap(self.path(results), "<i4", "r").reshape(-1, regions, len(_LABELS), 4)

    @staticmethod
    def path(results: Path) -> Path:
        return results / f"boxes-v{VERSION}.bin"

    @staticmethod
    def append(file: BinaryIO, numbers: Mapping[str, int], marks: Sequence[Mark]) -> None:
        sides = np.zeros((len(numbers), len(_LABELS), 4), "<i4")
        for mark in marks:
            (left, top), _, (right, bottom), _ = mark.points
            sides[numbers[mark.track], _LABELS.index(mark.label)] = left, top, right - left, bottom - top
        file.write(sides.tobytes())

    @classmethod
    @contextmanager
    def changing(cls, results: Path, regions: int) -> Iterator[NDArray[np.int32]]:
        """By row, region, label (the track's is the last) and side."""
        sides = np.fromfile(cls.path(results), "<i4").reshape(-1, regions, len(_LABELS), 4)
        yield sides
        cls.path(results).write_bytes(sides.data)

    def at(self, row: int) -> list[Placed]:
        return [
            Placed(region, label, *box)
            for region, boxes in enumerate(self.sides[row].tolist())
            for label, box in zip(_LABELS, boxes, strict=True)
            if box[2]
        ]


def listed(values: NDArray, digits: int) -> list:
    """For JSON, in which unknown is null."""
    rounded = values.astype(np.float64).round(digits).astype(object)
    return np.where(np.isfinite(values), rounded, np.array(None)).tolist()
