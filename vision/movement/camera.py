"""The camera's own movement, told apart from the performers'."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.movement.blocks import BLOCK_PX, PLAIN, STILL, Blocks, compare_blocks
from vision.movement.picture import Picture
from vision.movement.regions import Box

_ANCHOR_LIFE_S = 0.6
_CHECK_EVERY = 4
_STILL_SHARE = 0.3
_MOST_POINTS = 48
_LEAST_POINTS = 8
_AGREE_PX = 0.35
_AT_REST_PX = 0.06
_FLOW = {
    "winSize": (11, 11),
    "maxLevel": 3,
    "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.01),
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
        self._step = View()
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
        moved = None
        if self.moving or not rests:
            moved = self._fit(blocks, picture)
            known = moved is not None or bool(rests)
        view = moved.after(self._anchor_view) if moved else self.view
        self._step, self.view = view.since(self.view), view
        self.moving = moved is not None and moved != View()
        # While the scene slides under the blocks, their brightness says little about the light.
        gain = self._gain if self.moving else blocks.gain
        self.gain, self._gain = gain / self._gain, gain
        self._unchecked = 0 if (known or not stirred) and abs(self.gain - 1) < 0.02 else _CHECK_EVERY
        far = moved and _reach_px(moved, picture) > 4 * picture.thumbnail_pixel.real
        if far or (moved is None and not rests) or time_s - self._anchor_s > _ANCHOR_LIFE_S:
            self._anchor_at(time_s, picture)
        return known

    def _anchor_at(self, time_s: float, picture: Picture) -> None:
        self._anchor, self._anchor_s, self._anchor_view, self._gain = picture, time_s, self.view, 1.0

    def _fit(self, blocks: Blocks, picture: Picture) -> View | None:
        """The movement since the anchor, if the picture has one."""
        places = np.argwhere(blocks.states != PLAIN)[:, ::-1]
        if not _all_over(places, blocks):
            return None
        places = places[np.linspace(0, len(places) - 1, min(len(places), _MOST_POINTS)).astype(int)]
        pixel = np.array([picture.thumbnail_pixel.real, picture.thumbnail_pixel.imag])
        old = (places * BLOCK_PX + (BLOCK_PX + 1) / 2).astype(np.float32)
        guess = self._step.after(self.view).since(self._anchor_view)
        new = ((old + 0.5) * guess.zoom + [guess.shift.real, guess.shift.imag] / pixel - 0.5).astype(
            np.float32
        )
        anchor = self._anchor.thumbnail
        lit = cv2.convertScaleAbs(anchor, alpha=cv2.mean(picture.thumbnail)[0] / max(cv2.mean(anchor)[0], 1))
        new, found, _ = cv2.calcOpticalFlowPyrLK(  # type: ignore[call-overload]
            lit, picture.thumbnail, old, new, flags=cv2.OPTFLOW_USE_INITIAL_FLOW, **_FLOW
        )
        found = found.ravel() > 0
        if found.sum() < _LEAST_POINTS:
            return None
        old, new, places = (old[found] + 0.5) * pixel, (new[found] + 0.5) * pixel, places[found]
        unit_px = float(pixel.min())
        matrix, _ = cv2.estimateAffinePartial2D(
            old, new, ransacReprojThreshold=_AGREE_PX * unit_px, maxIters=200
        )
        if matrix is None:
            return None
        misses_px = np.linalg.norm(old @ matrix[:, :2].T + matrix[:, 2] - new, axis=1)
        agree = misses_px < _AGREE_PX * unit_px
        if agree.sum() < 0.35 * len(found) or not _all_over(places[agree], blocks):
            return None
        # Performers who have hardly moved agree too, but less closely than the background.
        close = misses_px <= np.quantile(misses_px[agree], 0.7)
        moved = _least_squares(old[close] @ [1, 1j], new[close] @ [1, 1j])
        if not 0.7 < moved.zoom < 1.4:
            return None
        reach_px = _reach_px(moved, picture)
        # A performer close to the lens can outvote the background, but a camera that moves leaves nothing still.
        stayed = np.linalg.norm(new - old, axis=1) < reach_px / 4
        if stayed.sum() > 0.3 * agree.sum() or reach_px < _AT_REST_PX * unit_px:
            return View()
        return moved


def _all_over(places: NDArray, blocks: Blocks) -> bool:
    """Whether these blocks are too many and too widely spread to be one performer, or a row of them."""
    if len(places) < max(_LEAST_POINTS, 0.15 * blocks.states.size):
        return False
    # Blocks spread evenly over the picture would give 0.29.
    spread = places.std(axis=0) / blocks.states.shape[::-1]
    return bool(spread.min() > 0.15 and spread.max() > 0.2)


def _least_squares(old: NDArray, new: NDArray) -> View:
    offsets = old - old.mean()
    zoom = float(np.vdot(offsets, new).real / np.vdot(offsets, offsets).real)
    return View(zoom, complex(new.mean() - zoom * old.mean()))


def _reach_px(view: View, picture: Picture) -> float:
    """About how far a view moves a typical point."""
    middle = complex(*picture.size) / 2
    return abs((view.zoom - 1) * middle + view.shift) + abs((view.zoom - 1) * middle) / 2
