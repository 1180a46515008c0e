"""A recording's frames as a video to watch."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import Frame, colour_of
from vision.io.drawing.shading import picture
from vision.io.video.sound import Sound
from vision.io.video.writer import write_pictures

_HOLD_COLOUR_S = 3.0
_LONGEST_SIDE_PX = 854


def write_video(frames: Iterable[Frame], path: Path, sound: Sound = ()) -> None:
    """Write each frame's picture at its own time, at the camera's size made even."""
    write_pictures(_timed_pictures(frames), path, sound)


def _timed_pictures(frames: Iterable[Frame]) -> Iterator[tuple[float, NDArray]]:
    size, colour, colour_s = None, None, 0.0
    for frame in frames:
        size = size or _replay_size(frame.size)
        if latest := colour_of(frame):
            colour, colour_s = latest(), frame.time_s
        # Packets skip colour now and then, but if it has really stopped, depth is better than a still.
        rgb = colour if colour is not None and frame.time_s - colour_s < _HOLD_COLOUR_S else picture(frame)
        yield frame.time_s, np.ascontiguousarray(rgb) if rgb.shape[1::-1] == size else cv2.resize(rgb, size)


def _replay_size(size: tuple[int, int]) -> tuple[int, int]:
    """Pictures are stored small, so a large replay would gain nothing. Even sides save a second resizing."""
    scale = min(_LONGEST_SIDE_PX / max(size), 1)
    return 2 * math.ceil(size[0] * scale / 2), 2 * math.ceil(size[1] * scale / 2)
