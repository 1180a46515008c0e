"""Looking for a target all over the picture, a little on each frame."""

from itertools import cycle

import numpy as np

from vision.movement.picture import Picture
from vision.movement.tracking.target import Memory, Place, Sighting

_WORTH_A_CLOSER_LOOK = 0.3
_FOUND_NEAR = 0.44
_FOUND_FAR = 0.52
_MOST_TILES_A_SIDE = 24


class Search:
    def __init__(self, picture: Picture, last: Place, memory: Memory, first: Memory, rival: float) -> None:
        """`memory` is of the target just before it was lost at `last`; `rival` is from `best_rival`."""
        self.last, self.memory = last, memory
        self._found_far = min(max(_FOUND_FAR, rival + 0.08), 0.9)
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
            for tile in _cover(picture, last, zoom)
        )

    def look(self, picture: Picture, lost: bool) -> Sighting | None:
        """Look where the target was, and at one or two more places. To leave a track takes more evidence."""
        tries = [(next(self._near), self.last), *(next(self._tiles) for _ in range(1 + lost))]
        glances = [(memory, memory.glance(picture, place)) for memory, place in tries]
        memory, glance = max(glances, key=lambda pair: pair[1].answer)
        if glance.answer < _WORTH_A_CLOSER_LOOK:
            return None
        for _ in range(2):
            best = memory.sight(picture, glance, glance.place.size)
            if best.likeness < _WORTH_A_CLOSER_LOOK:
                return None
            glance = memory.glance(picture, best.place)
        best = memory.sight(picture, glance)
        near = self.last.apart(best.place) < 1 and best.evidence > _FOUND_NEAR
        return best if (near and lost) or best.likeness > self._found_far else None


def best_rival(picture: Picture, place: Place, memory: Memory) -> float:
    """The best likeness away from the target. Another performer's head looks much like this one."""
    glances = (memory.glance(picture, tile) for tile in _cover(picture, place, 1))
    others = (
        each for each in glances if each.answer > _WORTH_A_CLOSER_LOOK and place.apart(each.place) > 0.7
    )
    return max((memory.sight(picture, other).likeness for other in others), default=0)


def _cover(picture: Picture, last: Place, zoom: float) -> list[Place]:
    """Upright places whose windows cover the picture, nearest first."""
    size = last.size * zoom
    counts = np.ceil(np.divide(picture.size, [size.real, size.imag]) / 1.3).clip(1, _MOST_TILES_A_SIDE)
    xs, ys = (
        ((np.arange(n) + 0.5) * whole / n).tolist() for n, whole in zip(counts, picture.size, strict=True)
    )
    return sorted((Place(complex(x, y), size) for x in xs for y in ys), key=last.apart)
