"""One target through a video: followed, doubted, lost, and found again."""

from collections import deque

import numpy as np

from vision.movement.camera import View
from vision.movement.picture import Picture
from vision.movement.regions import Box
from vision.movement.tracking.search import Search, best_rival
from vision.movement.tracking.target import Memory, Place, Sighting, likeness, looks

_LEARNING = 0.025
_FIRST_SHARE = 0.15
_LEARN_EVERY = (0.6, 0.92), (1, 5)
"""By the filter's answer, in frames."""
_KEEP_EVERY = 10

_DOUBT_BELOW = 0.33
_SURE_ABOVE = 0.42
_LOST_BELOW = 0.28
_LONGEST_DOUBT_S = 6.0
_SAME_PLACE = 0.4


class Tracker:
    """A filter says where the target would be; how much that place looks like it says whether it is there.

    A head that turns away and a hand that slowly covers it look alike at first. So in doubt it goes on
    following, but also searches for the target as it was; if that is found elsewhere, it had been misled.
    The first look is never forgotten, so the box does not creep off its target over a long video.
    """

    _memory: Memory
    """A running mean of what was seen."""
    _known: Memory
    """The same with a share of the first look. This is what is looked for."""
    _last: Memory
    _earlier: deque[Memory]
    _unlearnt: int
    """Frames since the last was learnt."""

    def __init__(self, picture: Picture, box: Box) -> None:
        self.lost = False
        self.misled_since_s: float | None = None
        """Set for one frame, when the boxes from this time on turn out to have been on something else."""
        self._place, self._speed = Place(complex(*box.centre), complex(box.w, box.h)), 0j
        self._first = Memory(self._place.window(picture), looks(picture, [self._place])[0])
        self._usual_size, self._frames = self._place.size, 0
        self._rival = best_rival(picture, self._place, self._first)
        self._search: Search | None = None
        self._doubted_s = 0.0
        self._remember(self._first)

    @property
    def box(self) -> Box:
        """Where it is, or was last seen."""
        return self._place.box()

    def interrupt(self, time_s: float, picture: Picture) -> None:
        """This picture may not follow from the last: the target is lost unless it is plainly still there."""
        seen = self._known.sight(picture, self._known.glance(picture, self._place)).seen
        if not self.lost and likeness(seen.look, self._last.look) < 0.7:
            self.lost = True
            self._doubt(time_s, picture)

    def follow(self, time_s: float, picture: Picture, step: View) -> None:
        self.misled_since_s = None
        if step != View():
            carried, self._usual_size = self._place.carried(step), self._usual_size * step.zoom
            # A camera may be following this very target, so a small step is no guide to where it is.
            if self.lost or self._place.apart(carried) > _SAME_PLACE:
                self._place, self._speed = carried, 0j
            if self._search:
                self._search.last = self._search.last.carried(step)
        if not self.lost:
            self._keep_up(time_s, picture)
        if not self._search or not (self.lost or self._frames % 2):
            return
        if found := self._search.look(picture, self.lost):
            apart = self._place.apart(found.place)
            if apart < _SAME_PLACE and not self.lost:
                return
            if apart > max(_SAME_PLACE, self.lost * self._search.last.apart(found.place)):
                self.misled_since_s = self._doubted_s
            # Whatever covered the target was learnt as it came.
            self._remember(self._search.memory)
            self.lost, self._place, self._speed, self._search = False, found.place, 0j, None

    def _keep_up(self, time_s: float, picture: Picture) -> None:
        glance = self._known.glance(
            picture, self._place._replace(centre=self._place.centre + self._speed / 2)
        )
        self._frames += 1
        self._unlearnt += 1
        # Learning costs more than following, and there is little to learn from a target that has not changed.
        if self._unlearnt < np.interp(glance.answer, *_LEARN_EVERY):
            self._speed, self._place = glance.place.centre - self._place.centre, glance.place
            return
        sighting = self._known.sight(picture, glance, self._usual_size)
        if self._search:
            as_it_was = likeness(sighting.seen.look, self._search.memory.look) > _SURE_ABOVE
            if as_it_was and self._place.apart(sighting.place) > _SAME_PLACE:
                self.misled_since_s = self._doubted_s
            if as_it_was or time_s - self._doubted_s > _LONGEST_DOUBT_S:
                self._search = None
        if sighting.likeness < _DOUBT_BELOW:
            was_sure = likeness(self._last.look, self._known.look) > _SURE_ABOVE
            if not self._search:
                self._doubt(time_s, picture)
            sudden = likeness(sighting.seen.look, self._last.look) < 0.3
            if (sudden and was_sure) or sighting.evidence < _LOST_BELOW + sudden * 0.05:
                self.lost = True
                return
        self._learn(sighting)

    def _learn(self, sighting: Sighting) -> None:
        self._speed, self._place = sighting.place.centre - self._place.centre, sighting.place
        share = _LEARNING * self._unlearnt * min(sighting.likeness / 0.3, 1)
        self._last, self._memory = sighting.seen, self._memory.towards(sighting.seen, share)
        self._known = self._memory.towards(self._first, _FIRST_SHARE)
        if self._frames % _KEEP_EVERY < self._unlearnt:
            self._earlier.append(self._known)
        self._unlearnt = 0

    def _doubt(self, time_s: float, picture: Picture) -> None:
        self._search = Search(picture, self._place, self._earlier[0], self._first, self._rival)
        self._doubted_s = time_s

    def _remember(self, memory: Memory) -> None:
        self._memory = self._known = self._last = memory
        self._earlier, self._unlearnt = deque([memory], 3), 0
