"""Where a region's box is on each frame, and whether the shot is one that it was drawn on."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from vision.errors import InputError
from vision.movement.picture import Picture
from vision.movement.regions import MIN_SIDE_PX, SAME_MOMENT_S, Box, Region
from vision.movement.scene.camera import View
from vision.movement.scene.dissolves import DISSOLVE_FRAMES, LONGEST_DISSOLVE_S
from vision.movement.scene.events import Event, Scene
from vision.movement.scene.shots import is_blank, view_since

PictureAt = Callable[[float], Picture | None]
"""The video's frame at any time, if it can be had."""

_CALM_S = 0.5
"""A dissolve may have begun this long before it seems to have."""
_GLANCE_EVERY, _SEARCH_EVERY = 4, 64
"""In frames of another shot. A shot comes back at a cut, so these only catch what was missed there."""


class Framed(NamedTuple):
    picture: Picture
    box: Box


@dataclass(eq=False)
class Drawing:
    """One of a region's boxes, with the pictures by which its shot is known again."""

    time_s: float
    box: Box
    picture: Picture | None = None
    left: Framed | None = None
    """As the shot last ended, by when the camera and the light may be quite different."""


class Placement:
    def __init__(self, region: Region, time_s: float, picture: Picture, picture_at: PictureAt) -> None:
        """From the first frame that is measured, which `update` is then given like any other."""
        drawings = [Drawing(drawn_s, box.within(picture.size)) for drawn_s, box in region.boxes.items()]
        if any(min(each.box[2:]) < min(MIN_SIDE_PX, *picture.size) for each in drawings):
            width, height = picture.size
            raise InputError(f"region {region.name!r} lies outside the picture, which is {width}x{height}")
        past = [each for each in drawings if each.time_s < time_s - SAME_MOMENT_S]
        self._coming = drawings[len(past) :][::-1]
        self._past = past
        """In both, the nearest in time is last."""
        self._stands_for_a_shot: dict[Drawing, bool] = {}
        self._picture_at, self._last = picture_at, picture
        self._calm: deque[tuple[float, Framed]] = deque(maxlen=round(2 * LONGEST_DISSOLVE_S / _CALM_S))
        """Recent pictures of the shot, with their times."""
        self._calm_s, self._dissolved_s, self._frames_away = -math.inf, -math.inf, 0
        self._current = past[-1] if past else drawings[0]
        self.box, self.in_shot = self._current.box, True
        self.trusted_from_s = time_s
        """Until then the box was measured in a shot that turned out not to be its own."""
        self._on_trial = False
        if not (self._coming and self._coming[-1].time_s <= time_s + SAME_MOMENT_S):
            self._begin_undrawn(picture, bool(past))

    @property
    def drawn(self) -> Framed | None:
        """The box in force on the frame on which it was drawn, once that has been seen."""
        return Framed(self._current.picture, self._current.box) if self._current.picture else None

    @property
    def is_whole_picture(self) -> bool:
        """Then it is on no performer: it neither moves with the camera nor belongs to one shot."""
        return self._current.box == Box(0, 0, *self._last.size)

    def update(self, time_s: float, picture: Picture, scene: Scene) -> Framed | None:
        """Move the box. If it was drawn anew since the last frame, give that drawing."""
        interrupted = scene.event in (Event.CUT, Event.DISSOLVE)
        if interrupted:
            self._leave(time_s, scene)
        drawn = drawn_on = None
        while self._coming and self._coming[-1].time_s <= time_s + SAME_MOMENT_S:
            # A time between two frames means the earlier, which is the one that a player shows.
            drawn_on = picture if self._coming[-1].time_s >= time_s - SAME_MOMENT_S else self._last
            self._take(self._coming.pop(), drawn_on, time_s)
            drawn = Framed(drawn_on, self.box)
            if interrupted and drawn_on is not picture:
                self._leave(time_s, scene)
        if not self.in_shot:
            self._frames_away += 1
            searching = self._frames_away % _SEARCH_EVERY == 1
            if self._frames_away > 0 and self._frames_away % _GLANCE_EVERY == 1:
                self.in_shot = self._recognise(picture, searching)
        elif drawn_on is not picture and scene.step != View() and not self.is_whole_picture:
            self.box = scene.step.carry(self.box)
        if self.in_shot and time_s >= max(self._calm_s, self._dissolved_s) + _CALM_S:
            if self._awaits_a_shot and self._calm and not is_blank(self._calm[-1][1].picture):
                self._current.picture, self._current.box = picture, self.box
            self._calm.append((time_s, Framed(picture.small, self.box)))
            self._calm_s = time_s
        self._last = picture
        return drawn

    def _begin_undrawn(self, picture: Picture, drawn_earlier: bool) -> None:
        if not self._picture_of(self._current) and drawn_earlier:
            self._current.picture = picture
        if not (self.is_whole_picture or self._awaits_a_shot or self._recognise(picture, True)):
            # The light or the performers may just have changed much. If no cut comes first, that was it.
            self.in_shot = self._on_trial = not drawn_earlier
            self.trusted_from_s = math.inf if self._on_trial else self.trusted_from_s

    @property
    def _awaits_a_shot(self) -> bool:
        """A box that was drawn on a black leader is meant for the shot that follows."""
        return self._current.picture is not None and is_blank(self._current.picture)

    def _take(self, drawing: Drawing, picture: Picture, time_s: float) -> None:
        if self._on_trial:
            # Unless the camera has carried the box away from where it is now drawn.
            astray = math.dist(self.box.centre, drawing.box.centre) > min(drawing.box[2:]) / 2
            self._on_trial, self.trusted_from_s = False, time_s if astray else -math.inf
        self._past.append(drawing)
        self._stands_for_a_shot.clear()
        drawing.picture, drawing.left = picture.small, None
        self._current, self.box, self.in_shot = drawing, drawing.box, True
        self._calm.clear()

    def _leave(self, time_s: float, scene: Scene) -> None:
        event = scene.event
        if self._on_trial:
            self._on_trial, self.trusted_from_s = False, time_s
        elif self.in_shot and event == Event.CUT and time_s > self._dissolved_s + _CALM_S:
            self._current.left = Framed(self._last.small, self.box)
        elif self.in_shot and event == Event.DISSOLVE:
            # The last pictures hold some of the next shot, which must not be learnt as this one.
            before = [each for at_s, each in self._calm if at_s <= scene.dissolves_s[-1][0] - _CALM_S]
            self._current.left = before[-1] if before else self._current.left
        if event == Event.DISSOLVE:
            self._dissolved_s = time_s
        self._calm.clear()
        self.in_shot = self.is_whole_picture or self._awaits_a_shot
        # A dissolve goes on for a few frames after it was last seen.
        self._frames_away = 0 if event == Event.CUT else -DISSOLVE_FRAMES

    def _recognise(self, picture: Picture, search: bool) -> bool:
        for drawing, drawn_on in self._shots():
            for known in filter(None, [Framed(drawn_on, drawing.box), drawing.left]):
                if view := view_since(known.picture, picture, search):
                    self._current, self.box = drawing, view.carry(known.box)
                    return True
        return False

    def _shots(self) -> Iterator[tuple[Drawing, Picture]]:
        """A drawing for each shot: the latest so far, or else the next to come.

        That depends on the time alone, and not on where measuring began.
        """
        shots: list[Picture] = []
        for drawing in [*reversed(self._past), *reversed(self._coming)]:
            if not (picture := self._picture_of(drawing)):
                continue
            if drawing not in self._stands_for_a_shot:
                self._stands_for_a_shot[drawing] = not (
                    drawing.box == Box(0, 0, *picture.size)
                    or is_blank(picture)
                    or any(view_since(each, picture, search=False) for each in shots)
                )
            if self._stands_for_a_shot[drawing]:
                shots.append(picture)
                yield drawing, picture

    def _picture_of(self, drawing: Drawing) -> Picture | None:
        drawing.picture = drawing.picture or self._picture_at(drawing.time_s)
        return drawing.picture
