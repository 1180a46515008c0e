"""Heads and upper bodies, found in one picture.

The detectors were made for one person near the camera, so a stage is shown to them a window at a time.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from vision.landmarks.crop import Crop, Picture
from vision.landmarks.detector import Detection, Detector
from vision.landmarks.network import Network
from vision.landmarks.weights import BODY_DETECTOR, FACE_DETECTOR, ensure_weights
from vision.movement.regions import MAX_REGIONS, MIN_SIDE_PX, Box, Region

_WINDOWS_ACROSS = (1, 2, 4, 8)
_SMALLEST_WINDOW_PX = 64
_SURE_ALONE, _SURE_TOGETHER = 0.8, 1.3
"""A doubtful face needs a body under it, as the detector also sees faces in instruments and in cloth."""


def propose(rgb: Picture, time_s: float) -> list[Region]:
    size = rgb.shape[1], rgb.shape[0]
    regions: list[Region] = []
    for face in sorted(_faces(rgb), key=lambda face: face.centre.real):
        x, y, side = face.centre.real, face.centre.imag, face.side_px
        # The detector's box runs from the brows to the chin.
        head = Box.around(x, y - 0.2 * side, 1.25 * side, 1.55 * side).within(size)
        body = Box(x - 1.9 * side, y - 1.3 * side, 3.8 * side, 4.8 * side).within(size)
        if min(head.w, head.h) >= MIN_SIDE_PX:
            number = len(regions) // 2 + 1
            regions.append(Region(f"head_{number}", {time_s: Box(*map(round, head))}, "head"))
            regions.append(Region(f"body_{number}", {time_s: Box(*map(round, body))}, "upper_body"))
    return regions


def _faces(rgb: Picture) -> list[Detection]:
    folder = ensure_weights()
    faces = Detector(Network(folder / FACE_DETECTOR, black=-1), {8: 2, 16: 6}, 0.35)
    bodies = Detector(Network(folder / BODY_DETECTOR, black=-1), {8: 2, 16: 2, 32: 6}, 0.2)
    # A window is sampled without smoothing, so each is cut from a copy with no more detail than it keeps.
    blurred = {step: cv2.blur(rgb, (step, step)) for step in (1, 3, 5, 9)}

    def look(detector: Detector, window: Crop) -> list[Detection]:
        step = max(step for step in blurred if step <= max(window.side_px / 160, 1))
        return detector(np.asarray(blurred[step], np.uint8), window)

    def closely(detector: Detector, face: Detection, window: Crop) -> Detection | None:
        return next((other for other in look(detector, window) if _same(face, other)), None)

    glimpses = [face for window in _windows(rgb) for face in look(faces, window) if face.side_px > 0]
    tried: list[Detection] = []
    found: list[Detection] = []
    for glimpse in sorted(glimpses, key=lambda face: -face.score):
        if any(_same(glimpse, face) for face in tried + found) or len(tried) >= MAX_REGIONS // 2:
            continue
        tried.append(glimpse)
        if face := closely(faces, glimpse, Crop(glimpse.centre, 3.5 * glimpse.side_px)):
            body = closely(bodies, face, Crop(face.centre + 1.5j * face.side_px, 8 * face.side_px))
            sure = face.score >= _SURE_ALONE or (body and face.score + body.score >= _SURE_TOGETHER)
            if sure and not any(_same(face, other) for other in found):
                found.append(face)
    # A patterned shirt can pass for a face. Somebody sitting in front would not be so much larger or smaller.
    return [face for face in found if not any(_on_chest(face, other) for other in found)]


def _on_chest(face: Detection, other: Detection) -> bool:
    below, ratio = (face.centre - other.centre) / other.side_px, face.side_px / other.side_px
    return abs(below.real) < 1.2 and 0.7 < below.imag < 3.5 and not 0.7 < ratio < 1.7


def _same(one: Detection, other: Detection) -> bool:
    smaller, larger = sorted([one.side_px, other.side_px])
    return abs(one.centre - other.centre) < 0.6 * larger and larger < 2.5 * smaller


def _windows(rgb: Picture) -> Iterator[Crop]:
    """Squares of several sizes that overlap by half."""
    height, width = rgb.shape[:2]
    for across in _WINDOWS_ACROSS:
        if (side := max(width, height) / across) >= _SMALLEST_WINDOW_PX or across == 1:
            xs, ys = (
                np.linspace(0, whole, max(math.ceil(2 * whole / side), 2) + 1)[1:-1].tolist()
                for whole in (width, height)
            )
            yield from (Crop(complex(x, y), side) for x in xs for y in ys)
