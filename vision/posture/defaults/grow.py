"""Growing the per-pixel forest from simulated frames."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeRegressor

from vision.frame import Surface
from vision.posture.segment import forest
from vision.posture.segment.features import feature_table
from vision.posture.segment.relief import Floats, Pixels, Relief, axes
from vision.simulate.render import Part
from vision.simulate.scene import Shot

Samples = tuple[NDArray[np.int8], Floats]
"""Features and the votes that are right for them."""

_CLASSES = {
    forest.LEFT: Part.LEFT_HAND,
    forest.RIGHT: Part.RIGHT_HAND,
    forest.FOREARM: Part.FOREARM,
    forest.SURFACE: Part.SURFACE,
}


def misjudged(surface: Surface, rng: Generator, turn_deg: float, tilt_deg: float) -> Surface:
    """The surface turned by `turn_deg`, and tipped at random by about `tilt_deg` where the camera looks."""
    spin = np.array(surface.up) * np.radians(turn_deg) + rng.normal(0, np.radians(tilt_deg), 3)
    _, forward, up = axes(surface) @ cv2.Rodrigues(spin)[0].T
    return Surface(tuple(up), tuple(forward), surface.camera_height_mm * up[2] / surface.up[2])


def sample_pixels(shot: Shot, offsets_mm: Floats, rng: Generator) -> Samples:
    """Pixels of one frame, most of them where mistakes are likely."""
    parts, frame = shot.parts, shot.frame
    seen = (frame.depth > 0) & (frame.depth * frame.camera.depth_unit_m < 1.35)
    hand = shot.mask > 0
    close, near = (cv2.dilate(hand.view(np.uint8), np.ones((size, size), np.uint8)) > 0 for size in (7, 41))
    rim = cv2.dilate((~hand).view(np.uint8), np.ones((5, 5), np.uint8)) > 0
    raised = Relief.of(frame, shot.view.surface).height_mm > -90
    pools = [
        (np.flatnonzero(pool & seen), count)
        for pool, count in (
            (hand, 36),
            (hand & rim, 12),
            (close & ~hand, 14),
            (near & ~hand, 16),
            (parts == Part.FOREARM, 14),
            ((parts == Part.OTHER) & raised, 16),
            (~hand, 26),
        )
    ]
    tables, votes = [], []
    # The last look is from a wrong side, where nothing counts as a hand: that is how the right side is found.
    for turn_deg, share in (*[(rng.normal(0, 14), 1.0) for _ in range(3)], (rng.uniform(100, 260), 0.3)):
        chosen = [rng.choice(pool, min(round(count * share), len(pool) // 8)) for pool, count in pools]
        rows, columns = np.unravel_index(np.concatenate(chosen), parts.shape)
        pixels = np.stack([columns, rows], axis=1).astype(np.int32)
        relief = Relief.of(frame, misjudged(shot.view.surface, rng, turn_deg, 2.5))
        tables.append(feature_table(relief, offsets_mm, pixels))
        right = _true_votes(shot, relief, pixels)
        if share < 1:
            right[:, np.arange(forest.VOTES) != forest.SURFACE] = 0
        votes.append(right)
    return np.concatenate(tables), np.concatenate(votes)


def place_mm(shot: Shot, surface: Surface, point: NDArray) -> NDArray:
    """Where a point of the simulated world is, measured from `surface`."""
    return axes(surface) @ shot.view.to_camera(point) + [0, 0, surface.camera_height_mm]


def _true_votes(shot: Shot, relief: Relief, pixels: Pixels) -> Floats:
    parts = shot.parts[pixels[:, 1], pixels[:, 0]]
    votes = np.zeros((len(pixels), forest.VOTES), np.float32)
    for column, part in _CLASSES.items():
        votes[:, column] = parts == part
    places = relief.places_mm(pixels)
    for hand in shot.hands:
        own = parts == (Part.LEFT_HAND if hand.side == "left" else Part.RIGHT_HAND)
        for columns, joint in ((forest.TO_WRIST, hand.wrist), (forest.TO_KNUCKLES, hand.knuckles)):
            offsets = place_mm(shot, relief.surface, joint) - places[own]
            votes[own, columns] = offsets[:, :2] / forest.OFFSET_UNIT_MM
    return votes


def grow_tree(samples: Sequence[Samples], leaves: int, seed: int) -> object:
    """One tree of the forest. Each gets frames of its own, which varies them more than resampling would."""
    features, votes = (np.concatenate(part) for part in zip(*samples, strict=True))
    tree = DecisionTreeRegressor(
        max_depth=24, max_leaf_nodes=leaves, min_samples_leaf=8, max_features=0.1, random_state=seed
    )
    return tree.fit(np.asfortranarray(features).astype(np.float32), votes).tree_
