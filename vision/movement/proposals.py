"""Heads and upper bodies, found in one picture."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.landmarks.crop import Crop
from vision.landmarks.detector import Detection, Detector
from vision.landmarks.network import Network
from vision.landmarks.weights import BODY_DETECTOR, FACE_DETECTOR, ensure_weights
from vision.movement.regions import MIN_SIDE_PX, Box, Region

_SMALLEST_WINDOW_PX = 96


def propose(rgb: NDArray[np.uint8], time_s: float) -> list[Region]:
    size = rgb.shape[1], rgb.shape[0]
    regions = []
    for number, face in enumerate(sorted(_faces(rgb), key=lambda face: face.centre.real), 1):
        x, y, side = face.centre.real, face.centre.imag, face.side_px
        # The detectors' box runs from the brows to the chin.
        head = Box.around(x, y - 0.2 * side, 1.3 * side, 1.6 * side).within(size)
        body = Box(x - 1.9 * side, y - 1.3 * side, 3.8 * side, 4.8 * side).within(size)
        if min(head.w, head.h) >= MIN_SIDE_PX:
            regions.append(Region(f"head_{number}", {time_s: Box(*map(round, head))}, "head"))
            regions.append(Region(f"body_{number}", {time_s: Box(*map(round, body))}, "upper_body"))
    return regions


def _faces(rgb: NDArray[np.uint8]) -> list[Detection]:
    folder = ensure_weights()
    faces = Detector(Network(folder / FACE_DETECTOR, black=-1), {8: 2, 16: 6}, 0.5)
    found: list[Detection] = []
    for window in _windows(rgb, 3):
        found += faces(rgb, window)
    return found


def _windows(rgb: NDArray[np.uint8], levels: int) -> Iterator[Crop]:
    yield Crop.whole(rgb)
