"""A take's frames as rows of numbers."""

from array import array
from dataclasses import dataclass

import numpy as np

from vision.conducting.recognition.trace import seen
from vision.errors import InputError
from vision.frame import Frame, TableFrame
from vision.measure.arrays import Floats

LEAST_HEIGHT_M = 0.04
"""A camera's hand that moves less is not conducting. A table has no unit."""

_WIDTH = 13


@dataclass(frozen=True)
class Samples:
    times_s: Floats
    palms: Floats
    """Shape (rows, 2, 3), left first. A table's one path counts as the right."""
    shoulders: Floats
    from_camera: bool

    def path(self, hand: int) -> tuple[Floats, Floats]:
        return seen(self.times_s, self.palms[:, hand])

    @property
    def least_height(self) -> float:
        return LEAST_HEIGHT_M * self.from_camera


class Recorder:
    def __init__(self) -> None:
        self._rows = array("d")
        self.from_camera = False

    def add(self, frame: Frame) -> Samples:
        """Keep a frame, and return its own rows."""
        if isinstance(frame, TableFrame):
            if missing := [name for name in ("x", "y") if name not in frame.names]:
                raise InputError(f"it has no column {', '.join(missing)}")
            rows = np.full((len(frame.times_s), _WIDTH), np.nan)
            rows[:, 0] = frame.times_s
            for axis, name in enumerate("xyz"):
                if name in frame.names:
                    rows[:, 4 + axis] = frame.values[:, frame.names.index(name)]
        else:
            self.from_camera, rows = True, np.full((1, _WIDTH), np.nan)
            rows[0, 0] = frame.time_s
            if frame.pose:
                rows[0, 1:] = np.append(frame.pose.palms_m, frame.pose.shoulders_m)
        self._rows.frombytes(rows.tobytes())
        return self._samples(rows)

    def latest(self, rows: int | None = None) -> Samples:
        """All of them, unless told how many."""
        return self._samples(np.array(self._rows[-rows * _WIDTH if rows else 0 :]).reshape(-1, _WIDTH))

    def _samples(self, rows: Floats) -> Samples:
        palms, shoulders = rows[:, 1:7].reshape(-1, 2, 3), rows[:, 7:].reshape(-1, 2, 3)
        return Samples(rows[:, 0], palms, shoulders, self.from_camera)
