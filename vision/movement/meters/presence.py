"""Whether a region's content is still to be seen. Flow cannot tell a hidden head from a still one.

A head that turns can end up as unlike itself as any cover, but it gets there by degrees. So the content is
hidden if it loses both its pattern and its tones within a moment, or all its contrast at any pace, and what
takes its place stands still.
"""

import math
from collections import deque
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.movement.picture import Picture, tones_apart
from vision.movement.regions import Box
from vision.movement.tracking.target import Memory, Place

_CHECK_S, _LOOKS = 0.19, 3
"""The oldest look is the one that is asked for, so that a cover is not learnt as it comes."""
_KEEP_S, _KEPT = 2.0, 4
"""Earlier looks, and the first, tell a head that is uncovered from a cover that comes."""
_SIDE, _CHANGED = 32, 8
"""Movement is located on a patch of this many pixels a side, by changes of this many grey levels."""
_SMALLEST, _MIDDLE = 0.4, 0.7
"""The content's least share of the box's sides, and the share of its own that holds little backdrop."""
_SAME_TONES, _SAME_PATTERN, _SURE_PATTERN, _FLAT = 0.25, 0.35, 0.5, 0.25
"""The last is a share of the content's usual contrast."""
_STILL = 0.03
"""The share of the content's middle that changes when nothing moves there. Round it, a little more may."""
_PASSING_S = 0.4
"""Where the content is seen but not clearly, a cover's edge may be dragging the flow for this long."""
_REPLACED_S = 1.0
"""Something else that is there for this long, and is no still cover, is the region's content now."""


@dataclass(frozen=True)
class Look:
    picture: Picture
    box: Box
    part: Box
    """Where the movement is, in shares of the box."""
    tones: NDArray

    @cached_property
    def memory(self) -> Memory:
        return Memory.of(self.picture, _place(self.box, self.part))

    def is_in(self, picture: Picture, box: Box) -> bool:
        """By its pattern, anywhere in the box."""
        across, down = (
            np.linspace(0, 1 - side, math.ceil(1 / side - 0.2)).tolist() for side in self.part[2:]
        )
        parts = [self.part, *(self.part._replace(x=x, y=y) for x, y in product(across, down))]
        return any(self.likeness(picture, box, part) > _SAME_PATTERN for part in parts)

    def likeness(self, picture: Picture, box: Box, near: Box) -> float:
        return self.memory.sight(picture, self.memory.glance(picture, _place(box, near))).likeness


class Presence:
    def __init__(self) -> None:
        self.hidden_s: list[tuple[float, float]] = []
        """With hindsight: when the content was last clearly seen, and when next. That may be never."""
        self._cover: NDArray | None = None
        self.forget(-math.inf)

    def forget(self, time_s: float) -> None:
        """Whatever is in the box from now on is its content."""
        self._uncover(time_s)
        self._activity = np.zeros((_SIDE, _SIDE), np.float32)
        self._patch = np.zeros((_SIDE, _SIDE), np.uint8)
        self._looks: deque[Look] = deque(maxlen=_LOOKS)
        self._kept: list[Look] = []
        self._contrast = self._light = 0.0
        """The usual contrast of the content, and the brightness of the whole picture that went with it."""
        self._checked_s = self._kept_s = self._clear_s = self._settled_s = -math.inf

    def check(self, time_s: float, picture: Picture, box: Box) -> None:
        if time_s < self._checked_s + _CHECK_S:
            return
        patch = np.asarray(cv2.blur(picture.patch(box, _SIDE, _SIDE), (3, 3)), np.uint8)
        changed = cv2.absdiff(patch, self._patch if self._looks else patch) > _CHANGED
        self._patch, self._checked_s = patch, time_s
        # An empty box has nothing that could be hidden.
        if self._contrast < _CHANGED:
            return self._see(time_s, picture, box, changed, clearly=True)
        look = self._looks[0]
        tones = _middle(patch, look.part)
        same_tones = tones_apart(look.tones, tones) < _SAME_TONES
        # Where the rest of the box has contrast, the content may only have moved there.
        faded = patch.std() < _FLAT * self._contrast * min(_light(picture) / self._light, 1)
        if not faded and (same_tones or self._finds(look, picture, box)):
            self._see(time_s, picture, box, changed, clearly=same_tones)
        elif max(_middle(changed, look.part).mean(), changed.mean() / 3) < _STILL and self._is_cover(tones):
            self.hidden_s += [(self._clear_s, math.inf)] if self._cover is None else []
            self._cover, self._settled_s = tones, time_s
        elif time_s > self._settled_s + _REPLACED_S:
            self.forget(self._settled_s + _PASSING_S)

    def _finds(self, look: Look, picture: Picture, box: Box) -> bool:
        return look.is_in(picture, box) or any(
            each.likeness(picture, box, each.part) > _SURE_PATTERN for each in self._kept
        )

    def _is_cover(self, tones: NDArray) -> bool:
        """Not once it has gone: the head may have turned meanwhile, and be resting."""
        return self._cover is None or tones_apart(self._cover, tones) < _SAME_TONES

    def _uncover(self, time_s: float) -> None:
        if self._cover is not None:
            self._cover, self.hidden_s[-1] = None, (self.hidden_s[-1][0], time_s)

    def _see(self, time_s: float, picture: Picture, box: Box, changed: NDArray, clearly: bool) -> None:
        doubt_s = 0 if clearly else _PASSING_S
        self._uncover(time_s + doubt_s)
        self._clear_s, self._settled_s = time_s - doubt_s, time_s
        self._activity += 0.05 * (changed - self._activity)
        part = _lively_part(self._activity)
        self._looks.append(look := Look(picture, box, part, _middle(self._patch, part)))
        if time_s >= self._kept_s + _KEEP_S and self._activity.any():
            self._kept, self._kept_s = [*self._kept[:1], *self._kept[1:][-_KEPT:], look], time_s
        share = 0.05 if len(self._looks) > 1 else 1
        self._contrast += (float(look.tones.std()) - self._contrast) * share
        self._light += (_light(picture) - self._light) * share


def _light(picture: Picture) -> float:
    """Never 0, as it is divided by."""
    return cv2.mean(picture.thumbnail)[0] + 1


def _lively_part(activity: NDArray) -> Box:
    """The even patch that has the same middle and spread. The whole box if nothing has moved."""
    moments = cv2.moments(activity)
    if not (total := moments["m00"]):
        return Box(0, 0, 1, 1)
    x, y = ((moments[name] / total + 0.5) / _SIDE for name in ("m10", "m01"))
    w, h = (math.sqrt(12 * abs(moments[name]) / total) / _SIDE for name in ("mu20", "mu02"))
    return Box.around(x, y, *np.clip([w, h], _SMALLEST, 1).tolist())


def _middle(patch: NDArray, part: Box) -> NDArray:
    (x, y), w, h = part.centre, _MIDDLE * part.w / 2, _MIDDLE * part.h / 2
    left, right, top, bottom = (max(round(_SIDE * edge), 0) for edge in (x - w, x + w, y - h, y + h))
    return patch[top:bottom, left:right]


def _place(box: Box, part: Box) -> Place:
    x, y = part.centre
    return Place(complex(box.x + x * box.w, box.y + y * box.h), complex(part.w * box.w, part.h * box.h))
