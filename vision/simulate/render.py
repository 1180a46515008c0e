"""A depth renderer for boxes and tapered capsules.

The world is in millimetres: x to the player's right, y the way the player faces, z up. The tops of the
white keys are at z = 0 and their front edge at y = 0.
"""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.frame import Camera, Surface

Floats = NDArray[np.float64]
Row = tuple[float, ...]
"""A box (x0, x1, y0, y1, z0, z1, part) or a capsule (start xyz, end xyz, two radii, squash, part)."""

NOTHING_MM = 1e6


class Part(IntEnum):
    OTHER = 0
    LEFT_HAND = 1
    RIGHT_HAND = 2
    FOREARM = 3
    SURFACE = 4
    BLACK_KEY = 5
    CASE = 6


def capsule(
    start: Floats, end: Floats, start_radius: float, end_radius: float, part: Part, squash: float = 1.0
) -> Row:
    """A limb between two points; `squash` is its thickness over its width."""
    return (*start, *end, start_radius, end_radius, squash, part)


@dataclass(frozen=True)
class View:
    """A camera placed in the world."""

    camera: Camera
    position: Floats
    axes: Floats
    """Rows are the camera's x, y and z axes."""

    @classmethod
    def aimed(
        cls,
        camera: Camera,
        target: Floats,
        distance_mm: float,
        tilt_deg: float,
        lean_deg: float,
        turn_deg: float,
    ) -> "View":
        """Look at `target`, tilted towards the bearing `lean_deg`. No turn puts the player at the bottom."""
        tilt, lean, turn = np.radians([tilt_deg, lean_deg, turn_deg])
        back = np.array([np.sin(tilt) * np.cos(lean), np.sin(tilt) * np.sin(lean), np.cos(tilt)])
        across = np.array([np.cos(turn), np.sin(turn), 0.0])
        across -= back * (across @ back)
        across /= np.linalg.norm(across)
        return cls(camera, target + distance_mm * back, np.stack([across, np.cross(-back, across), -back]))

    @property
    def surface(self) -> Surface:
        """The true playing surface."""
        return Surface(tuple(self.axes[:, 2]), tuple(self.axes[:, 1]), float(self.position[2]))

    def to_camera(self, point: Floats) -> Floats:
        return self.axes @ (point - self.position)


@dataclass(frozen=True)
class Canvas:
    """What a perfect sensor would see."""

    depth_mm: NDArray[np.float32]
    parts: NDArray[np.uint8]


def render(view: View, boxes: list[Row], capsules: list[Row], behind: Canvas | None = None) -> Canvas:
    """Draw the solids, over a copy of `behind` if given."""
    camera = view.camera
    shape = (camera.height, camera.width)
    if behind is None:
        canvas = Canvas(np.full(shape, NOTHING_MM, np.float32), np.zeros(shape, np.uint8))
    else:
        canvas = Canvas(behind.depth_mm.copy(), behind.parts.copy())
    lens = np.array([camera.fx, camera.fy, camera.cx, camera.cy])
    for draw, rows in ((_draw_boxes, boxes), (_draw_capsules, capsules)):
        if rows:
            draw(np.array(rows, float), view.position, view.axes, lens, canvas.depth_mm, canvas.parts)
    return canvas


