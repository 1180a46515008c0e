"""The camera's own movement, told apart from the performers'."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.movement.picture import Picture
from vision.movement.regions import Box
from vision.movement.scene.blocks import BLOCK_PX, PLAIN, STILL, Blocks, compare_blocks
from vision.movement.scene.consensus import consensus

_ANCHOR_LIFE_S = 0.6
_CHECK_EVERY = 4
_STILL_SHARE = 0.3
_MOST_POINTS = 36
_LEAST_POINTS = 8
_AT_REST_PX = 0.06
_FLOW = {
    "winSize": (9, 9),
    "flags": cv2.OPTFLOW_USE_INITIAL_FLOW,
    "maxLevel": 3,
    "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02),
}


class View(NamedTuple):
    """A point p, as x + iy, goes to `zoom * p + shift`."""

    zoom: float = 1.0
    shift: complex = 0j

    def after(self, earlier: "View") -> "View":
        return View(self.zoom * earlier.zoom, self.zoom * earlier.shift + self.shift)

    def since(self, earlier: "View") -> "View":
        """What takes a point from where `earlier` puts it to where this does."""
        zoom = self.zoom / earlier.zoom
        return View(zoom, self.shift - zoom * earlier.shift)

    def carry(self, box: Box) -> Box:
        x, y, w, h = box
        return Box(
            x * self.zoom + self.shift.real, y * self.zoom + self.shift.imag, w * self.zoom, h * self.zoom
        )


class CameraWatch:
    """Follows the view from a shot's first picture.

    Each picture is compared with a recent anchor, not with the last picture, so that a slow pan adds up to
    something that can be seen. The camera has moved only if detail all over the picture moved as one.
    """

    def __init__(self, time_s: float, picture: Picture) -> None:
        self.view = View()
        self.gain = 1.0
        """How much lighter the last picture was than the one before."""
        self.moving = False
        self._unchecked = _CHECK_EVERY
        self._step, self._gain = View(), 1.0
        self._anchor_at(time_s, picture)

    def follow(self, time_s: float, picture: Picture, stirred: bool) -> bool:
        """Update `view`, and say whether the picture was recognised as the same scene.

        `stirred` is a picture that changed more than the last. Otherwise a camera at rest is seldom checked.
        """
        self._unchecked += 1
        if not (stirred or self.moving or self._unchecked >= _CHECK_EVERY):
            self.gain = 1.0
            return True
        blocks = compare_blocks(self._anchor.thumbnail, picture.thumbnail)
        detailed = blocks.states.size - blocks.counts[PLAIN]
        known, rests = True, blocks.counts[STILL] >= max(_STILL_SHARE * detailed, 1)
        moved, was_moving = None, self.moving
        if self.moving or not rests:
            moved = self._fit(blocks, picture)
            known = moved is not None or bool(rests)
        view = moved.after(self._anchor_view) if moved else self.view
        self._step, self.view = view.since(self.view), view
        self.moving = moved is not None and moved != View()
        # While the scene slides under the blocks, their brightness says little about the light.
        gain = self._gain if self.moving else blocks.gain
        self.gain, self._gain = gain / self._gain, gain
        settled = (known or not (stirred or was_moving)) and abs(self.gain - 1) < 0.02
        self._unchecked = 0 if settled else _CHECK_EVERY
        far = moved and _reach_px(moved, picture) > 4 * picture.thumbnail_pixel.real
        if far or (moved is None and not rests) or time_s - self._anchor_s > _ANCHOR_LIFE_S:
            self._anchor_at(time_s, picture)
        return known

    def _anchor_at(self, time_s: float, picture: Picture) -> None:
        self._anchor, self._anchor_s, self._anchor_view, self._gain = picture, time_s, self.view, 1.0

    def _fit(self, blocks: Blocks, picture: Picture) -> View | None:
        """The movement since the anchor, if the picture has one."""
        rows, columns = np.nonzero(blocks.states != PLAIN)
        if len(rows) < max(_LEAST_POINTS, 0.15 * blocks.states.size):
            return None
        chosen = np.arange(0, len(rows) - 0.5, max(len(rows) / _MOST_POINTS, 1)).astype(int)
        # In the thumbnail's pixels, which OpenCV counts from their centres.
        old = ((columns + 1j * rows)[chosen] * BLOCK_PX + (BLOCK_PX + 1) * (0.5 + 0.5j)).astype(np.complex64)
        pixel, (zoom, shift) = picture.thumbnail_pixel, self._step.after(self.view).since(self._anchor_view)
        guess = old * zoom + complex(shift.real / pixel.real, shift.imag / pixel.imag)
        anchor, now = self._anchor.thumbnail, picture.thumbnail
        # A small change of the mean comes from what slides into view, not from the light.
        gain = cv2.mean(now)[0] / max(cv2.mean(anchor)[0], 1)
        lit = cv2.convertScaleAbs(anchor, alpha=gain) if abs(gain - 1) > 0.04 else anchor
        points = (each.view(np.float32).reshape(-1, 2) for each in (old, guess))
        new, found, _ = cv2.calcOpticalFlowPyrLK(lit, now, *points, **_FLOW)  # type: ignore[call-overload]
        found = found.ravel() > 0
        zoom, shift, agreeing, stayed, spread = consensus(old[found], new.view(np.complex64).ravel()[found])
        # It takes less to believe that a movement goes on than that one has begun.
        doubt = 0.6 if self.moving else 1
        if agreeing < doubt * max(_LEAST_POINTS, len(old) * max(0.35, 0.15 * blocks.states.size / len(rows))):
            return None
        # One performer, or a row of them, is not spread like this. An even spread would give 0.29.
        narrower, wider = sorted([spread.real / now.shape[1], spread.imag / now.shape[0]])
        if narrower < 0.13 * doubt or wider < 0.19 * doubt or not 0.7 < zoom < 1.4:
            return None
        shift += (1 - zoom) * (0.5 + 0.5j)
        moved = View(zoom, complex(shift.real * pixel.real, shift.imag * pixel.imag))
        # A performer near the lens can outvote the background, but a camera that moves leaves nothing still.
        if stayed > 0.3 * agreeing or _reach_px(moved, picture) < _AT_REST_PX * pixel.real:
            return View()
        return moved


def _reach_px(view: View, picture: Picture) -> float:
    """About how far a view moves a typical point."""
    middle = complex(*picture.size) / 2
    return abs((view.zoom - 1) * middle + view.shift) + abs((view.zoom - 1) * middle) / 2
