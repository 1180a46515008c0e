"""One shot giving way to another with no cut."""

from collections import deque
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.movement.picture import Grey, Picture
from vision.movement.scene.shots import is_blank, view_since

DISSOLVE_FRAMES = 6
"""It takes this many to see a dissolve as it goes on."""
LONGEST_DISSOLVE_S = 4.0

_KEEP_S, _CHECK_S = 0.06, 0.3
_UNLIKE, _SHOWS = 0.3, 0.5
"""Correlations of edges: of two shots, and of each with a picture that shows both. An even mix gives 0.7."""
_ASTRAY = 0.25
"""How far from the straight way between two shots their performers take a mix, as a share of that way."""
_UNCHANGED = 0.35
"""A picture that differs by less than this share of its contrast is the same shot. That is quickly seen."""


def is_dissolving(first: Grey, middle: Grey, last: Grey) -> bool:
    """Whether most of the picture keeps changing the same way, which movement does not bring about."""
    if cv2.norm(middle, last, cv2.NORM_L1) < 3 * last.size:
        return False
    early, late = np.diff([_levels(each) for each in (first, middle, last)], axis=0)
    return bool(early @ late > 0.85 * max(early @ early, late @ late) and np.mean(abs(late) > 3) > 0.4)


def _levels(thumbnail: Grey) -> NDArray[np.float32]:
    return thumbnail[::4, ::4].astype(np.float32).ravel()


class _Kept:
    def __init__(self, time_s: float, picture: Picture) -> None:
        self.time_s, self.picture = time_s, picture.small

    @cached_property
    def edges(self) -> NDArray:
        """At unit length, so that light and contrast do not count."""
        edges = cv2.Laplacian(cv2.pyrDown(self.picture.thumbnail), cv2.CV_32F).ravel()
        return edges / (np.linalg.norm(edges) + 1)

    def is_mix(self, old: "_Kept", new: "_Kept") -> bool:
        """It has the edges of both, and all over: not one's here and the other's there, as in movement."""
        if min(self.edges @ old.edges, self.edges @ new.edges) < _SHOWS:
            return False
        first, middle, last = (_levels(each.picture.thumbnail) for each in (old, self, new))
        way, gone = last - first, middle - first
        astray = gone - way * (gone @ way) / (way @ way)
        return bool(np.linalg.norm(astray) < _ASTRAY * np.linalg.norm(way))


class EndedDissolves:
    """Finds, as they end, those that were too quick or too slow for `is_dissolving`.

    They lead from one shot to another by way of a picture that shows both at once, or nothing.
    """

    def __init__(self, time_s: float) -> None:
        self._kept: deque[_Kept] = deque()
        self._checked_s = time_s

    def began_s(self, time_s: float, picture: Picture) -> float | None:
        """When the dissolve began that ends with this picture, if one does."""
        kept = self._kept
        if kept and time_s < kept[-1].time_s + _KEEP_S:
            return None
        kept.append(now := _Kept(time_s, picture))
        while kept[0].time_s < time_s - LONGEST_DISSOLVE_S:
            kept.popleft()
        if time_s < self._checked_s + _CHECK_S:
            return None
        self._checked_s = time_s
        change = cv2.norm(kept[0].picture.thumbnail, picture.thumbnail, cv2.NORM_L1) / picture.thumbnail.size
        if change < _UNCHANGED * cv2.meanStdDev(picture.thumbnail)[1][0, 0] or is_blank(picture):
            return None
        shown = [
            n
            for n, each in enumerate(kept)
            if each.edges @ now.edges <= _UNLIKE and not is_blank(each.picture)
        ]
        if not shown:
            return None
        old = kept[shown[-1]]
        mixed = any(is_blank(each.picture) or each.is_mix(old, now) for each in list(kept)[shown[-1] + 1 :])
        # A slow pan goes by way of such a picture too.
        if not mixed or view_since(old.picture, now.picture, search=True):
            return None
        kept.clear()
        return old.time_s
