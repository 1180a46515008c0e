"""Frames that a program made itself, held to what a reader of files would give. The kernels trust that."""

from dataclasses import replace

import numpy as np

from vision.errors import InputError
from vision.frame import DepthFrame, Frame, TableFrame
from vision.io.limits import check_camera, check_time
from vision.io.tables.cells import plain_name
from vision.io.tables.series import MAX_VALUE


def checked_frame(frame: Frame, previous: Frame | None) -> Frame:
    """The frame, fit to follow `previous` in one recording, or else an InputError."""
    if not isinstance(frame, Frame):
        raise InputError(f"a frame is a DepthFrame, ColourFrame or TableFrame, not {type(frame).__name__}")
    if previous and type(frame) is not type(previous):
        raise InputError("the recording changes from one kind of frame to another")
    if isinstance(frame, DepthFrame):
        frame = _depth(frame)
    elif isinstance(frame, TableFrame):
        frame = _table(frame)
        if isinstance(previous, TableFrame) and frame.names != previous.names:
            raise InputError("the table's columns change from one frame to the next")
    times_s = frame.times_s if isinstance(frame, TableFrame) else [frame.time_s]
    check_time(times_s[0])
    check_time(times_s[-1])
    if not (np.diff(times_s, prepend=previous.time_s if previous else 0) >= 0).all():
        raise InputError("time runs backwards")
    return frame


def _depth(frame: DepthFrame) -> DepthFrame:
    camera = check_camera(frame.camera)
    if frame.depth.dtype != np.uint16 or frame.depth.shape != (camera.height, camera.width):
        raise InputError(f"depth must be uint16 of the camera's shape, {camera.height, camera.width}")
    # For an array of any other layout, every kernel would be compiled again.
    return replace(frame, depth=np.require(frame.depth, requirements=["C", "A", "W"]))


def _table(frame: TableFrame) -> TableFrame:
    # Copies, since an analyser keeps its rows and the program may fill the same array again.
    times_s, values = np.array(frame.times_s, np.float64), np.array(frame.values, np.float64)
    names = tuple(map(plain_name, frame.names))
    if times_s.ndim != 1 or not len(times_s) or values.shape != (len(times_s), len(names)):
        raise InputError("a table's values must have a row for each time and a column for each name")
    if len(set(names)) < len(names):
        raise InputError("two of the table's columns have the same name")
    if (abs(values) > MAX_VALUE).any():
        raise InputError(f"a value is over the limit of {MAX_VALUE:g}; give NaN for what is unknown")
    return TableFrame(names, times_s, values)
