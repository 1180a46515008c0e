"""Finding the playing surface and the player's side of it, from one frame and no calibration.

The largest plane in view is often a lid or the floor, but it is level, and the forest needs no more than
that. So: take "up" from the large planes, ask the forest from every side, keep the side from which it sees
hands, and fit the surface to the pixels near them that it takes for white keys or table.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vision.frame import Frame, Surface
from vision.posture.segment.forest import SURFACE, Forest
from vision.posture.segment.planes import fit_plane, gaps, normal
from vision.posture.segment.relief import Pixels, Relief, axes
from vision.posture.segment.sightings import Sighting, find_sightings

_SIDES = 6
_FURTHEST_M = 1.35
_LEAST_SURFACE_MM2 = 6000
_STEEPEST_DEG = 62


@dataclass(frozen=True)
class Survey:
    surface: Surface
    hands_mm2: float
    """How much hand was seen on it."""
    marks: Pixels
    """Some pixels that lie on it."""


def survey(frame: Frame, forest: Forest) -> Survey | None:
    """None where nothing in view could be played on."""
    rng = np.random.default_rng(0)
    levels = _large_planes(frame, rng)
    looks = [look for level in levels for look in _look_round(Relief.of(frame, level), forest)]
    if not looks:
        # Only something out of range is in view; the set-up check will say that it is too far.
        return Survey(levels[0], 0, np.zeros((0, 2), np.int32)) if levels else None
    surface = max(looks, key=lambda look: look[0])[1]
    first = _settle(Relief.of(frame, surface), forest, 12, rng)
    return first and _settle(Relief.of(frame, first.surface), forest, 8, rng)


def _large_planes(frame: Frame, rng: Generator) -> list[Surface]:
    """Up to three planes that face different ways."""
    facing_lens = Relief.of(frame, Surface((0, 0, -1), (0, -1, 0), 0))
    points = facing_lens.places_mm(facing_lens.grid(max(frame.camera.width // 64, 1), -3000, -150))
    found: list[Surface] = []
    least = 0.03 * len(points)
    for _ in range(5):
        plane = fit_plane(points, np.ones(len(points)), 5, _STEEPEST_DEG, rng)
        if plane is None:
            break
        rest = points[np.abs(gaps(points, plane)) > 10]
        if len(points) - len(rest) < least:
            break
        points, surface = rest, _surface(facing_lens.surface, plane, np.array([0.0, 1.0]))
        if all(np.dot(surface.up, other.up) < np.cos(np.radians(6)) for other in found):
            found.append(surface)
    return found[:3]


def _surface(base: Surface, plane: NDArray, heading: NDArray) -> Surface:
    """A plane and a heading that are given in the axes of `base`."""
    up = normal(plane)
    forward = np.append(heading, heading @ plane[:2])
    up, forward = np.array([up, forward / np.linalg.norm(forward)]) @ axes(base)
    camera_height_mm = (base.camera_height_mm - plane[2]) * normal(plane)[2]
    return Surface(tuple(up.tolist()), tuple(forward.tolist()), float(camera_height_mm))


def _in_range(relief: Relief, spacing_mm: float) -> tuple[Pixels, int, float]:
    """A grid over all that is near enough, its stride, and the area of a cell."""
    camera = relief.frame.camera
    furthest = _FURTHEST_M / camera.depth_unit_m
    sparse = relief.frame.depth[::8, ::8]
    near = sparse[(sparse > 0) & (sparse < furthest)]
    mm_per_px = (np.median(near) if len(near) else furthest) * 1000 * camera.depth_unit_m / camera.fx
    stride = int(
        np.clip(round(spacing_mm / mm_per_px), max(camera.width // 160, 1), max(camera.width // 40, 1))
    )
    pixels = relief.grid(stride, -2000, 2000)
    return (
        pixels[relief.frame.depth[pixels[:, 1], pixels[:, 0]] < furthest],
        stride,
        (stride * mm_per_px) ** 2,
    )


def _hands_mm2(sightings: list[Sighting]) -> float:
    return sum(sighting.area_mm2 * sighting.chance**2 for sighting in sightings[:2])


def _look_round(relief: Relief, forest: Forest) -> list[tuple[float, Surface]]:
    """How convincing the scene is from each side: hands count far above keys."""
    pixels, stride, cell_mm2 = _in_range(relief, 17)
    right, forward, _ = axes(relief.surface)
    looks = []
    for angle in np.arange(_SIDES if len(pixels) else 0) * 2 * np.pi / _SIDES:
        turned = relief.facing(forward * np.cos(angle) + right * np.sin(angle))
        votes = forest.vote(turned, pixels, trees=3)
        keys_mm2 = float((votes[:, SURFACE] ** 2).sum() * cell_mm2)
        hands_mm2 = _hands_mm2(find_sightings(turned, pixels, votes, stride))
        looks.append((hands_mm2 + np.sqrt(keys_mm2), turned.surface))
    return looks


def _settle(relief: Relief, forest: Forest, spacing_mm: float, rng: Generator) -> Survey | None:
    """Improve a rough surface."""
    pixels, stride, cell_mm2 = _in_range(relief, spacing_mm)
    votes = forest.vote(relief, pixels)
    sightings = find_sightings(relief, pixels, votes, stride)[:2]
    likely = votes[:, SURFACE] > 0.2
    pixels, weights = pixels[likely], votes[likely, SURFACE].astype(float) ** 3
    places = relief.places_mm(pixels)
    if sightings:
        gaps_mm = np.min([np.hypot(*(places[:, :2] - s.knuckles_mm).T) for s in sightings], axis=0)
        weights /= 1 + (gaps_mm / 180) ** 4
    plane = fit_plane(places, weights, 3, 15, rng)
    if plane is None:
        return None
    on = np.abs(gaps(places, plane)) < 4
    if on.sum() * cell_mm2 < _LEAST_SURFACE_MM2:
        return None
    marks = pixels[on][:: on.sum() // 200 + 1]
    return Survey(
        _surface(relief.surface, plane, _heading(places[on, :2], sightings)), _hands_mm2(sightings), marks
    )


def _heading(keys_mm: NDArray, sightings: list[Sighting]) -> NDArray:
    """Square to the keyboard if the surface is a strip; on a table, the way the hands point."""
    pointing = sum((s.area_mm2 * (s.knuckles_mm - s.wrist_mm) for s in sightings), np.array([0.0, 1.0]))
    pointing /= np.linalg.norm(pointing)
    spreads, directions = np.linalg.eigh(np.cov(keys_mm.T))
    across = directions[:, 0] * np.sign(directions[:, 0] @ pointing)
    strip = spreads[0] < 60**2 and spreads[1] > 4 * spreads[0]
    return across if strip and across @ pointing > 0.5 else pointing
