"""A motiongram of any stretch. The report's are of the whole video, where a column may be many seconds."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sessions.archive.stored import VERSION, Series
from vision.movement.motiongrams import MOST_COLUMNS, Motiongrams

_LONGEST_CLOSE_UP_S = 601
_MOST = np.finfo(np.float16).max


class ProfileWriter:
    """A row for each of the series': how much changed in each column and row of the picture."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._row = file, 0

    def append(self, profile: NDArray | None) -> None:
        """A frame with none is left as zeros: the first comes before the length of a row is known."""
        if profile is not None:
            self._file.seek(self._row * 2 * (len(profile) + 1))
            self._file.write(np.append(np.minimum(profile, _MOST), 1).astype("<f2").tobytes())
        self._row += 1


def profiles_path(results: Path) -> Path:
    return results / f"profiles-v{VERSION}.bin"


def motiongram(results: Path, whole_s: dict[str, float], axis: str, start_s: float, end_s: float) -> NDArray:
    """Grey, and from `start_s` at its left edge to `end_s` at its right."""
    with Image.open(results / "motiongram_x.png") as across, Image.open(results / "motiongram_y.png") as down:
        picture, sides = np.asarray(across if axis == "x" else down), (across.height, down.height)
    from_s, to_s = whole_s["start_s"], whole_s["end_s"]
    if end_s - start_s <= min(_LONGEST_CLOSE_UP_S, (to_s - from_s) / 2):
        close = _close_up(results, sides, start_s, end_s)
        picture, from_s, to_s = close.pictures()[f"motiongram_{axis}"], close.start_s, close.end_s
    times_s = np.linspace(start_s, end_s, MOST_COLUMNS, endpoint=False)
    columns = np.floor((times_s - from_s) / (to_s - from_s) * picture.shape[1]).astype(int)
    return np.pad(picture, ((0, 0), (1, 1)))[:, columns.clip(-1, picture.shape[1]) + 1]


def _close_up(results: Path, sides: tuple[int, int], start_s: float, end_s: float) -> Motiongrams:
    series, length = Series(results, "series"), sum(sides) + 1
    rows = series.rows(start_s, end_s)
    with profiles_path(results).open("rb") as file:
        file.seek(rows.start * 2 * length)
        profiles = np.frombuffer(file.read((rows.stop - rows.start) * 2 * length), "<f2").reshape(-1, length)
    close = Motiongrams(start_s, *sides)
    for time_s, profile in zip(series.times_s[rows].tolist(), profiles.astype(np.float32), strict=False):
        close.add(time_s, profile[:-1] if profile[-1] else None)
    return close
