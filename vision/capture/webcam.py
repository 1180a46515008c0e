"""An ordinary camera that is plugged into the agent's computer."""

import queue
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from functools import partial

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.errors import CamitError
from vision.frame import ColourFrame

_WIDTH, _HEIGHT, _FPS = 640, 480, 30
_PATIENCE_S = 5.0
_WAITING_FRAMES = 4


def webcam_frames(number: int) -> Generator[ColourFrame, None, None]:
    """Untrimmed frames from the computer's camera of this number, until the generator is closed.

    A reader that falls behind misses frames, and the rest keep their true times.
    """
    camera = cv2.VideoCapture(number)
    if not camera.isOpened():
        raise CamitError(
            f"Webcam {number} would not start. Is it plugged in, allowed, and not in use by another program?"
        )
    camera.set(cv2.CAP_PROP_FRAME_WIDTH, _WIDTH)
    camera.set(cv2.CAP_PROP_FRAME_HEIGHT, _HEIGHT)
    camera.set(cv2.CAP_PROP_FPS, _FPS)
    frames: queue.Queue[ColourFrame | None] = queue.Queue()
    unwanted = threading.Event()
    reader = threading.Thread(target=_read, args=(camera, frames, unwanted), name="webcam", daemon=True)
    reader.start()
    try:
        with suppress(queue.Empty):
            while frame := frames.get(timeout=_PATIENCE_S):
                yield frame
        raise CamitError(f"Webcam {number} stopped sending pictures. Was it unplugged?")
    finally:
        unwanted.set()
        reader.join(_PATIENCE_S)


def _read(
    camera: cv2.VideoCapture, frames: queue.Queue[ColourFrame | None], unwanted: threading.Event
) -> None:
    """OpenCV has no capture time that every system fills in, so frames are timed as soon as they come."""
    try:
        while not unwanted.is_set() and camera.grab():
            time_s = time.perf_counter()
            if frames.qsize() < _WAITING_FRAMES and (bgr := camera.retrieve()[1]) is not None:
                frames.put(ColourFrame(time_s, (bgr.shape[1], bgr.shape[0]), partial(_rgb, bgr)))
    finally:
        camera.release()
        frames.put(None)


def _rgb(bgr: NDArray) -> NDArray[np.uint8]:
    return np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), np.uint8)
