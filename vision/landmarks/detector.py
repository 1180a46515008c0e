"""The single-shot detectors of palms, bodies and faces, which differ only in their anchors."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from vision.landmarks.crop import Crop, Picture, Points
from vision.landmarks.network import Network


@dataclass(frozen=True)
class Detection:
    score: float
    centre: complex
    side_px: float
    points: Points


class Detector:
    def __init__(self, network: Network, anchors_by_stride: Mapping[int, int], min_score: float) -> None:
        self._network, self._min_score = network, min_score
        grids = []
        for stride, count in anchors_by_stride.items():
            steps = np.arange(stride / 2, network.size, stride)
            grids.append(np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2).repeat(count, axis=0))
        self._anchors = np.concatenate(grids)

    def __call__(self, rgb: Picture, window: Crop) -> list[Detection]:
        """What the window holds, surest first."""
        boxes, logits = self._network(rgb, window)
        scores = expit(logits[:, 0])
        kept = np.flatnonzero(scores >= self._min_score)
        scores, size = scores[kept], self._network.size
        # A row is pairs: the centre, the width and height, then key points. Places count from the anchor.
        pairs = boxes.reshape(len(boxes), -1, 2)[kept]
        sides_px = pairs[:, 1].max(axis=1) / size * window.side_px
        places = window.to_picture((pairs + self._anchors[kept, None]) / size)
        found = []
        while scores.any():
            best = scores.argmax()
            # Many anchors answer to one object, and their mean is steadier than the best of them.
            same = abs(places[:, 0] - places[best, 0]) <= abs(sides_px[best]) / 2
            weights = scores * same / scores[same].sum()
            mean = weights @ places
            found.append(Detection(float(scores[best]), mean[0], float(weights @ sides_px), mean[2:]))
            scores[same] = 0
        return found