@njit(cache=True, nogil=True)
def _pixel_bounds(
    low: Floats, high: Floats, position: Floats, axes: Floats, lens: Floats, width: int, height: int
) -> tuple[int, int, int, int]:
    u0, u1, v0, v1 = 1e9, -1e9, 1e9, -1e9
    for corner in range(8):
        x = (high[0] if corner & 1 else low[0]) - position[0]
        y = (high[1] if corner & 2 else low[1]) - position[1]
        z = (high[2] if corner & 4 else low[2]) - position[2]
        depth = axes[2, 0] * x + axes[2, 1] * y + axes[2, 2] * z
        if depth < 10:
            return 0, width, 0, height
        u = (axes[0, 0] * x + axes[0, 1] * y + axes[0, 2] * z) / depth * lens[0] + lens[2]
        v = (axes[1, 0] * x + axes[1, 1] * y + axes[1, 2] * z) / depth * lens[1] + lens[3]
        u0, u1, v0, v1 = min(u0, u), max(u1, u), min(v0, v), max(v1, v)
    return max(int(u0), 0), min(max(int(u1) + 2, 0), width), max(int(v0), 0), min(int(v1) + 2, height)


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _ray(axes: Floats, lens: Floats, u: int, v: int) -> tuple[float, float, float]:
    """The world's step for each millimetre of depth at a pixel."""
    a, b = (u - lens[2]) / lens[0], (v - lens[3]) / lens[1]
    return (
        a * axes[0, 0] + b * axes[1, 0] + axes[2, 0] + 1e-9,
        a * axes[0, 1] + b * axes[1, 1] + axes[2, 1] + 1e-9,
        a * axes[0, 2] + b * axes[1, 2] + axes[2, 2] + 1e-9,
    )


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _draw_boxes(
    boxes: Floats, position: Floats, axes: Floats, lens: Floats, depth: NDArray, parts: NDArray
) -> None:
    for box in boxes:
        low, high = box[0:6:2].copy(), box[1:6:2].copy()
        u0, u1, v0, v1 = _pixel_bounds(low, high, position, axes, lens, depth.shape[1], depth.shape[0])
        x0, y0, z0 = (low - position).astype(np.float32)
        x1, y1, z1 = (high - position).astype(np.float32)
        dx, dy, dz = (axes[0] / lens[0]).astype(np.float32)
        part, one = np.uint8(box[6]), np.float32(1)
        for v in range(v0, v1):
            ray = _ray(axes, lens, u0, v)
            rx, ry, rz = np.float32(ray[0]), np.float32(ray[1]), np.float32(ray[2])
            line, names = depth[v, u0:u1], parts[v, u0:u1]
            for k in range(len(line)):
                step = np.float32(k)
                x, y, z = one / (rx + step * dx), one / (ry + step * dy), one / (rz + step * dz)
                enter = max(min(x0 * x, x1 * x), min(y0 * y, y1 * y), min(z0 * z, z1 * z))
                leave = min(max(x0 * x, x1 * x), max(y0 * y, y1 * y), max(z0 * z, z1 * z))
                hit = (enter > 0) & (enter < leave) & (enter < line[k])
                line[k], names[k] = (enter if hit else line[k]), (part if hit else names[k])


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _draw_capsules(
    capsules: Floats, position: Floats, axes: Floats, lens: Floats, depth: NDArray, parts: NDArray
) -> None:
    for row in capsules:
        start, end, radius, taper, stretch = row[0:3], row[3:6], row[6], row[7] - row[6], 1 / row[8]
        widest = max(row[6], row[7])
        low, high = np.minimum(start, end) - widest, np.maximum(start, end) + widest
        u0, u1, v0, v1 = _pixel_bounds(low, high, position, axes, lens, depth.shape[1], depth.shape[0])
        # Stretching the world upright turns the squashed capsule into a row of spheres.
        ax, ay, az = start[0] - position[0], start[1] - position[1], (start[2] - position[2]) * stretch
        bx, by, bz = end[0] - start[0], end[1] - start[1], (end[2] - start[2]) * stretch
        aa, ab, bb = ax * ax + ay * ay + az * az, ax * bx + ay * by + az * bz, bx * bx + by * by + bz * bz
        for v in range(v0, v1):
            for u in range(u0, u1):
                x, y, z = _ray(axes, lens, u, v)
                z *= stretch
                rr, ra, rb = x * x + y * y + z * z, x * ax + y * ay + z * az, x * bx + y * by + z * bz
                along = (ra * rb - ab * rr) / (bb * rr - rb * rb + 1e-6)
                # From the sphere nearest the ray, step to the sphere nearest the last hit.
                along = min(max(along, 0.0), 1.0)
                for _ in range(4):
                    middle = ra + along * rb
                    size = radius + along * taper
                    inside = middle * middle - rr * (aa + along * (2 * ab + along * bb) - size * size)
                    if inside <= 0:
                        break
                    hit = (middle - math.sqrt(inside)) / rr
                    if 0 < hit < depth[v, u]:
                        depth[v, u] = hit
                        parts[v, u] = row[9]
                    before, along = along, min(max((hit * rb - ab) / (bb + 1e-6), 0.0), 1.0)
                    if (along - before) ** 2 * bb < 0.01 * size * size:
                        break
