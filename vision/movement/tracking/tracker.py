"""One target through a video: followed, doubted, lost, and found again."""

from collections import deque

import numpy as np

from vision.movement.picture import Picture
from vision.movement.regions import Box
from vision.movement.scene.camera import View
from vision.movement.tracking.rivals import Rivals
from vision.movement.tracking.search import Search
from vision.movement.tracking.target import Memory, Place, Sighting, likeness

_LEARNING = 0.025
_FIRST_SHARE = 0.15
_LEARN_EVERY = (0.6, 0.92), (1, 5)
"""By the filter's answer, in frames."""
_KEEP_EVERY = 10

_DOUBT_BELOW = 0.33
_SURE_ABOVE = 0.42
_LOST_BELOW = 0.28
_LONGEST_DOUBT_S = 6.0
_TAKING_S = 0.4
"""The box has been on a neighbour for about this long before that shows."""
_SAME_PLACE = 0.4

_USUAL_FRAMES = 500
_LEEWAY = 3
"""A target may be this many times as unlike itself as it usually is."""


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
    _earlier: deque[tuple[Memory, Rivals]]
    _unlearnt: int
    """Frames since the last was learnt."""

    def __init__(self, picture: Picture, box: Box) -> None:
        self.lost = False
        self.misled_since_s: float | None = None
        """Set for one frame, when the boxes from this time on turn out to have been on something else."""
        self._place, self._speed = Place(complex(*box.centre), complex(box.w, box.h)), 0j
        self._first = Memory.of(picture, self._place)
        self._usual_size, self._frames = self._place.size, 0
        self._view = View()
        """All of the camera's steps so far."""
        self._rivals = [Rivals(picture, self._place, self._first, self._view)]
        """From the first frame, and from just before the target last had to be found."""
        self._usual_likeness, self._usual_frames = 0.8, 1
        self._search: Search | None = None
        self._doubted_s = 0.0
        self._remember(self._first)

    @property
    def box(self) -> Box:
        """Where it is, or was last seen."""
        return self._place.box()

    def interrupt(self, time_s: float, picture: Picture) -> None:
        """This picture may not follow from the last: the target is lost unless it is plainly still there."""
        doubted = self._search
        search = doubted or self._doubt(time_s, picture)
        if not self.lost:
            here = self._known.sight(picture, self._known.glance(picture, self._place))
            unchanged = likeness(here.seen.look, self._last.look) > 0.7
            if unchanged and search.is_target(here, picture, self._view):
                self._search = doubted
                return
            self.lost, self._doubted_s = True, time_s
        search.was_cut = True

    def follow(self, time_s: float, picture: Picture, step: View) -> None:
        self.misled_since_s = None
        if step != View():
            self._view = step.after(self._view)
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
        if found := self._search.look(picture, self._view, self.lost):
            apart = self._place.apart(found.place)
            if apart < _SAME_PLACE and not self.lost:
                return
            if apart > max(_SAME_PLACE, self.lost * self._search.last.apart(found.place)):
                self.misled_since_s = self._doubted_s
            self._rivals = self._search.rivals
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
        # A neighbour who passes in front would carry the box away, and never be doubted.
        taken = sighting.likeness > _SURE_ABOVE and any(
            each.claim(sighting, picture, self._view) for each in self._rivals
        )
        if not self._search and (taken or sighting.likeness < _DOUBT_BELOW):
            self._doubt(time_s, picture)
        if taken:
            self.lost, self.misled_since_s = True, time_s - _TAKING_S
            return
        if sighting.likeness < _DOUBT_BELOW:
            was_sure = likeness(self._last.look, self._known.look) > _SURE_ABOVE
            sudden = likeness(sighting.seen.look, self._last.look) < 0.3
            if (sudden and was_sure) or sighting.evidence < _LOST_BELOW + sudden * 0.05:
                self.lost = True
                return
        self._learn(picture, sighting)

    def _learn(self, picture: Picture, sighting: Sighting) -> None:
        self._speed, self._place = sighting.place.centre - self._place.centre, sighting.place
        share = _LEARNING * self._unlearnt * min(sighting.likeness / 0.3, 1)
        self._last, self._memory = sighting.seen, self._memory.towards(sighting.seen, share)
        self._known = self._memory.towards(self._first, _FIRST_SHARE)
        if self._frames % _KEEP_EVERY < self._unlearnt:
            rivals = Rivals(picture, self._place, self._known, self._view)
            # In doubt the box may be on something else, and the target would be listed as its own rival.
            self._earlier.append((self._known, self._earlier[-1][1] if self._search else rivals))
        self._usual_frames = min(self._usual_frames + self._unlearnt, _USUAL_FRAMES)
        news = sighting.likeness - self._usual_likeness
        self._usual_likeness += news * self._unlearnt / self._usual_frames
        self._unlearnt = 0

    def _doubt(self, time_s: float, picture: Picture) -> Search:
        memory, rivals = self._earlier[0]
        # A stranger can be more like a steady head than a lively head is like itself.
        least = 1 - _LEEWAY * (1 - self._usual_likeness)
        self._search = Search(picture, self._place, memory, self._first, [self._rivals[0], rivals], least)
        self._doubted_s = time_s
        return self._search

    def _remember(self, memory: Memory) -> None:
        self._memory = self._known = self._last = memory
        self._earlier, self._unlearnt = deque([(memory, self._rivals[-1])], 3), 0
