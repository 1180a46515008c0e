"""Finding the playing surface and the player's side of it, from one frame and no calibration.

The largest plane in view is often a lid or the floor, but it is level, and the forest needs no more than
that. So: take "up" from the large planes, ask the forest from every side, keep the side from which it sees
hands, and fit the surface to the pixels near them that it takes for white keys or table.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vision.frame import DepthFrame, Surface
from vision.posture.depth.segment.forest import LEFT, RIGHT, SURFACE, Forest
from vision.posture.depth.segment.planes import fit_plane, gaps, normal, refit_plane
from vision.posture.depth.segment.relief import Pixels, Relief, axes
from vision.posture.depth.segment.sightings import Sighting, find_sightings

_SIDES = 6
_MOST_TRIED = 3
_FURTHEST_M = 1.35
_LEAST_SURFACE_MM2 = 6000
_STEEPEST_DEG = 62
_ANYWHERE = 10.0
"""The weight of a place far from any hand. Under a real hand's fingers it is some thousands."""


@dataclass(frozen=True)
class Survey:
    surface: Surface
    marks: Pixels
    """Some pixels that lie on it."""


def surveys(frame: DepthFrame, forest: Forest) -> Iterator[Survey]:
    """What might be the playing surface, the likeliest first. Each costs some milliseconds."""
    rng = np.random.default_rng(0)
    levels = _large_planes(frame, rng)
    looks = [look for level in levels for look in _look_round(Relief.of(frame, level), forest)]
    if levels and not looks:
        # Only something out of range is in view; the set-up check will say that it is too far.
        yield Survey(levels[0], np.zeros((0, 2), np.int32))
    by_hands = sorted((look for look in looks if look[0]), key=lambda look: -look[0])
    # With no hands to go by, each plane is tried from the side that shows the most keys.
    by_keys = {look[2].up: look for look in sorted(looks, key=lambda look: look[1])}
    for _, _, surface in by_hands[:_MOST_TRIED] + sorted(by_keys.values(), key=lambda look: -look[1]):
        rough = _settle(Relief.of(frame, surface), forest, 13, rng)
        if rough and (settled := _settle(Relief.of(frame, rough.surface), forest, 9, rng)):
            yield settled


def _large_planes(frame: DepthFrame, rng: Generator) -> list[Surface]:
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


def _look_round(relief: Relief, forest: Forest) -> list[tuple[float, float, Surface]]:
    """How much hand, and how much playing surface, the forest sees from each side."""
    pixels, stride, cell_mm2 = _in_range(relief, 17)
    right, forward, _ = axes(relief.surface)
    looks = []
    for angle in np.arange(_SIDES if len(pixels) else 0) * 2 * np.pi / _SIDES:
        turned = relief.facing(forward * np.cos(angle) + right * np.sin(angle))
        votes = forest.vote(turned, pixels, trees=3)
        hands_mm2 = sum(s.area_mm2 * s.chance**2 for s in find_sightings(turned, pixels, votes, stride)[:2])
        looks.append((hands_mm2, float((votes[:, SURFACE] ** 2).sum() * cell_mm2), turned.surface))
    return looks


def _settle(relief: Relief, forest: Forest, spacing_mm: float, rng: Generator) -> Survey | None:
    """Improve a rough surface. What the fingers are on decides the level, and all of that level the fit."""
    pixels, stride, cell_mm2 = _in_range(relief, spacing_mm)
    votes, places = forest.vote(relief, pixels), relief.places_mm(pixels)
    sightings = find_sightings(relief, pixels, votes, stride)[:2]
    hands_mm, likely = places[votes[:, LEFT] + votes[:, RIGHT] > 0.35], votes[:, SURFACE] > 0.1
    pixels, places, weights = pixels[likely], places[likely], votes[likely, SURFACE].astype(float) ** 3
    near = sum(_under_fingers(places, hands_mm, sighting) for sighting in sightings) + _ANYWHERE
    plane = fit_plane(places, weights * near, 3, 15, rng)
    if plane is None:
        return None
    plane = refit_plane(places, weights, 3, plane)
    on = np.abs(gaps(places, plane)) < 4
    if on.sum() * cell_mm2 < _LEAST_SURFACE_MM2:
        return None
    marks = pixels[on][:: on.sum() // 200 + 1]
    return Survey(_surface(relief.surface, plane, _heading(places[on, :2], sightings)), marks)


def _under_fingers(places_mm: NDArray, hands_mm: NDArray, sighting: Sighting) -> NDArray:
    """Weights that fall with distance from the fingertips, and are nil for what is as high as the hand."""
    tips_mm = sighting.knuckles_mm + 0.6 * (sighting.knuckles_mm - sighting.wrist_mm)
    nearest = np.hypot(*(hands_mm[:, :2] - sighting.knuckles_mm).T).argsort()[:9]
    below = places_mm[:, 2] < np.median(hands_mm[nearest, 2]) - 6
    gaps_mm = np.hypot(*(places_mm[:, :2] - tips_mm).T)
    return sighting.area_mm2 * sighting.chance**4 * below / (1 + (gaps_mm / 80) ** 3)


def _heading(keys_mm: NDArray, sightings: list[Sighting]) -> NDArray:
    """Square to the keyboard if the surface is a strip; on a table, the way the hands point."""
    pointing = sum((s.area_mm2 * (s.knuckles_mm - s.wrist_mm) for s in sightings), np.array([0.0, 1.0]))
    pointing /= np.linalg.norm(pointing)
    spreads, directions = np.linalg.eigh(np.cov(keys_mm.T))
    across = directions[:, 0] * np.sign(directions[:, 0] @ pointing)
    strip = spreads[0] < 60**2 and spreads[1] > 4 * spreads[0]
    return across if strip and across @ pointing > 0.5 else pointing
