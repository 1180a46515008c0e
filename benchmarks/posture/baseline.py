"""The paper's pipeline built plainly, with its own settings: what our speed is measured against."""

from collections.abc import Sequence

import cv2
import numpy as np
from numba import njit
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

from vision.frame import SIDES, DepthFrame
from vision.posture.depth.descriptors import honv
from vision.posture.depth.segment.features import depth_context_offsets
from vision.simulate.piano.scene import Shot

_OFFSETS_MM = depth_context_offsets(rings=5, reach_mm=200)[:, 0]
_CROP_PX = 128


class Baseline:
    """Compiled features for every valid pixel, ten trees of depth 20, contours, HONV at 128x128, an SVM."""

    def __init__(self, shots: Sequence[Shot], seed: int = 0) -> None:
        rng = np.random.default_rng(seed)
        features, labels = [], []
        for shot in shots:
            for label in range(3):
                pixels = np.argwhere((shot.mask == label) & (shot.frame.depth > 0))
                pixels = pixels[rng.permutation(len(pixels))[:500]]
                features.append(_features(_depth_mm(shot.frame), pixels, _OFFSETS_MM, shot.frame.camera.fx))
                labels += [label] * len(pixels)
        self._forest = RandomForestClassifier(10, max_depth=20, random_state=seed)
        self._forest.fit(np.concatenate(features), labels)
        hands = [(s.postures[side], d) for s in shots for side, d in _describe(s.frame, s.mask).items()]
        self._svm = SVC(C=10, gamma=0.01).fit([d for _, d in hands], [posture for posture, _ in hands])

    def verdicts(self, frame: DepthFrame) -> dict[str, str]:
        pixels = np.argwhere(frame.depth > 0)
        mask = np.zeros(frame.depth.shape, np.uint8)
        mask[frame.depth > 0] = self._forest.predict(
            _features(_depth_mm(frame), pixels, _OFFSETS_MM, frame.camera.fx)
        )
        return {side: self._svm.predict([shape])[0] for side, shape in _describe(frame, mask).items()}


def _depth_mm(frame: DepthFrame) -> np.ndarray:
    return frame.depth * np.float32(1000 * frame.camera.depth_unit_m)


def _describe(frame: DepthFrame, mask: np.ndarray) -> dict[str, np.ndarray]:
    shapes = {}
    for label, side in enumerate(SIDES, 1):
        hand = (mask == label) & (frame.depth > 0)
        contours, _ = cv2.findContours(hand.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        if contours:
            x, y, width, height = cv2.boundingRect(max(contours, key=cv2.contourArea))
            crop = cv2.resize((_depth_mm(frame) * hand)[y : y + height, x : x + width], (_CROP_PX, _CROP_PX))
            crop = cv2.flip(crop, 1) if side == "right" else crop
            shapes[side] = honv(crop, (crop > 0).astype(np.float32), azimuths=9, zeniths=9)
    return shapes


@njit(cache=True, fastmath=True)
def _features(
    depth_mm: np.ndarray, pixels: np.ndarray, offsets_mm: np.ndarray, focal_px: float
) -> np.ndarray:
    table = np.empty((len(pixels), len(offsets_mm)), np.float32)
    for i in range(len(pixels)):
        row, column = pixels[i, 0], pixels[i, 1]
        here = depth_mm[row, column]
        scale = focal_px / here
        for k in range(len(offsets_mm)):
            u, v = column + int(offsets_mm[k, 0] * scale), row + int(offsets_mm[k, 1] * scale)
            there = depth_mm[v, u] if 0 <= u < depth_mm.shape[1] and 0 <= v < depth_mm.shape[0] else 0
            table[i, k] = here - (there if there else 10_000)
    return table
