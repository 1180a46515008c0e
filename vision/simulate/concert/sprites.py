"""Flat cut-outs of a stage and its performers, as RGBA."""

import cv2
import numpy as np
from numpy.typing import NDArray

_SIDE = 96


def backdrop(rng: np.random.Generator, width: int, height: int) -> NDArray[np.uint8]:
    """RGB: a mottled wall with panels on it."""
    wall = _mottle(rng, width, height, 12, 28) + _mottle(rng, width, height, 70, 10) + rng.uniform(60, 140, 3)
    for _ in range(70):
        x, y, w, h = (
            rng.uniform([0, 0, 0.02, 0.02], [1, 1, 0.14, 0.2]) * [width, height, width, height]
        ).astype(int)
        wall[y : y + h, x : x + w] += rng.normal(0, 22) + rng.normal(0, 6, 3)
    return _finished(wall)


def head_sprite(rng: np.random.Generator) -> NDArray[np.uint8]:
    skin, hair = (
        np.array([235, 185, 155]) * rng.uniform(0.6, 1),
        rng.uniform(15, 70) * np.array([1.3, 1, 0.8]),
    )
    face = _mottle(rng, _SIDE, _SIDE, 14, 9) + skin
    cv2.ellipse(face, (int(rng.integers(34, 62)), 4), (58, int(rng.integers(18, 30))), 0, 0, 360, hair, -1)
    apart, level = int(rng.integers(15, 21)), int(rng.integers(41, 48))
    for x in (48 - apart, 48 + apart):
        cv2.ellipse(face, (x, level), (9, 4), 0, 0, 360, (240, 240, 235), -1)
        cv2.circle(face, (x, level), 4, hair, -1)
        cv2.line(face, (x - 10, level - 8), (x + 10, level - 9), hair, 2)
    cv2.ellipse(face, (48, 59), (7, 4), 0, 0, 180, skin * 0.6, 2)
    cv2.ellipse(
        face, (48, int(rng.integers(71, 77))), (int(rng.integers(11, 19)), 4), 0, 0, 360, (150, 60, 60), -1
    )
    return _cut_out(face)


def body_sprite(rng: np.random.Generator) -> NDArray[np.uint8]:
    shirt = _mottle(rng, _SIDE, _SIDE, 16, 26) + rng.uniform(50, 190, 3)
    for y in range(14, _SIDE, 14):
        cv2.circle(shirt, (48, y), 2, (235, 235, 225), -1)
    return _cut_out(shirt, squareness=4)


def hand_sprite(rng: np.random.Generator) -> NDArray[np.uint8]:
    hand = _mottle(rng, _SIDE, _SIDE, 8, 9) + np.array([215, 165, 135])
    for x in (24, 44, 64):
        cv2.line(hand, (x, 0), (x + 5, 50), (120, 80, 65), 3)
    return _cut_out(hand)


def paste(rgb: NDArray, sprite: NDArray[np.uint8], box: tuple[float, float, float, float]) -> None:
    """Draw a sprite to fill a box, which is left, top, width and height, to a fraction of a pixel."""
    x, y, w, h = box
    left, top = max(int(x) - 1, 0), max(int(y) - 1, 0)
    under = rgb[top : max(int(y + h) + 2, 0), left : max(int(x + w) + 2, 0)]
    if under.size:
        across, down = w / _SIDE, h / _SIDE
        matrix = np.array([[across, 0, x - left + (across - 1) / 2], [0, down, y - top + (down - 1) / 2]])
        over = cv2.warpAffine(sprite, matrix, under.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        cover = over[..., 3].astype(np.float32) / 255
        under[:] = cv2.blendLinear(cv2.cvtColor(over, cv2.COLOR_RGBA2RGB), under, cover, 1 - cover)


def _mottle(rng: np.random.Generator, width: int, height: int, blots: int, depth: float) -> NDArray:
    coarse = rng.normal(0, depth, (blots, blots)).astype(np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)[..., None]


def _cut_out(colours: NDArray, squareness: float = 2) -> NDArray[np.uint8]:
    steps = abs(np.linspace(-1.04, 1.04, _SIDE)) ** squareness
    return _finished(np.dstack([colours, 255.0 * (steps[:, None] + steps <= 1)]))


def _finished(picture: NDArray) -> NDArray[np.uint8]:
    return np.asarray(cv2.GaussianBlur(picture.clip(0, 255).astype(np.uint8), (0, 0), 0.9), np.uint8)
