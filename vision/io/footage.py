"""Ordinary video, in any form that FFmpeg decodes, as timed pictures."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.sidedata.sidedata import Type as SideDataType
from av.stream import Disposition
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from vision.errors import InputError
from vision.io.limits import MAX_TIME_S, MAX_VIDEO_SIDE_PX
from vision.io.source import TruncatedError

MAX_VIDEO_PIXELS = 8192 * 4352

_USUAL_STEP_S = 1 / 30
# Browsers give several frames one stamp, and a time must name one frame.
_MIN_STEP_S = 1e-4
_MAX_REORDER_S = 1.0
_MAX_SHORTFALL_S = 0.5
# FFmpeg would draw a text file as a film of its letters.
_NOT_VIDEO = {"tty", "bin", "adf", "idf", "xbin"}
# These have an index and one clock. Elsewhere, a frame's time is known only by reading up to it.
_SEEKABLE = {"avi", "matroska,webm", "mov,mp4,m4a,3gp,3g2,mj2"}
_SEEK_EARLY_S = 2.0
_PLAIN_LUMA = {f"yuv{full}{chroma}p" for full in ("", "j") for chroma in (411, 420, 422, 444)} | {"gray"}


@dataclass(frozen=True)
class _Display:
    """How a player shows a video's stored pictures."""

    width: int
    height: int
    transpose: bool
    flip_x: bool
    flip_y: bool
    square: bool

    @classmethod
    def of(cls, frame: av.VideoFrame, pixel_aspect: Fraction | None) -> "_Display":
        width, height = max(round(frame.width * (pixel_aspect or 1)), 1), frame.height
        _check_size(width, height)
        # A stored (x, y) is shown at (ax + cy, bx + dy). `frame.rotation` would miss a mirrored video.
        matrix = frame.side_data.get(SideDataType.DISPLAYMATRIX)
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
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
    _display: _Display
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
            raise InputError(f"its colours cannot be converted ({_reason(error)})") from error


class Footage:
    """A video, read a picture at a time. Each iteration starts again, and holds the file only meanwhile.

    As with a `Source`, messages give the cause and leave naming the file to the caller.
    """

    def __init__(self, path: Path, start_s: float = 0) -> None:
        self.progress = 0.0
        """The share read so far, 0-1."""
        self._path, self._start_s = path, start_s
        with _open(path) as (container, stream):
            self.stored_pixels = stream.width * stream.height
            self.duration_s = container.duration / av.time_base if container.duration else None
            """What the file says of itself, if anything."""

    def __iter__(self) -> Iterator[VideoPicture]:
        self.progress = 0.0
        clock, display, reformatter, damage = _Clock(), None, VideoReformatter(), ""
        leap = self._leap()
        with _open(self._path) as (container, stream):
            for frame in self._decode(container, stream, leap):
                if isinstance(frame, str):
                    damage = damage or f"it is damaged near {clock.time_s:.2f} s ({frame})"
                    continue
                if clock.tick(frame, _stamp(container, frame)) > MAX_TIME_S:
                    damage = f"it goes on beyond the limit of {MAX_TIME_S // 3600} hours"
                    break
                display = display or _Display.of(frame, stream.sample_aspect_ratio)
                yield (last := VideoPicture(clock.time_s, frame, display, reformatter))
        if display is None:
            raise InputError("none of its pictures can be decoded")
        if damage:
            raise TruncatedError(f"readable up to {last.time_s:.2f} s: {damage}")
        self.progress = 1.0

    def _leap(self) -> int | None:
        """A stamp to seek to, if that is found to land before the start."""
        if self._start_s <= _SEEK_EARLY_S:
            return None
        with _open(self._path) as (container, stream), suppress(av.FFmpegError, StopIteration):
            if container.format.name in _SEEKABLE and stream.time_base:
                first = _stamp(container, next(container.decode(stream))) or 0
                leap = first + round((self._start_s - _SEEK_EARLY_S) / stream.time_base)
                container.seek(leap, stream=stream)
                landed = _stamp(container, next(container.decode(stream))) or first
                if 0 < (landed - first) * stream.time_base <= self._start_s:
                    return leap
        return None

    def _decode(
        self, container: InputContainer, stream: av.VideoStream, leap: int | None
    ) -> Iterator[av.VideoFrame | str]:
        """Frames, and a reason in place of each stretch that is lost. Decoding goes on after it."""
        size, end_s = container.size or 1, 0.0
        ticks_s = {each.index: float(each.time_base or 0) for each in container.streams}
        try:
            if leap is not None:
                # The first frame sets the clock.
                yield next(container.decode(stream))
                container.seek(leap, stream=stream)
            # The sound counts towards the duration, and may outlast the picture.
            for packet in container.demux():
                # By bytes, since a browser's recording does not know its duration.
                self.progress = max(self.progress, min((packet.pos or 0) / size, 1))
                if packet.pts is not None:
                    tick_s = ticks_s.get(packet.stream_index, 0)
                    end_s = max(end_s, (packet.pts + (packet.duration or 0)) * tick_s)
                if packet.stream.index != stream.index:
                    continue
                if packet.is_corrupt:
                    yield "a frame is incomplete"
                try:
                    yield from stream.decode(packet)
                except av.FFmpegError as error:
                    yield _reason(error)
        except av.FFmpegError as error:
            yield _reason(error)
        if self.duration_s and 0 < end_s < self.duration_s - _MAX_SHORTFALL_S:
            yield f"it should last {self.duration_s:.2f} s"


