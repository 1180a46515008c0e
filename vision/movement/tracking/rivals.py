"""What else looks like a target. Another performer's head looks much like this one."""

from functools import cached_property

import cv2
import numpy as np

from vision.movement.picture import Picture
from vision.movement.scene.camera import View
from vision.movement.tracking.target import Memory, Place, Sighting

_MOST_TILES_A_SIDE = 24
_APART = 0.7
_ALIKE = 0.5
_BY_THE_SEAT = 0.1
"""Performers keep their seats, so in a rival's seat the target must win by this much."""
_SAME_VIEW = 0.8


class Rivals:
    """Whatever was in view together with the target is not the target, however alike they are."""

    def __init__(self, picture: Picture, place: Place, memory: Memory, view: View) -> None:
        """From a picture with the target surely at `place`. It is searched only once that is needed."""
        self._picture, self._place, self._memory, self._view = picture, place, memory, view

    @cached_property
    def _seen(self) -> list[Sighting]:
        glances = (self._memory.glance(self._picture, tile) for tile in cover(self._picture, self._place, 1))
        others = (glance for glance in glances if self._place.apart(glance.place) > _APART)
        seen = (self._memory.examine(self._picture, glance) for glance in others)
        return [each for each in seen if each and self._place.apart(each.place) > _APART]

    @property
    def best_likeness(self) -> float:
        return max((each.likeness for each in self._seen), default=0)

    def claim(self, found: Sighting, picture: Picture, view: View) -> bool:
        """Whether this is more like one of them, unless that one is still to be seen in their own seat."""
        for rival in self._seen:
            # Their looks are old, so it is the target's look of that time that they must beat.
            own = max(float(found.seen.core @ self._memory.core), _ALIKE)
            theirs = float(found.seen.core @ rival.seen.core)
            if theirs < own - _BY_THE_SEAT:
                continue
            seat = rival.place.carried(view.since(self._view))
            if seat.apart(found.place) < _APART:
                return True
            if theirs > own:
                there = rival.seen.sight(picture, rival.seen.glance(picture, seat))
                if there.likeness < _ALIKE or there.place.apart(found.place) < _APART:
                    return True
        return False

    def share_view(self, picture: Picture) -> bool:
        """Whether a picture shows the stage as theirs did."""
        pair = self._picture.thumbnail, picture.thumbnail
        return bool(cv2.matchTemplate(*pair, cv2.TM_CCOEFF_NORMED)[0, 0] > _SAME_VIEW)


def cover(picture: Picture, last: Place, zoom: float) -> list[Place]:
    """Upright places whose windows cover the picture, nearest first."""
    size = last.size * zoom
    counts = np.ceil(np.divide(picture.size, [size.real, size.imag]) / 1.3).clip(1, _MOST_TILES_A_SIDE)
    xs, ys = (
        ((np.arange(n) + 0.5) * whole / n).tolist() for n, whole in zip(counts, picture.size, strict=True)
    )
    return sorted((Place(complex(x, y), size) for x in xs for y in ys), key=last.apart)
