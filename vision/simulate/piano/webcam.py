"""A simulated student as an ordinary camera sees one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from vision.frame import Camera
from vision.simulate.piano.hand import Anatomy, Hand
from vision.simulate.piano.pianist import Passage, perform_in
from vision.simulate.piano.scene import Scene
from vision.simulate.render import Floats, Part, Row, View, capsule, render
from vision.simulate.shading import shade

Viewpoint = Literal["above", "left", "right"]

# Distance in mm, then the tilt, lean and turn of `View.aimed`.
_CAMERAS = {"above": (620, 8, 90, 0), "left": (560, 64, 185, -90), "right": (560, 64, -5, 90)}
_TARGET_MM = np.array([0.0, -50.0, 30.0])
_NAIL = max(Part) + 1
_SKINS = ((228, 172, 146), (205, 150, 118), (160, 110, 82))
_FURNITURE = {
    Part.OTHER: (74, 82, 96),
    Part.SURFACE: (240, 238, 232),
    Part.BLACK_KEY: (24, 24, 26),
    Part.CASE: (48, 42, 42),
}
_ANATOMY = Anatomy(
    size=1.0,
    palm_length=88,
    knuckle_span=62,
    knuckle_setback=1.0,
    knuckle_radius=11.5,
    palm_fullness=0.7,
    dome=4,
    wrist_radius=27,
    wrist_squash=0.72,
    elbow_radius=38,
    forearm_length=260,
    finger_length=96,
    finger_radius=8.6,
    thumb_length=108,
    thumb_web=True,
    sleeve_from=np.inf,
    sleeve_slack=0,
)


@dataclass(frozen=True)
class Still:
    """A simulated colour frame and the truth about it."""

    time_s: float
    rgb: NDArray[np.uint8]
    postures: dict[str, str | None]
    joints_px: dict[str, Floats]
    """For each hand in view, shape (6, 2): the wrist, then the fingertips from the thumb on."""


def film(
    seed: int,
    passages: Iterable[Passage],
    fps: float = 15,
    *,
    viewpoint: Viewpoint = "above",
    take: int = 0,
    picture: tuple[int, int] = (640, 480),
) -> Iterator[Still]:
    """Play the passages, seen from above or from beside the player's left or right arm.

    `seed` picks the student's skin and habits and the piano; `take` varies the playing.
    """
    # The scene's own depth camera only drives the playing, so it is made too small to cost anything.
    scene = replace(Scene.random(np.random.default_rng([4, seed]), (64, 48)), anatomy=_ANATOMY)
    width, height = picture
    camera = Camera(width, height, 1.05 * width, 1.05 * width, width / 2 - 0.5, height / 2 - 0.5, 0.001)
    view = View.aimed(camera, _TARGET_MM, *_CAMERAS[viewpoint])
    keys = [(key[0], key[0] + 21.5, *key[2:]) for key in scene.room.white_keys]
    piano = [box for box in scene.room.boxes if box[6] in (Part.BLACK_KEY, Part.CASE) and box[5] < 120]
    room = render(view, keys + piano, [])
    palette = _palette(_SKINS[seed % len(_SKINS)])
    for shot in perform_in(scene, passages, fps, np.random.default_rng([5, seed, take])):
        limbs = [row for hand in shot.hands for row in (*hand.capsules, *_nails(hand))]
        rgb = shade(render(view, [], limbs, room), camera, palette, 600)
        joints_px = {hand.side: _project(view, np.array([hand.wrist, *hand.tips])) for hand in shot.hands}
        yield Still(shot.frame.time_s, rgb, shot.postures, joints_px)


def _palette(skin: tuple[int, int, int]) -> NDArray[np.float32]:
    palette = np.full((_NAIL + 1, 3), skin, np.float32)
    palette[list(_FURNITURE)] = list(_FURNITURE.values())
    palette[_NAIL] = (palette[_NAIL] + (250, 205, 200)) / 2
    return palette


def _nails(hand: Hand) -> Iterator[Row]:
    for row in hand.capsules:
        start, tip, radius = np.array(row[:3]), np.array(row[3:6]), row[7]
        if np.isclose(hand.tips, tip).all(axis=1).any():
            along = (tip - start) / np.linalg.norm(tip - start)
            back = np.array([0, 0.5, 1]) - along * (along @ [0, 0.5, 1])
            end = tip + 0.4 * radius * back / np.linalg.norm(back)
            yield (*capsule(end - 6 * along, end, 0.74 * radius, 0.72 * radius, Part.OTHER)[:-1], _NAIL)


def _project(view: View, points_mm: Floats) -> Floats:
    seen = np.array([view.to_camera(point) for point in points_mm])
    return seen[:, :2] / seen[:, 2:] * view.camera.fx + [view.camera.width / 2, view.camera.height / 2]