def read_video(path: Path, start_s: float = 0) -> Footage:
    """The video at `path`, whatever its name. Pictures before the one showing at `start_s` may be left out.

    A file with no picture raises InputError, here or in place of the first picture. A damaged one gives
    every picture that can be decoded and then raises TruncatedError.
    """
    return Footage(path, start_s)


def _stamp(container: InputContainer, frame: av.VideoFrame) -> int | None:
    # AVI stores no times of showing, and those that FFmpeg makes up for it are out of order.
    return frame.dts if container.format.name == "avi" else frame.pts


class _Clock:
    """Turns a file's time stamps into seconds from the first frame that only ever go forward."""

    def __init__(self) -> None:
        self.time_s = self._end_s = 0.0
        self._origin_s: float | None = None

    def tick(self, frame: av.VideoFrame, stamp: int | None) -> float:
        # Arithmetic with fractions would cost a twentieth as much as decoding.
        ticks, per_s = base.as_integer_ratio() if (base := frame.time_base) else (0, 1)
        if stamp is None or not ticks:
            time_s = self._end_s
        else:
            stamp_s = stamp * ticks / per_s
            # Stamps start again where two recordings were joined.
            if self._origin_s is None or stamp_s - self._origin_s < self.time_s - _MAX_REORDER_S:
                self._origin_s = stamp_s - self._end_s
            time_s = stamp_s - self._origin_s
        self.time_s = max(time_s, self.time_s + _MIN_STEP_S) if self._end_s else 0.0
        self._end_s = self.time_s + (frame.duration * ticks / per_s or _USUAL_STEP_S)
        return self.time_s


@contextmanager
def _open(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    limit = {"max_pixels": str(MAX_VIDEO_PIXELS)}
    # FFmpeg is handed the open file and allowed no protocol, so a playlist can open nothing else.
    options = limit | {"protocol_whitelist": "none"}
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", options=options, metadata_errors="ignore") as container,
        ):
            streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
            if not streams or container.format.name in _NOT_VIDEO:
                raise InputError("it has no picture")
            if streams[0].codec_context is None:
                raise InputError("its picture is in a form that FFmpeg cannot decode")
            _check_size(streams[0].width, streams[0].height)
            streams[0].codec_context.options = limit
            # With more threads, FFmpeg drops frames next to damage and patches it differently on each run.
            streams[0].codec_context.thread_count = 1
            yield container, streams[0]
    except (av.FFmpegError, OSError) as error:
        raise InputError(f"it cannot be read as a video ({_reason(error)})") from error


def _check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_VIDEO_SIDE_PX or width * height > MAX_VIDEO_PIXELS:
        raise InputError(
            f"a picture of {width}x{height} is over the limits "
            f"({MAX_VIDEO_SIDE_PX} pixels a side, {MAX_VIDEO_PIXELS:,} in all)"
        )


def _reason(error: av.FFmpegError | OSError) -> str:
    return str(error.strerror).lower()
