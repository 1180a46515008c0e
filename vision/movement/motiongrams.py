"""Motiongrams: movement by column and by row of the picture, against time."""

import numpy as np
from numpy.typing import NDArray

MOST_COLUMNS = 2048
_FINEST_STEP_S = 0.01


class Motiongrams:
    """Each column is a fixed step of time. When they run out, neighbours are joined and the step doubles."""

    def __init__(self, start_s: float, width: int, height: int) -> None:
        self.start_s = start_s
        self._step_s, self._used, self._width = _FINEST_STEP_S, 1, width
        self._sums = np.zeros((MOST_COLUMNS, width + height), np.float32)
        self._counts = np.zeros(MOST_COLUMNS, np.int64)

    @property
    def end_s(self) -> float:
        return self.start_s + self._used * self._step_s

    def add(self, time_s: float, profile: NDArray | None) -> None:
        """`profile` is from `blocks.change`. None is a frame whose change is not the performers'."""
        while (column := int((time_s - self.start_s) / self._step_s + 1e-6)) >= MOST_COLUMNS:
            for array in (self._sums, self._counts):
                array[: MOST_COLUMNS // 2] = array[::2] + array[1::2]
                array[MOST_COLUMNS // 2 :] = 0
            self._step_s *= 2
        self._used = column + 1
        if profile is not None:
            self._sums[column] += profile
            self._counts[column] += 1

    def pictures(self) -> dict[str, NDArray[np.uint8]]:
        counts = self._counts[: self._used]
        means = self._sums[: self._used] / np.maximum(counts, 1)[:, None]
        # A frame lasts longer than a column of a short video. A longer gap stays black.
        columns = np.arange(self._used)
        latest = np.maximum.accumulate(np.where(counts, columns, 0))
        means = (means[latest] * ((columns - latest) * self._step_s < 0.2)[:, None]).T
        return {"motiongram_x": _shaded(means[: self._width]), "motiongram_y": _shaded(means[self._width :])}


def _shaded(means: NDArray) -> NDArray[np.uint8]:
    # Against a high quantile, not the greatest value, so that one jolt does not darken all the rest.
    white = np.quantile(means[means > 0], 0.99) if means.any() else 1
    return np.ascontiguousarray(255 * np.sqrt(np.minimum(means / white, 1)), np.uint8)
