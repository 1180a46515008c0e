"""Growing the per-pixel forest from simulated frames."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeRegressor

from vision.frame import Surface
from vision.posture.depth.segment import forest
from vision.posture.depth.segment.features import feature_table
from vision.posture.depth.segment.relief import Pixels, Relief, axes
from vision.posture.sight import Floats
from vision.simulate.piano.scene import Shot
from vision.simulate.render import Part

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


def sample_pixels(
    shot: Shot, offsets_mm: Floats, rng: Generator, pilot: forest.Forest | None = None
) -> Samples:
    """Pixels of one frame, most of them near the hands, and more where a `pilot` forest goes wrong."""
    parts, frame = shot.parts, shot.frame
    seen = (frame.depth > 0) & (frame.depth < 1.35 / frame.camera.depth_unit_m)
    hand = shot.mask > 0
    close, near = (cv2.dilate(hand.view(np.uint8), np.ones((size, size), np.uint8)) > 0 for size in (7, 41))
    rim = cv2.dilate((~hand).view(np.uint8), np.ones((5, 5), np.uint8)) > 0
    pools = [
        (np.flatnonzero(pool & seen), count)
        for pool, count in (
            (hand, 50),
            (hand & rim, 14),
            (close & ~hand, 16),
            (near & ~hand, 18),
            (parts == Part.FOREARM, 20),
            (parts == Part.SURFACE, 10),
            (~hand, 30),
        )
    ]
    anywhere = np.flatnonzero(seen)
    tables, votes = [], []
    # From a wrong side or a wrong plane nothing counts as a hand: that is how the right ones are found.
    for fault, turn_deg, tilt_deg, share in (
        (None, rng.normal(0, 16), 2.5, 1.0),
        (None, rng.normal(0, 16), 2.5, 1.0),
        ("side", rng.uniform(100, 260), 2.5, 0.15),
        ("plane", rng.uniform(0, 360), 40, 0.0),
    ):
        relief = Relief.of(frame, misjudged(shot.view.surface, rng, turn_deg, tilt_deg))
        if fault == "plane" and np.dot(relief.surface.up, shot.view.surface.up) > np.cos(np.radians(30)):
            continue
        chosen = [rng.choice(pool, min(round(count * share), len(pool) // 8)) for pool, count in pools]
        if pilot:
            tried = rng.choice(anywhere, min(500, len(anywhere)))
            pixels = _pixels(tried, parts)
            errors = pilot.vote(relief, pixels) - _true_votes(shot, relief, pixels, fault)
            error = np.abs(errors[:, forest.LEFT] + errors[:, forest.RIGHT]) + 0.15 * np.abs(
                errors[:, 2:4]
            ).sum(1)
            chosen.append(tried[rng.random(len(tried)) < 2 * error**2][: 15 if fault else 45])
        pixels = _pixels(np.concatenate(chosen), parts)
        tables.append(feature_table(relief, offsets_mm, pixels))
        votes.append(_true_votes(shot, relief, pixels, fault))
    return np.concatenate(tables), np.concatenate(votes)


def _pixels(flat: NDArray, picture: NDArray) -> Pixels:
    return np.stack(np.unravel_index(flat, picture.shape)[::-1], axis=1).astype(np.int32)


def place_mm(shot: Shot, surface: Surface, point: NDArray) -> NDArray:
    """Where a point of the simulated world is, measured from `surface`."""
    return axes(surface) @ shot.view.to_camera(point) + [0, 0, surface.camera_height_mm]


def _true_votes(shot: Shot, relief: Relief, pixels: Pixels, fault: str | None) -> Floats:
    parts = shot.parts[pixels[:, 1], pixels[:, 0]]
    votes = np.zeros((len(pixels), forest.VOTES), np.float32)
    if fault:
        votes[:, forest.SURFACE] = (parts == Part.SURFACE) & (fault == "side")
        return votes
    for column, part in _CLASSES.items():
        votes[:, column] = parts == part
    places = relief.places_mm(pixels)
    for hand in shot.hands:
        own = parts == (Part.LEFT_HAND if hand.side == "left" else Part.RIGHT_HAND)
        for columns, joint in ((forest.TO_WRIST, hand.wrist), (forest.TO_KNUCKLES, hand.knuckles)):
            offsets = place_mm(shot, relief.surface, joint) - places[own]
            votes[own, columns] = offsets[:, :2] / forest.OFFSET_UNIT_MM
    return votes


def grow_tree(samples: Samples, share: float, leaves: int, seed: int) -> object:
    """One tree of the forest, from a random `share` of the samples."""
    chosen = np.random.default_rng(seed).random(len(samples[0])) < share
    tree = DecisionTreeRegressor(
        max_depth=26, max_leaf_nodes=leaves, min_samples_leaf=8, max_features=0.13, random_state=seed
    )
    return tree.fit(np.asfortranarray(samples[0][chosen]).astype(np.float32), samples[1][chosen]).tree_
