"""One target through a video: followed, lost, and found again."""

import cmath
import math
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from vision.movement.camera import View
from vision.movement.picture import Picture
from vision.movement.regions import Box
from vision.movement.tracking.correlation import (
    TARGET_CELLS,
    WINDOW_CELLS,
    Filter,
    Spectrum,
    centred,
    spectrum,
)
from vision.movement.tracking.features import CELL_PX, CHANNELS, Features, features

_LEARNING = 0.02
_FIRST_SHARE = 0.2
_REFIT_EVERY = 3
_LOST_BELOW = 0.25
_LEARN_ABOVE = 0.35
_FOUND_NEAR = 0.45
_FOUND_FAR = 0.55
_SIZE_STEP, _TILT_STEP = 0.05, 0.08
_MOST_TILT = 0.9
_SEARCHES_A_FRAME = 2


class Place(NamedTuple):
    centre: complex
    scale: float = 1.0
    """Of the box that was drawn."""
    tilt: float = 0.0


class _Sighting(NamedTuple):
    place: Place
    window: Spectrum
    look: Features
    likeness: float


class Tracker:
    """A filter says where the target would be; how much that place looks like it says whether it is there.

    The first look is never forgotten, so the box does not creep off its target over a long video.
    """

    def __init__(self, picture: Picture, box: Box) -> None:
        self.lost = False
        self._size = box.w, box.h
        self._place, self._speed = Place(complex(*box.centre)), 0j
        self._first_window = self._window = self._window_at(picture, self._place)
        self._first_look = self._look = self._looks(picture, [self._place])[0]
        self._filter = Filter(self._window)
        self._frames = 0
        self._searches: Iterator[Place] | None = None
        # Another performer's head looks much like this one. A find far away must look more like it than any.
        others = (self._sight(picture, place) for place in self._tiles(picture, 1))
        rivals = [other.likeness for other in others if self._apart(other.place) > 0.7]
        self._found_far = min(max([_FOUND_FAR, *(likeness + 0.1 for likeness in rivals)]), 0.9)

    @property
    def box(self) -> Box:
        """Where it is, or was last seen."""
        return self._box(self._place, TARGET_CELLS)

    def lose(self) -> None:
        """The next picture does not follow from the last."""
        self.lost, self._searches = True, None

    def follow(self, picture: Picture, step: View) -> None:
        centre, scale, tilt = self._place
        self._place = Place(centre * step.zoom + step.shift, scale * step.zoom, tilt)
        sighting = self._search(picture) if self.lost else self._near(picture)
        if sighting is None:
            self.lost, self._speed = True, 0j
            return
        self._speed = 0j if self.lost else sighting.place.centre - self._place.centre
        self._place, self.lost, self._searches = sighting.place, False, None
        if sighting.likeness > _LEARN_ABOVE:
            self._learn(picture, sighting)

    def _near(self, picture: Picture) -> _Sighting | None:
        sighting = self._sight(picture, self._place._replace(centre=self._place.centre + self._speed / 2))
        self.debug = sighting.likeness
        return sighting if sighting.likeness > _LOST_BELOW else None

    def _search(self, picture: Picture) -> _Sighting | None:
        """Look where it was, and at a little more of the picture on each frame."""
        if self._searches is None:
            self._searches = cycle([p for zoom in (1, 1.35, 1, 0.74) for p in self._tiles(picture, zoom)])
        places = [self._place, *(next(self._searches) for _ in range(_SEARCHES_A_FRAME))]
        best = max((self._sight(picture, place) for place in places), key=lambda each: each.likeness)
        if best.likeness > _LOST_BELOW:
            best = self._sight(picture, self._adjusted(picture, best, "scale"))
        self.debug = best.likeness
        return (
            best
            if best.likeness > (_FOUND_NEAR if self._apart(best.place) < 1 else self._found_far)
            else None
        )

    def _sight(self, picture: Picture, near: Place) -> _Sighting:
        window = self._window_at(picture, near)
        offset, self.peak = self._filter.find(window)
        moved = complex(offset.real * self._size[0], offset.imag * self._size[1]) * near.scale / TARGET_CELLS
        place = near._replace(centre=near.centre + moved * cmath.exp(1j * near.tilt))
        look = self._looks(picture, [place])[0]
        inside = 0 <= place.centre.real <= picture.size[0] and 0 <= place.centre.imag <= picture.size[1]
        likeness = max(_likeness(look, self._look), _likeness(look, self._first_look)) if inside else 0
        return _Sighting(place, centred(window, offset), look, likeness)

    def _learn(self, picture: Picture, sighting: _Sighting) -> None:
        self._frames += 1
        self._window = self._window + _LEARNING * (sighting.window - self._window)
        self._look = self._look + _LEARNING * (sighting.look - self._look)
        turn = self._frames % _REFIT_EVERY
        if turn == 0:
            self._filter = Filter(self._window + _FIRST_SHARE * (self._first_window - self._window))
        else:
            self._place = self._adjusted(picture, sighting, "scale" if turn == 1 else "tilt")

    def _adjusted(self, picture: Picture, sighting: _Sighting, what: str) -> Place:
        """The place with its scale or tilt moved towards the best likeness."""
        centre, scale, tilt = sighting.place

        def place(steps: float) -> Place:
            if what == "scale":
                return Place(centre, min(max(scale * math.exp(steps * _SIZE_STEP), 0.2), 5), tilt)
            return Place(centre, scale, min(max(tilt + steps * _TILT_STEP, -_MOST_TILT), _MOST_TILT))

        known = self._look + _FIRST_SHARE * (self._first_look - self._look)
        less, more = (_likeness(look, known) for look in self._looks(picture, [place(-1), place(1)]))
        bend = max(2 * _likeness(sighting.look, known) - less - more, 0.02)
        return place(min(max((more - less) / (2 * bend), -1), 1))

    def _tiles(self, picture: Picture, zoom: float) -> list[Place]:
        """Places whose windows cover the picture, nearest first."""
        scale = self._place.scale * zoom
        counts = (
            min(math.ceil(whole / (1.4 * side * scale)), 24)
            for whole, side in zip(picture.size, self._size, strict=True)
        )
        xs, ys = ((np.arange(n) + 0.5) * whole / n for n, whole in zip(counts, picture.size, strict=True))
        return sorted((Place(complex(x, y), scale) for x in xs for y in ys), key=self._apart)

    def _apart(self, place: Place) -> float:
        """From the last place, in sizes of the box."""
        gap = (place.centre - self._place.centre) / self._place.scale
        return math.hypot(gap.real / self._size[0], gap.imag / self._size[1])

    def _box(self, place: Place, cells: int) -> Box:
        scale = place.scale * cells / TARGET_CELLS
        return Box.around(place.centre.real, place.centre.imag, self._size[0] * scale, self._size[1] * scale)

    def _window_at(self, picture: Picture, place: Place) -> Spectrum:
        side = WINDOW_CELLS * CELL_PX
        return spectrum(features(picture.patch(self._box(place, WINDOW_CELLS), side, side, place.tilt)))

    def _looks(self, picture: Picture, places: list[Place]) -> Features:
        """The features of the box alone at each place, less each channel's mean, as flat rows."""
        cells = TARGET_CELLS + 2
        side = cells * CELL_PX
        patches = [picture.patch(self._box(place, cells), side, side, place.tilt) for place in places]
        looks = features(np.concatenate(patches)).reshape(CHANNELS, len(places), cells, cells)[
            ..., 1:-1, 1:-1
        ]
        looks = looks.swapaxes(0, 1).reshape(len(places), CHANNELS, -1)
        return (looks - looks.sum(axis=2, keepdims=True) / TARGET_CELLS**2).reshape(len(places), -1)


def _likeness(one: Features, other: Features) -> float:
    """A correlation, from -1 to 1."""
    return float(one @ other) / math.sqrt(float(one @ one) * float(other @ other) + 1e-9)
