"""Looking for a target all over the picture, a little on each frame."""

from itertools import cycle

from vision.movement.picture import Picture
from vision.movement.scene.camera import View
from vision.movement.tracking.rivals import Rivals, cover
from vision.movement.tracking.target import Memory, Place, Sighting

_FOUND_NEAR = 0.44
_FOUND_FAR = 0.52
_OVER_RIVALS = 0.08
_MOST_ASKED = 0.9


class Search:
    def __init__(
        self, picture: Picture, last: Place, memory: Memory, first: Memory, rivals: list[Rivals], least: float
    ) -> None:
        """`memory` is of the target just before it was lost at `last`; `least` is a likeness to ask."""
        self.last, self.memory = last, memory
        self.was_cut = False
        """In another view, somebody else may well be framed where the target was."""
        self.rivals, self._least = rivals, min(max(least, _FOUND_FAR), _MOST_ASKED)
        self._near = cycle([memory, first, memory])
        self._tiles = cycle(
            (each, tile)
            for zoom, each in (
                (1, memory),
                (1, first),
                (1.35, memory),
                (0.74, memory),
                (1.8, first),
                (0.55, first),
            )
            for tile in cover(picture, last, zoom)
        )

    def look(self, picture: Picture, view: View, lost: bool) -> Sighting | None:
        """Look where the target was, and at one or two more places. To leave a track takes more evidence."""
        tries = [(next(self._near), self.last), *(next(self._tiles) for _ in range(1 + lost))]
        glances = [(memory, memory.glance(picture, place)) for memory, place in tries]
        memory, glance = max(glances, key=lambda pair: pair[1].answer)
        if not (best := memory.examine(picture, glance)):
            return None
        near = lost and self.last.apart(best.place) < 1 and best.evidence > _FOUND_NEAR
        if near and (not self.was_cut or self.rivals[-1].share_view(picture)):
            return None if self._is_rival(best, picture, view) else best
        return best if self.is_target(best, picture, view) else None

    def is_target(self, found: Sighting, picture: Picture, view: View) -> bool:
        """By its look alone, which must also rule out those who were never in view together with it."""
        if found.likeness <= self._least:
            return False
        bar = min(max(each.best_likeness for each in self.rivals) + _OVER_RIVALS, _MOST_ASKED)
        return found.likeness > bar and not self._is_rival(found, picture, view)

    def _is_rival(self, found: Sighting, picture: Picture, view: View) -> bool:
        return any(each.claim(found, picture, view) for each in self.rivals)
