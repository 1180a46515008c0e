"""A simulated conductor as cameras see one.

Paths are in the axes of a `Pose` taken from straight in front, with any origin: `palms_m` and `shoulders_m`
have shape (frames, 2, 3). They are scaled to the conductor's size, and a hand that is NaN hangs at the side.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vision.frame import Camera, ColourFrame, DepthFrame
from vision.simulate.conducting.figure import Figure, Stuff
from vision.simulate.render import Canvas, Floats, Row, View, render
from vision.simulate.sensor import Sensor, random_camera
from vision.simulate.shading import shade

_TO_WORLD = 1000 * np.array([[-1, 0, 0], [0, 0, 1], [0, -1, 0]])
_HANGING_MM = np.array([[-250, 60, -600], [250, 60, -600]])
_COLOURS = {
    Stuff.ROOM: (200, 198, 186),
    Stuff.SKIN: (226, 170, 142),
    Stuff.SHIRT: (62, 96, 160),
    Stuff.TROUSERS: (48, 50, 62),
    Stuff.HAIR: (52, 34, 24),
    Stuff.EYE: (235, 232, 228),
    Stuff.LIPS: (168, 84, 84),
}
_PALETTE = np.array(list(_COLOURS.values()), np.float32)


@dataclass(frozen=True)
class Filmed:
    frame: DepthFrame
    palms_m: Floats
    """The truth, shape (2, 3), in the axes of this camera's `Pose`."""
    seen: NDArray[np.bool_]
    """Whether each palm is in the picture, with nothing but its own hand in front of it."""


def in_depth(
    seed: int,
    times_s: Floats,
    palms_m: Floats,
    shoulders_m: Floats | None = None,
    *,
    turn_deg: float = 0,
    rise_deg: float = 0,
    picture: tuple[int, int] = (640, 480),
    colour: bool = False,
) -> Iterator[Filmed]:
    """`seed` picks the conductor, the room and the camera, which stands `turn_deg` to their right."""
    rng = np.random.default_rng([8, seed])
    figure = Figure.random(rng)
    camera = replace(random_camera(rng, *picture), depth_unit_m=0.001)
    distance_mm = rng.uniform(1400, 2000) * camera.fx / camera.height
    target = np.array([0, 0, -120]) + rng.uniform(-1, 1, 3) * (180, 0, 80)
    view = _view(camera, target, distance_mm, turn_deg, rise_deg)
    room = render(view, _room(rng, figure, view.position[2]), [])
    sensor = Sensor.random(rng, distance_mm / camera.fx)
    # Its noise is given for a keyboard at 0.75 m, and grows with the square of the distance.
    far = (distance_mm / 750) ** 2
    sensor = replace(
        sensor,
        grain_mm=sensor.grain_mm * far,
        ripple_mm=sensor.ripple_mm * far,
        wave_mm=sensor.wave_mm * far,
        step_mm=sensor.step_mm * far,
        range_mm=4500,
    )
    for time_s, (limbs, palms) in zip(times_s.tolist(), _poses(figure, palms_m, shoulders_m), strict=True):
        canvas = render(view, [], limbs, room)
        depth = sensor.capture(Canvas(canvas.depth_mm, np.zeros_like(canvas.parts)), camera, rng)
        truth_m = (palms - view.position) @ view.axes.T * (0.001, -0.001, 0.001)
        seen = np.array([_is_seen(view.to_camera(palm), canvas, camera) for palm in palms])
        rgb = shade(canvas, camera, _PALETTE, distance_mm) if colour else None
        yield Filmed(DepthFrame(time_s, camera, depth, rgb), truth_m, seen)


def _is_seen(point_mm: Floats, canvas: Canvas, camera: Camera) -> bool:
    u, v = np.rint(point_mm[:2] / point_mm[2] * camera.fx + (camera.cx, camera.cy)).astype(int)
    inside = 0 <= u < camera.width and 0 <= v < camera.height
    return bool(inside and canvas.parts[v, u] == Stuff.SKIN and canvas.depth_mm[v, u] > point_mm[2] - 150)


def in_colour(
    times_s: Floats, palms_m: Floats, shoulders_m: Floats | None = None, picture: tuple[int, int] = (640, 480)
) -> Iterator[ColourFrame]:
    """One conductor from in front, who is lifelike enough for the body model."""
    figure, (width, height) = Figure(), picture
    camera = Camera(width, height, 1.1 * height, 1.1 * height, width / 2, height / 2, 0.001)
    view = _view(camera, np.array([0, 0, -200]), 1600, 0, 0)
    wall = render(view, [(-4000, 4000, -700, -600, -3000, 3000, Stuff.ROOM)], [])
    for time_s, (limbs, _) in zip(times_s.tolist(), _poses(figure, palms_m, shoulders_m), strict=True):
        rgb = shade(render(view, [], limbs, wall), camera, _PALETTE, 1600)
        yield ColourFrame(time_s, picture, rgb.view)


def _view(camera: Camera, target: Floats, distance_mm: float, turn_deg: float, rise_deg: float) -> View:
    return View.aimed(camera, target, distance_mm, 90 - rise_deg, 90 - turn_deg, 180 - turn_deg)


def _poses(figure: Figure, palms_m: Floats, shoulders_m: Floats | None) -> Iterator[tuple[list[Row], Floats]]:
    middles_m = np.zeros((len(palms_m), 3)) if shoulders_m is None else shoulders_m.mean(axis=1)
    origin_m = np.nanmedian(middles_m, axis=0)
    for palms, middle in zip(palms_m, middles_m, strict=True):
        wanted = np.where(np.isnan(palms), _HANGING_MM, (palms - origin_m) @ _TO_WORLD)
        yield figure.pose(wanted * figure.size, np.nan_to_num(middle - origin_m) @ _TO_WORLD * figure.size)


def _room(rng: Generator, figure: Figure, lens_height_mm: float) -> list[Row]:
    """A floor, a wall, some furniture, and for half of the conductors a music stand."""
    floor, wall = min(figure.floor_mm, lens_height_mm - 200), -rng.uniform(450, 2500)
    boxes: list[Row] = [
        (-9000, 9000, -9000, 9000, floor - 50, floor),
        (-9000, 9000, wall - 50, wall, floor, 2000),
    ]
    for side in (-1, 1):
        near, width, depth, height = rng.uniform((800, 300, 300, 500), (1400, 900, 600, 2000))
        boxes.append(
            (*sorted((side * near, side * (near + width))), wall, wall + depth, floor, floor + height)
        )
    # Nobody would put the camera where the stand hides everything.
    if rng.random() < 0.5 and lens_height_mm > -500:
        top = -rng.uniform(380, 520) * figure.size
        boxes += [(-240, 240, 680, 700, top - 300, top), (-12, 12, 700, 724, floor, top - 150)]
    return [(*box, Stuff.ROOM) for box in boxes]
