"""A person, a room and a camera, and the pictures taken of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vision.frame import DepthFrame
from vision.simulate.piano.hand import Anatomy, Hand
from vision.simulate.piano.postures import Habit
from vision.simulate.piano.room import Body, Room, random_piano
from vision.simulate.render import Canvas, Part, View, render
from vision.simulate.sensor import Sensor, random_camera


@dataclass(frozen=True)
class Shot:
    """A simulated frame and the truth about it."""

    frame: DepthFrame
    parts: NDArray[np.uint8]
    """A `Part` for each pixel."""
    postures: dict[str, str | None]
    """For "left" and "right"; None where the hand is absent or in no built-in posture."""
    hands: list[Hand]
    view: View

    @property
    def mask(self) -> NDArray[np.uint8]:
        """1 for the left hand, 2 for the right, otherwise 0."""
        return np.where(self.parts <= Part.RIGHT_HAND, self.parts, 0).astype(np.uint8)


@dataclass(frozen=True)
class Scene:
    anatomy: Anatomy
    habit: Habit
    body: Body
    room: Room
    view: View
    sensor: Sensor

    @classmethod
    def random(
        cls,
        rng: Generator,
        picture: tuple[int, int] = (640, 480),
        furnish: Callable[[Generator], Room] = random_piano,
        turn_deg: float | None = None,
        aim_error_mm: float = 40,
    ) -> "Scene":
        """Any player under any camera, 0.4-1.0 m away and tilted by up to 35 degrees."""
        u = rng.uniform
        anatomy = Anatomy.random(rng)
        camera = random_camera(rng, *picture)
        distance_mm, turn = u(400, 1000), u(0, 360)
        target = np.array([0, -20, 0]) + u(-1, 1, 3) * [1, 1, 0] * aim_error_mm * distance_mm / 700
        view = View.aimed(
            camera, target, distance_mm, u(0, 35), u(0, 360), turn if turn_deg is None else turn_deg
        )
        room = furnish(rng)
        body = Body.random(rng, anatomy.size, 0)
        # Nobody mounts a camera inside the piano or behind the player's head.
        while _blocked(view, room.boxes, []):
            room = furnish(rng)
        for _ in range(8):
            if _blocked(view, [], body.capsules([])):
                body = replace(body, lean_mm=body.lean_mm - 50)
        return cls(anatomy, Habit.random(rng), body, room, view, Sensor.random(rng, distance_mm / camera.fx))

    @cached_property
    def _furniture(self) -> Canvas:
        return render(self.view, self.room.boxes, self.room.capsules)

    def shoot(
        self,
        hands: list[Hand],
        postures: dict[str, str | None],
        time_s: float,
        rng: Generator,
        seated: bool = True,
    ) -> Shot:
        capsules = [row for hand in hands for row in hand.capsules]
        if seated:
            capsules += self.body.capsules(hands)
        canvas = render(self.view, self.room.keys_under(hands), capsules, self._furniture)
        depth = self.sensor.capture(canvas, self.view.camera, rng)
        return Shot(DepthFrame(time_s, self.view.camera, depth), canvas.parts, postures, hands, self.view)


def _blocked(view: View, boxes: list, capsules: list) -> bool:
    """Whether the solids hide where the hands will be."""
    small = replace(view.camera, width=32, height=24, fx=20.0, fy=20.0, cx=16.0, cy=12.0)
    depth_mm = render(replace(view, camera=small), boxes, capsules).depth_mm
    for x, y in ((-150, -60), (0, -60), (150, -60), (-150, 60), (0, 60), (150, 60)):
        point = view.to_camera(np.array([x, y, 50.0]))
        u, v = np.clip(np.rint(point[:2] / point[2] * 20 + [16, 12]).astype(int), 0, [31, 23])
        if depth_mm[v, u] < point[2] - 70:
            return True
    return bool(depth_mm.min() < 60)
