"""One decoded frame, as a player would show it."""

from dataclasses import dataclass
from fractions import Fraction

import av
import cv2
import numpy as np
from av.sidedata.sidedata import Type as SideDataType
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from vision.errors import InputError
from vision.io.limits import MAX_VIDEO_SIDE_PX
from vision.io.video.container import check_size, reason

_PLAIN_LUMA = {f"yuv{full}{chroma}p" for full in ("", "j") for chroma in (411, 420, 422, 444)} | {"gray"}


def display_matrix(frame: av.VideoFrame) -> tuple[int, int, int, int] | None:
    """a, b, c and d, if the file has them: a stored (x, y) is shown at (ax + cy, bx + dy)."""
    # `frame.rotation` would miss a mirrored video.
    if not (matrix := frame.side_data.get(SideDataType.DISPLAYMATRIX)):
        return None
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    return a, b, c, d


@dataclass(frozen=True)
class Display:
    """How a player shows a video's stored pictures."""

    width: int
    height: int
    transpose: bool
    flip_x: bool
    flip_y: bool
    square: bool

    @classmethod
    def of(cls, frame: av.VideoFrame, pixel_aspect: Fraction | None) -> "Display":
        width, height = max(round(frame.width * (pixel_aspect or 1)), 1), frame.height
        check_size(width, height)
        a, b, c, d = display_matrix(frame) or (1, 0, 0, 1)
        if abs(b) > abs(a):
            return cls(height, width, True, c < 0, b < 0, width == frame.width)
        return cls(width, height, False, a < 0, d < 0, width == frame.width)

    def upright(self, pixels: NDArray) -> NDArray[np.uint8]:
        if self.transpose:
            pixels = cv2.transpose(pixels)
        if self.flip_x or self.flip_y:
            pixels = cv2.flip(pixels, -1 if self.flip_x and self.flip_y else int(self.flip_x))
        return pixels


@dataclass(frozen=True)
class VideoPicture:
    """A decoded frame. Only `rgb` and `grey` cost anything more."""

    time_s: float
    """From the first frame."""
    _frame: av.VideoFrame
    _display: Display
    _reformatter: VideoReformatter

    @property
    def size(self) -> tuple[int, int]:
        """Width and height as a player shows them, the same for all of a video's pictures."""
        return self._display.width, self._display.height

    @property
    def stored_as(self) -> tuple[str, ...]:
        """How the stored picture differs from the one that is shown."""
        display = self._display
        ways = {
            "interlaced": self._frame.interlaced_frame,
            "rotated": display.transpose or display.flip_x or display.flip_y,
            "non_square_pixels": not display.square,
        }
        return tuple(way for way, holds in ways.items() if holds)

    def grey(self) -> NDArray[np.uint8]:
        """Upright, but with pixels of the stored shape, and one field if interlaced.

        It may be a view of the decoder's own rows, which must not be written to.
        """
        frame, plane = self._frame, VideoPlane(self._frame, 0)
        if frame.format.name not in _PLAIN_LUMA or plane.line_size < 0:
            plane = self._convert(frame.width, frame.height, "nv21").planes[0]
        rows = np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)  # type: ignore[call-overload]
        return self._display.upright(rows[: frame.height : 1 + self._frame.interlaced_frame, : frame.width])

    def rgb(self, max_side_px: int = MAX_VIDEO_SIDE_PX) -> NDArray[np.uint8]:
        """Shape (height, width, 3), upright and with square pixels, shrunk if a side is over the cap."""
        display, scale = self._display, min(max_side_px / max(self.size), 1)
        size = [max(round(side * scale), 1) for side in self.size]
        width, height = size[::-1] if display.transpose else size
        if self._frame.interlaced_frame:
            # Two fields are two moments: together they would comb whatever moves.
            rgb = cv2.resize(self._convert(width, self._frame.height).to_ndarray()[::2], (width, height))
        else:
            rgb = self._convert(width, height).to_ndarray()
        return np.ascontiguousarray(display.upright(rgb), np.uint8)

    def _convert(self, width: int, height: int, form: str = "rgb24") -> av.VideoFrame:
        try:
            return self._reformatter.reformat(self._frame, width, height, form, threads=1)
        except av.FFmpegError as error:
            raise InputError(f"its colours cannot be converted ({reason(error)})") from error
