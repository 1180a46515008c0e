"""A simulated concert, drawn from known 3-D paths: seated performers who sway, nod and bow.

    show = Performance(seed=1, performers=2, duration_s=20)
    show.write(path)                            # H.264 with a note on every beat; or iterate show.pictures()
    show.box("head_1", time_s=0)                # x, y, w, h: a tight box, for tracking
    show.box("head_1", margin=0.5)              # one that holds the whole sway, for difference and flow
    show.markers_m(np.arange(0, 20, 0.01))      # what motion capture would record
    show.path_px("head_1", times_s)             # where the picture has it

Markers are `head_1`, `body_1` (the chest), `head_2` and so on, from the left of the picture.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from vision.io.video.sound import RATE_HZ
from vision.io.video.writer import write_pictures
from vision.simulate.concert.sprites import backdrop, body_sprite, hand_sprite, head_sprite, paste

_SIZES_M = {"head": (0.19, 0.25), "body": (0.46, 0.56)}
_HEIGHTS_M = {"head": 1.25, "body": 0.86}
_SWAY_M = {"head": (0.05, 0.03, 0.025), "body": (0.028, 0.015, 0.012)}
_APART_M = 0.85
_DISTANCE_M = 4.0
_LENS_HEIGHT_M = 1.05
_WAVES = 7


@dataclass(frozen=True)
class Performance:
    """The room's axes are metres, z up. At `yaw_deg` 0, x is to the camera's right and y away from it."""

    seed: int = 0
    performers: int = 2
    duration_s: float = 10
    fps: float = 25
    size: tuple[int, int] = (720, 576)
    yaw_deg: float = 0
    """How far the room's axes are turned from the camera's, about z."""
    period_s: float = 2.0
    """Of the main sway. It lasts two beats."""
    follow_s: float = 0.2
    """Each performer moves this much later than the one on their left."""
    together: float = 0.8
    """The share of each performer's movement, by variance, that is common to all."""
    cuts_s: tuple[float, ...] = ()
    """At each, the video changes between the stage and a view of something else."""
    pans: tuple[tuple[float, float, float, float], ...] = ()
    """Start and end in seconds, then how far the scene slides in the picture: x and y in pixels."""
    zooms: tuple[tuple[float, float, float], ...] = ()
    """Start and end in seconds, then the factor."""
    repeat_every: int = 0
    """Every so many frames, one shows the last again, as after a change of frame rate."""
    hidden_s: tuple[tuple[float, float], ...] = ()
    """From each start to its end, a board hides `head_1`."""
    bows: bool = False
    """A hand and a bow pass to and fro in front of each face."""
    dimming: float = 0
    """The light slowly falls by this share, and rises again."""
    noise: float = 1.5
    """In grey levels."""

    @property
    def names(self) -> list[str]:
        return [f"{part}_{number + 1}" for number in range(self.performers) for part in _SIZES_M]

    @property
    def times_s(self) -> NDArray[np.float64]:
        """Of the frames."""
        return np.arange(round(self.duration_s * self.fps)) / self.fps

    def markers_m(self, times_s: ArrayLike) -> dict[str, NDArray[np.float64]]:
        """Each marker's path in the room, shape (n, 3), at any times, even before and after the video."""
        cos, sin = math.cos(math.radians(self.yaw_deg)), math.sin(math.radians(self.yaw_deg))
        turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        return {name: self._place_m(name, times_s) @ turn for name in self.names}

    def path_px(self, name: str, times_s: ArrayLike, steady: bool = False) -> NDArray[np.float64]:
        """A marker's x and y in the picture, shape (n, 2). `steady` is as if the camera never moved."""
        return self._project(name, np.atleast_1d(times_s), steady)[:, :2]

    def box(self, name: str, time_s: float = 0, margin: float = 0) -> tuple[float, float, float, float]:
        """Left, top, width and height, with `margin` times its size added on every side."""
        x, y, px_per_m = self._project(name, np.array([time_s]))[0].tolist()
        w, h = (side * px_per_m * (1 + 2 * margin) for side in _SIZES_M[name.split("_")[0]])
        return x - w / 2, y - h / 2, w, h

    def pictures(self) -> Iterator[tuple[float, NDArray[np.uint8]]]:
        """Each frame's time and RGB."""
        rng, (width, height) = np.random.default_rng(self.seed), self.size
        views = [backdrop(rng, 2 * width, 2 * height) for _ in range(1 + bool(self.cuts_s))]
        sprites = {name: (head_sprite if "head" in name else body_sprite)(rng) for name in self.names}
        sprites["hand"] = hand_sprite(rng)
        grain = np.rint(rng.normal(0, self.noise, (height + 32, width + 32, 1)).repeat(3, 2)).astype(np.int16)
        for index, time_s in enumerate(self.times_s.tolist()):
            if not (index and self.repeat_every and (index + 1) % self.repeat_every == 0):
                away = sum(time_s >= cut_s for cut_s in self.cuts_s) % 2
                rgb = self._view(views[away], time_s)
                if not away:
                    self._draw_performers(rgb, sprites, time_s)
                light = 1 - self.dimming * math.sin(math.pi * time_s / self.duration_s) ** 2
                x, y = rng.integers(32, size=2)
                rgb = cv2.addWeighted(rgb, light, grain[y : y + height, x : x + width], 1, 0, dtype=cv2.CV_8U)
            yield time_s, np.asarray(rgb, np.uint8)

    def write(self, path: Path, sound: bool = True) -> None:
        write_pictures(self.pictures(), path, self._notes() if sound else ())

    def _notes(self) -> Iterator[tuple[float, NDArray[np.float32]]]:
        for start_s in np.arange(0, self.duration_s, 0.1).tolist():
            times_s = start_s + np.arange(RATE_HZ // 10) / RATE_HZ
            loudness = 0.4 * np.exp(-6 * (times_s % (self.period_s / 2)))
            yield start_s, (loudness * np.sin(2 * np.pi * 330 * times_s)).astype(np.float32)

    @cached_property
    def _waves(self) -> NDArray[np.float64]:
        """Frequency, phase and size by mover (the first is common to all), axis and wave."""
        rng, shape = np.random.default_rng([self.seed, 1]), (self.performers + 1, 3, _WAVES)
        hz, sizes = rng.uniform(0.15, 1.9, shape) / self.period_s, np.full(shape, 0.35)
        # Nods come on every beat, and the sway takes two.
        hz[0, :, 0], sizes[0, :, 0] = np.array([1, 1, 2]) / self.period_s, 1
        sizes /= np.linalg.norm(sizes, axis=2, keepdims=True)
        return np.stack([hz, rng.uniform(0, 2 * np.pi, shape), sizes])

    def _place_m(self, name: str, times_s: ArrayLike) -> NDArray[np.float64]:
        part, number = name.split("_")[0], int(name.split("_")[1])
        own_s = np.atleast_1d(times_s)[:, None, None, None] - (number - 1) * self.follow_s
        hz, phases, sizes = self._waves[:, [0, number]]
        common, own = (sizes * np.sin(2 * np.pi * hz * own_s + phases)).sum(axis=3).swapaxes(0, 1)
        sway = math.sqrt(self.together) * common + math.sqrt(1 - self.together) * own
        return sway * _SWAY_M[part] + [(number - (self.performers + 1) / 2) * _APART_M, 0, _HEIGHTS_M[part]]

    def _camera(self, times_s: NDArray) -> tuple[NDArray, NDArray]:
        """Its zoom about the middle of the picture, and then its shift."""
        zoom, shift = np.ones(len(times_s)), np.zeros((len(times_s), 2))
        for start_s, end_s, x, y in self.pans:
            shift += np.interp(times_s, [start_s, end_s], [0, 1])[:, None] * [x, y]
        for start_s, end_s, factor in self.zooms:
            zoom *= factor ** np.interp(times_s, [start_s, end_s], [0, 1])
        return zoom, shift

    def _project(self, name: str, times_s: NDArray, steady: bool = False) -> NDArray[np.float64]:
        """Columns: x, y and pixels to a metre."""
        x, y, z = self._place_m(name, times_s).T
        zoom, shift = self._camera(np.full(len(times_s), -np.inf) if steady else times_s)
        at_stage = min(self.size[0] / (self.performers * _APART_M + 0.6), self.size[1] / 1.5)
        px_per_m = zoom * at_stage * _DISTANCE_M / (_DISTANCE_M + y)
        places = np.column_stack([x, _LENS_HEIGHT_M - z]) * px_per_m[:, None] + np.divide(self.size, 2)
        return np.column_stack([places + shift, px_per_m])

    def _view(self, view: NDArray[np.uint8], time_s: float) -> NDArray:
        (zoom,), (shift,) = self._camera(np.array([time_s]))
        x, y = np.divide(self.size, 2) + shift - zoom * np.array(self.size)
        matrix = np.array([[zoom, 0, x], [0, zoom, y]])
        return cv2.warpAffine(view, matrix, self.size, borderMode=cv2.BORDER_REFLECT)

    def _draw_performers(self, rgb: NDArray, sprites: dict[str, NDArray], time_s: float) -> None:
        for name in sorted(self.names):
            paste(rgb, sprites[name], x_y_w_h := self.box(name, time_s))
            if self.bows and "head" in name:
                x, y, w, h = x_y_w_h
                x += 1.3 * w * math.sin(5 * time_s / self.period_s + 1.2)
                ends = (round(x - w), round(y - 0.2 * h)), (round(x + w / 2), round(y + 0.7 * h))
                cv2.line(rgb, *ends, (225, 205, 160), max(round(w / 18), 1), cv2.LINE_AA)
                paste(rgb, sprites["hand"], (x + 0.2 * w, y + 0.4 * h, 0.6 * w, 0.55 * h))
        for start_s, end_s in self.hidden_s:
            if start_s <= time_s < end_s:
                x, y, w, h = map(round, self.box("head_1", start_s, margin=0.9))
                cv2.rectangle(rgb, (x, y), (x + w, y + h), (95, 90, 100), cv2.FILLED)
