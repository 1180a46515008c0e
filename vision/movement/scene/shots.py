"""Whether two pictures, however far apart in time, are of one shot."""

from weakref import WeakKeyDictionary

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.movement.picture import Grey, Picture
from vision.movement.scene.blocks import PLAIN, REPLACED, STILL, compare_blocks
from vision.movement.scene.camera import View

_KEPT_DETAIL, _ALIKE = 0.35, 0.5
"""One shot keeps this share of its detail in place, and its light and dark correlate this well. Performers
who have moved take from both. A logo alone keeps less detail, and a like layout alone keeps none."""
_AT_REST = 0.3
"""With this share of the detail exactly where it was, the camera has not moved."""
_MOST_ZOOM, _LEAST_OVERLAP = 1.3, 0.5
"""A view that differs by more is another shot, even of the same stage: its pixels are other lengths."""
_LEAST_POINTS = 8
_SURROUND_PX = 27
_BLANK = 4
"""The deviation, in grey levels, under which a picture shows nothing."""

_points: WeakKeyDictionary[Picture, tuple[NDArray, NDArray]] = WeakKeyDictionary()


def is_blank(picture: Picture) -> bool:
    return bool(cv2.meanStdDev(picture.thumbnail)[1][0, 0] < _BLANK)


def view_since(known: Picture, picture: Picture, search: bool) -> View | None:
    """What takes a point of `known` to its place in `picture`, or None if that is another shot.

    Without `search`, which costs as much as decoding ten frames, a camera that has moved is not recognised.
    """
    kept, still = _agreement(known.thumbnail, picture.thumbnail)
    if (kept or search) and still < _AT_REST and (moved := _matched(known, picture)):
        (zoom, shift), pixel = moved, picture.thumbnail_pixel
        if _agreement(*_overlap(known.thumbnail, picture.thumbnail, moved))[0] > kept:
            # OpenCV counts from the centres of pixels.
            shift += (1 - zoom) * (0.5 + 0.5j)
            return View(zoom, complex(shift.real * pixel.real, shift.imag * pixel.imag))
    return View() if kept else None


def _agreement(old: Grey, new: Grey) -> tuple[float, float]:
    """The shares of the detail that is about in its place, and exactly. Both are 0 for another shot."""
    # Before a plain backdrop, light and dark are mostly the lighting, which can change within a shot.
    if not old.size or not (_alike(old, new) or _alike(_evenly_lit(old), _evenly_lit(new))):
        return 0, 0
    counts = compare_blocks(old, new).counts + compare_blocks(new, old).counts
    if not (detailed := counts.sum() - counts[PLAIN]):
        return _KEPT_DETAIL, 0
    kept = 1 - counts[REPLACED] / detailed
    return (kept, counts[STILL] / detailed) if kept >= _KEPT_DETAIL else (0, 0)


def _alike(old: NDArray, new: NDArray) -> bool:
    return bool(cv2.matchTemplate(old, new, cv2.TM_CCOEFF_NORMED)[0, 0] >= _ALIKE)


def _evenly_lit(thumbnail: Grey) -> NDArray:
    """Each pixel against its surroundings. The 4 keeps the grain of dark parts from counting."""
    levels = thumbnail.astype(np.float32)
    return levels / (cv2.blur(levels, (_SURROUND_PX, _SURROUND_PX)) + 4)


def _matched(known: Picture, picture: Picture) -> View | None:
    """The movement that most matching points share, in the thumbnails' pixels."""
    (old, old_looks), (new, new_looks) = _points_of(known), _points_of(picture)
    if min(len(old), len(new)) < _LEAST_POINTS:
        return None
    nearest = cv2.BFMatcher().knnMatch(old_looks, new_looks, 2)
    # Lowe's test: a point that is nearly as like a second one says nothing.
    pairs = [
        (best.queryIdx, best.trainIdx) for best, rival in nearest if best.distance < 0.8 * rival.distance
    ]
    if len(pairs) < _LEAST_POINTS:
        return None
    before, after = np.transpose(pairs)
    matrix, agreeing = cv2.estimateAffinePartial2D(old[before], new[after], ransacReprojThreshold=1.5)
    if agreeing.sum() < _LEAST_POINTS:
        return None
    turn, middle = complex(*matrix[:, 0]), complex(*picture.thumbnail.shape[::-1]) / 2
    if not 1 / _MOST_ZOOM < abs(turn) < _MOST_ZOOM:
        return None
    return View(abs(turn), complex(*matrix[:, 2]) + (turn - abs(turn)) * middle)


def _points_of(picture: Picture) -> tuple[NDArray, NDArray]:
    """SIFT's points and their descriptors. Every region asks about the same few pictures."""
    if picture not in _points:
        # Stretched, as a stage is often dim.
        stretched = cv2.normalize(picture.thumbnail, picture.thumbnail.copy(), 0, 255, cv2.NORM_MINMAX)
        points, looks = cv2.SIFT.create(400, contrastThreshold=0.02).detectAndCompute(stretched, None)
        _points[picture] = np.array([point.pt for point in points], np.float32), looks
    return _points[picture]


def _overlap(old: Grey, new: Grey, view: View) -> tuple[Grey, Grey]:
    """What both show, with `old` brought to `new`. Both are empty if that is too little."""
    (height, width), (zoom, shift) = new.shape, view
    matrix = np.array([[zoom, 0, shift.real], [0, zoom, shift.imag]])
    carried = cv2.warpAffine(old, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
    rows, columns = (
        slice(*np.clip([round(start), round(start + zoom * side)], 0, side))
        for start, side in ((shift.imag, height), (shift.real, width))
    )
    if new[rows, columns].size < _LEAST_OVERLAP * new.size:
        rows = slice(0)
    return np.ascontiguousarray(carried[rows, columns], np.uint8), np.ascontiguousarray(new[rows, columns])
