"""Everything that is measured in one region."""

import math
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from vision.movement.meters.difference import Background
from vision.movement.meters.flow import Flow
from vision.movement.meters.placement import PictureAt, Placement
from vision.movement.meters.presence import Presence
from vision.movement.picture import Picture
from vision.movement.regions import MAX_REGIONS, Box, Region
from vision.movement.scene.camera import View
from vision.movement.scene.events import Event, Scene
from vision.movement.tracking.tracker import Tracker
from vision.results import Mark

SERIES = {
    "difference": ("qom",),
    "flow": ("flow_x", "flow_y"),
    "track": ("track_x", "track_y", "steady_x", "steady_y"),
}
"""By method, what follows a region's name in the names of its series."""


class Sight(IntEnum):
    """Whether difference and flow have anything to look at."""

    IN_VIEW = 0
    OUT_OF_PICTURE = 1
    OTHER_SHOT = 2


@lru_cache(2 * MAX_REGIONS)
def _shown(name: str, box: Box, size: tuple[int, int]) -> tuple[Box, Mark]:
    """The part of a box that is in the picture. Most boxes never move, so it is seldom worked out."""
    return box.within(size), Mark(name, "region", box.within(size).corners)


class Meter:
    def __init__(
        self, region: Region, methods: Sequence[str], time_s: float, picture: Picture, picture_at: PictureAt
    ) -> None:
        """From the first frame that is measured. `picture_at` shows the target if it was drawn on another."""
        self.region = region
        self.names = [f"{region.name}_{series}" for method in methods for series in SERIES[method]]
        self.sight = Sight.IN_VIEW
        self.marks: list[Mark] = []
        self.misled_s: list[tuple[float, float]] = []
        """From when, and until when, the tracker turned out to have followed something else."""
        self.placement = Placement(region, time_s, picture, picture_at)
        self.presence = Presence()
        self._methods, self._flow = methods, Flow()
        self._tracker: Tracker | None = None
        if "track" in methods and (drawn := self.placement.drawn):
            self._tracker = Tracker(*drawn)

    def measure(
        self, time_s: float, picture: Picture, scene: Scene, background: Background | None
    ) -> list[float]:
        """This frame's values, in the order of `names`."""
        drawn = self.placement.update(time_s, picture, scene)
        whole_box, was_in_view = self.placement.box, self.sight == Sight.IN_VIEW
        box, mark = _shown(self.region.name, whole_box, picture.size)
        if not self.placement.in_shot:
            self.sight = Sight.OTHER_SHOT
        else:
            self.sight = Sight.IN_VIEW if box.area >= whole_box.area / 2 else Sight.OUT_OF_PICTURE
        in_view = self.sight == Sight.IN_VIEW
        values, self.marks = [], [mark] if in_view and self._methods != ("track",) else []
        if background:
            values.append(
                background.changed_share(box) if in_view and scene.event == Event.NONE else math.nan
            )
        if "flow" in self._methods:
            if drawn:
                self.presence.forget(time_s)
            values += self._flowed(time_s, picture, scene, box, was_in_view, bool(drawn))
        if "track" in self._methods:
            if drawn:
                self._tracker = Tracker(*drawn)
            values += self._tracked(time_s, picture, scene, drawn is not None and drawn.picture is picture)
        return values

    def _flowed(
        self, time_s: float, picture: Picture, scene: Scene, box: Box, was_in_view: bool, redrawn: bool
    ) -> list[float]:
        if self.sight != Sight.IN_VIEW:
            return [math.nan] * 2
        if scene.event == Event.NONE and was_in_view:
            self._flow.follow(time_s, picture, box, scene.camera.view)
        if redrawn or not was_in_view or scene.event not in (Event.NONE, Event.REPEAT):
            self._flow.restart(time_s, picture, box, scene.camera.view)
        if scene.event not in (Event.NONE, Event.FIRST):
            return [math.nan] * 2
        if not self.placement.is_whole_picture:
            self.presence.check(time_s, picture, self.placement.box)
        return [self._flow.position.real, self._flow.position.imag]

    def _tracked(self, time_s: float, picture: Picture, scene: Scene, fresh: bool) -> list[float]:
        if self._tracker and not fresh and scene.event != Event.REPEAT:
            if scene.event in (Event.FIRST, Event.CUT, Event.DISSOLVE):
                self._tracker.interrupt(time_s, picture)
            self._tracker.follow(time_s, picture, scene.step)
            if self._tracker.misled_since_s is not None:
                self.misled_s.append((self._tracker.misled_since_s, time_s))
        if self._tracker is None or self._tracker.lost:
            return [math.nan] * 4
        box = self._tracker.box
        self.marks.append(Mark(self.region.name, "track", box.corners))
        if scene.event in (Event.CUT, Event.BLUR, Event.REPEAT):
            return [*box.centre, math.nan, math.nan]
        return [*box.centre, *View().since(scene.camera.view).carry(box).centre]
