"""Everything that is measured in one region."""

import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from vision.errors import InputError
from vision.movement.meters.difference import Background
from vision.movement.meters.flow import Flow
from vision.movement.picture import Picture, picture_at
from vision.movement.regions import MAX_REGIONS, MIN_SIDE_PX, SAME_MOMENT_S, Box, Region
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


@lru_cache(2 * MAX_REGIONS)
def _shown(name: str, box: Box, size: tuple[int, int]) -> tuple[Box, Mark]:
    """The part of a box that is in the picture. Most boxes never move, so it is seldom worked out."""
    return box.within(size), Mark(name, "region", box.within(size).corners)


class Meter:
    def __init__(
        self, region: Region, methods: Sequence[str], time_s: float, picture: Picture, video: Path | None
    ) -> None:
        """From the first frame that is measured. The `video` shows the target if it was drawn on another."""
        self.region = region
        self.names = [f"{region.name}_{series}" for method in methods for series in SERIES[method]]
        self.in_picture = True
        self.marks: list[Mark] = []
        self.misled_s: list[tuple[float, float]] = []
        """From when, and until when, the tracker turned out to have followed something else."""
        self._methods, self._size = methods, picture.size
        self._coming = sorted(region.boxes.items(), reverse=True)
        for box in region.boxes.values():
            if min(box.within(picture.size)[2:]) < min(MIN_SIDE_PX, *picture.size):
                width, height = picture.size
                raise InputError(
                    f"region {region.name!r} lies outside the picture, which is {width}x{height}"
                )
        while len(self._coming) > 1 and self._coming[-2][0] <= time_s + SAME_MOMENT_S:
            self._coming.pop()
        drawn_s, box = self._coming[-1]
        self._box = self._drawn = box.within(picture.size)
        self._flow = Flow()
        self._tracker: Tracker | None = None
        self._last = picture
        if video and "track" in methods and abs(drawn_s - time_s) > SAME_MOMENT_S:
            if drawn_on := picture_at(video, drawn_s, picture):
                self._tracker = Tracker(drawn_on, self._box)
            if drawn_s < time_s:
                self._coming.pop()

    def measure(
        self, time_s: float, picture: Picture, scene: Scene, background: Background | None
    ) -> list[float]:
        """This frame's values, in the order of `names`."""
        redrawn, fresh_track = self._take_boxes(time_s, picture, scene)
        box, mark = _shown(self.region.name, self._box, self._size)
        was_in, self.in_picture = self.in_picture, box.w * box.h >= self._box.w * self._box.h / 2
        sound = self.in_picture and scene.event == Event.NONE
        values, self.marks = [], []
        if self.in_picture and self._methods != ("track",):
            self.marks.append(mark)
        if background:
            values.append(background.changed_share(box) if sound else math.nan)
        if "flow" in self._methods:
            if sound and was_in:
                self._flow.follow(time_s, picture, box, scene.camera.view)
            if self.in_picture and (redrawn or not was_in or scene.event not in (Event.NONE, Event.REPEAT)):
                self._flow.restart(time_s, picture, box, scene.camera.view)
            known = sound or scene.event == Event.FIRST
            values += [self._flow.position.real, self._flow.position.imag] if known else [math.nan] * 2
        if "track" in self._methods:
            values += self._track(time_s, picture, scene, fresh_track)
        self._last = picture
        return values

    def _take_boxes(self, time_s: float, picture: Picture, scene: Scene) -> tuple[bool, bool]:
        """Move the box. Say whether it was drawn anew, and whether that was on this very frame."""
        redrawn = on_this = False
        while self._coming and self._coming[-1][0] <= time_s + SAME_MOMENT_S:
            drawn_s, box = self._coming.pop()
            self._box = self._drawn = box.within(self._size)
            redrawn, on_this = True, drawn_s >= time_s - SAME_MOMENT_S or scene.event == Event.FIRST
        if redrawn and "track" in self._methods:
            # A time between two frames means the earlier, which is the one that a player shows.
            self._tracker = Tracker(picture if on_this else self._last, self._box)
        if scene.event == Event.CUT:
            self._box = self._drawn
        # The box stays on its performer as the camera moves, unless it is the picture itself.
        elif not on_this and scene.step != View() and self._drawn != Box(0, 0, *self._size):
            self._box = scene.step.carry(self._box)
        return redrawn, on_this

    def _track(self, time_s: float, picture: Picture, scene: Scene, fresh: bool) -> list[float]:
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
