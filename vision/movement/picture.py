"""One frame's brightness at every size, addressed in the pixels that a player shows."""

import cmath
import math
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.errors import InputError
from vision.frame import ColourFrame, Frame, colour_of
from vision.io.source import TruncatedError
from vision.io.video.source import VideoSource
from vision.movement.regions import SAME_MOMENT_S, Box

Grey = NDArray[np.uint8]

_THUMBNAIL_PIXELS = 40_000


class Picture:
    """Pixel (0, 0) covers the square from (0, 0) to (1, 1), as for a `Box`."""

    def __init__(self, grey: Grey, size: tuple[int, int]) -> None:
        self.size = size
        self.grey = grey = grey if grey.strides[1] == 1 <= grey.strides[0] else np.ascontiguousarray(grey)
        self.pixel = complex(size[0] / grey.shape[1], size[1] / grey.shape[0])
        """The width and height of one of `grey`'s pixels."""
        self._levels = [grey]
        while grey.size > _THUMBNAIL_PIXELS and min(grey.shape) > 1:
            height, width = grey.shape[0] // 2, grey.shape[1] // 2
            # Halving exactly is several times quicker than any other shrinking.
            half = cv2.resize(grey[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
            self._levels.append(grey := np.asarray(half, np.uint8))
        self.thumbnail = np.ascontiguousarray(grey)
        self.thumbnail_pixel = self.pixel * 2 ** (len(self._levels) - 1)

    @classmethod
    def of(cls, frame: Frame, like: "Picture | None" = None) -> "Picture":
        """With `like`, it has the same shape, even where a video's stored form changes on the way."""
        if isinstance(frame, ColourFrame) and frame.grey:
            grey: NDArray = frame.grey()
        elif rgb := colour_of(frame):
            grey = cv2.cvtColor(rgb(), cv2.COLOR_RGB2GRAY)
        else:
            raise InputError("movement is measured in a video, and this has no colour pictures")
        if like and grey.shape != like.grey.shape:
            grey = cv2.resize(grey, like.grey.shape[::-1])
        return cls(grey, like.size if like else frame.size)

    @cached_property
    def small(self) -> "Picture":
        """The thumbnail alone, to keep without the whole frame."""
        return Picture(self.thumbnail, self.size)

    def patch(self, box: Box, width: int, height: int, angle: float = 0) -> Grey:
        """A box, turned clockwise about its centre, at a size. Beyond the picture, its edge goes on."""
        shrink = math.sqrt(box.w * box.h / (width * height * self.pixel.real * self.pixel.imag))
        level = min(max(int(math.log2(shrink) + 0.3), 0), len(self._levels) - 1)
        pixel, turn = self.pixel * 2**level, cmath.exp(1j * angle)
        right, down = turn * box.w / width, 1j * turn * box.h / height
        first = complex(*box.centre) - right * (width - 1) / 2 - down * (height - 1) / 2 - pixel / 2
        matrix = np.array(
            [
                [right.real / pixel.real, down.real / pixel.real, first.real / pixel.real],
                [right.imag / pixel.imag, down.imag / pixel.imag, first.imag / pixel.imag],
            ]
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = cv2.warpAffine(
            self._levels[level], matrix, (width, height), None, flags, cv2.BORDER_REPLICATE
        )
        return np.asarray(patch, np.uint8)


def tones_apart(old: NDArray, new: NDArray) -> float:
    """How unlike two equally many pixels are, wherever each lies. About 0 if things have only moved.

    It is the earth mover's distance between their grey levels, over the spread of those.
    """
    was, now = (np.sort(each, axis=None).astype(np.float32) for each in (old, new))
    return float(abs(was - now).mean() / ((was.std() + now.std()) / 2 + 4))


def picture_at(video: Path, time_s: float, like: Picture) -> Picture | None:
    """The frame that is showing at a time, or None if the video ends well before it."""
    showing = None
    with suppress(TruncatedError):
        for frame in VideoSource(video, time_s):
            if showing and frame.time_s > time_s + SAME_MOMENT_S:
                return Picture.of(showing, like)
            showing = frame
    return Picture.of(showing, like) if showing and time_s - showing.time_s < 1 else None
