"""What a target looks like, and where in a picture it would be."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vision.movement.picture import Picture
from vision.movement.regions import Box
from vision.movement.scene.camera import View
from vision.movement.tracking.correlation import (
    TARGET_CELLS,
    WINDOW_CELLS,
    Filter,
    Spectrum,
    centred,
    spectrum,
)
from vision.movement.tracking.features import CELL_PX, CHANNELS, Features, features

_CONTEXT = 1.15
"""A face slides across its head as it turns, so the head's outline must be part of the look."""
_SIZE_STEP, _TILT_STEP = 0.05, 0.1
_MOST_TILT = 1.0
_PULL = 0.005
_WORTH_A_CLOSER_LOOK = 0.3


class Place(NamedTuple):
    centre: complex
    size: complex
    """Width and height."""
    tilt: float = 0.0

    def box(self, times: float = 1) -> Box:
        return Box.around(self.centre.real, self.centre.imag, self.size.real * times, self.size.imag * times)

    def moved(self, cells: complex) -> "Place":
        step = complex(cells.real * self.size.real, cells.imag * self.size.imag) * _CONTEXT / TARGET_CELLS
        return Place(self.centre + step * cmath.exp(1j * self.tilt), self.size, self.tilt)

    def carried(self, step: View) -> "Place":
        return Place(self.centre * step.zoom + step.shift, self.size * step.zoom, self.tilt)

    def apart(self, other: "Place") -> float:
        """In sizes of this box."""
        gap = other.centre - self.centre
        return math.hypot(gap.real / self.size.real, gap.imag / self.size.imag)

    def window(self, picture: Picture) -> Spectrum:
        side, box = WINDOW_CELLS * CELL_PX, self.box(_CONTEXT * WINDOW_CELLS / TARGET_CELLS)
        return spectrum(features(picture.patch(box, side, side, self.tilt)))


@dataclass(frozen=True)
class Memory:
    window: Spectrum
    """Of the target with its surroundings."""
    look: Features
    """Of the target alone."""

    @classmethod
    def of(cls, picture: Picture, place: Place) -> "Memory":
        return cls(place.window(picture), looks(picture, [place])[0])

    def towards(self, other: "Memory", share: float) -> "Memory":
        return Memory(
            self.window + share * (other.window - self.window), self.look + share * (other.look - self.look)
        )

    @cached_property
    def filter(self) -> Filter:
        return Filter(self.window)

    @cached_property
    def core(self) -> Features:
        """The middle of the look, at unit length. It has no backdrop, so it tells one face from another."""
        middle = self.look.reshape(CHANNELS, TARGET_CELLS, TARGET_CELLS)[:, 2:-2, 2:-2].reshape(CHANNELS, -1)
        core = (middle - middle.sum(axis=1, keepdims=True) / middle.shape[1]).ravel()
        return core / math.sqrt(float(core @ core) + 1e-9)

    def glance(self, picture: Picture, near: Place) -> "Glance":
        """The best place for the target within about a box's size of `near`."""
        window = near.window(picture)
        offset, answer = self.filter.find(window)
        place = near.moved(offset)
        inside = 0 <= place.centre.real <= picture.size[0] and 0 <= place.centre.imag <= picture.size[1]
        return Glance(place, inside * answer, window, offset)

    def sight(self, picture: Picture, glance: "Glance", usual_size: complex | None = None) -> "Sighting":
        """A closer look. Given its `usual_size`, the place's size and tilt move towards the best likeness."""
        centre, size, tilt = place = glance.place
        tries = [place]
        if usual_size:
            tries += [Place(centre, size * math.exp(way * _SIZE_STEP), tilt) for way in (-1, 1)]
            tries += [Place(centre, size, tilt + way * _TILT_STEP) for way in (-1, 1)]
        seen = looks(picture, tries)
        here, *others = (likeness(look, self.look) if glance.answer else 0 for look in seen)
        if usual_size:
            size *= math.exp(_SIZE_STEP * _steps(here, others[:2], math.log(abs(size / usual_size))))
            tilt = min(max(tilt + _TILT_STEP * _steps(here, others[2:], tilt), -_MOST_TILT), _MOST_TILT)
        memory = Memory(centred(glance.window, glance.offset), seen[0])
        return Sighting(Place(centre, size, tilt), memory, here, (here + glance.answer) / 2)

    def examine(self, picture: Picture, glance: "Glance") -> "Sighting | None":
        """The closest look, with size and tilt fitted. None as soon as it is plainly something else."""
        if glance.answer < _WORTH_A_CLOSER_LOOK:
            return None
        for _ in range(2):
            best = self.sight(picture, glance, glance.place.size)
            if best.likeness < _WORTH_A_CLOSER_LOOK:
                return None
            glance = self.glance(picture, best.place)
        return self.sight(picture, glance)


class Glance(NamedTuple):
    place: Place
    answer: float
    """The filter's: 1 for an unchanged target, and 0 outside the picture."""
    window: Spectrum
    offset: complex


class Sighting(NamedTuple):
    place: Place
    seen: Memory
    likeness: float
    evidence: float
    """The mean of the likeness and the filter's answer."""


def _steps(here: float, either_side: list[float], strayed: float) -> float:
    """Towards a parabola's top. Where the picture says little, the box drifts back to how it was drawn."""
    less, more = either_side
    slope = (more - less) / 2 - _PULL * strayed * (1 + 2 * strayed**2)
    return min(max(slope / max(2 * here - less - more, 0.04), -1.5), 1.5) * min(here / 0.5, 1) ** 2


def looks(picture: Picture, places: list[Place]) -> Features:
    """A row for each place: the features of its box, less each channel's mean."""
    cells = TARGET_CELLS + 2
    side, times = cells * CELL_PX, _CONTEXT * cells / TARGET_CELLS
    patches = np.concatenate([picture.patch(place.box(times), side, side, place.tilt) for place in places])
    inner = features(patches).reshape(CHANNELS, len(places), cells, cells)[..., 1:-1, 1:-1]
    rows = inner.swapaxes(0, 1).reshape(len(places), CHANNELS, -1)
    return (rows - rows.sum(axis=2, keepdims=True) / TARGET_CELLS**2).reshape(len(places), -1)


def likeness(one: Features, other: Features) -> float:
    """A correlation of two looks. The best of a window of strangers reaches about 0.25."""
    return float(one @ other) / math.sqrt(float(one @ one) * float(other @ other) + 1e-9)
