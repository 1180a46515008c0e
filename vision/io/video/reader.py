"""Ordinary video, in any form that FFmpeg decodes, as timed pictures."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from vision.errors import InputError
from vision.io.limits import MAX_TIME_S
from vision.io.source import TruncatedError
from vision.io.video.container import AVI, MP4, WEBM, open_video, reason
from vision.io.video.decoded import Display, VideoPicture

_USUAL_STEP_S = 1 / 30
# Browsers give several frames one stamp, and a time must name one frame.
_MIN_STEP_S = 1e-4
_MAX_REORDER_S = 1.0
_MAX_SHORTFALL_S = 0.5
# These have an index and one clock. Elsewhere, a frame's time is known only by reading up to it.
_SEEKABLE = {AVI, MP4, WEBM}
_SEEK_EARLY_S = 2.0


class VideoReader:
    """A video, read a picture at a time. Each iteration starts again, and holds the file only meanwhile.

    Pictures before the one showing at `start_s` may be left out. A file with no picture raises InputError,
    here or in place of the first one. A damaged file gives all that can be decoded and then TruncatedError.
    As with a `Source`, messages give the cause and leave naming the file to the caller.
    """

    def __init__(self, path: Path, start_s: float = 0) -> None:
        self.progress = 0.0
        """The share read so far, 0-1."""
        self._path, self._start_s = path, start_s
        with open_video(path) as (container, stream):
            self.stored_pixels = stream.width * stream.height
            self.duration_s = container.duration / av.time_base if container.duration else None
            """What the file says of itself, if anything."""

    def __iter__(self) -> Iterator[VideoPicture]:
        self.progress = 0.0
        clock, display, reformatter, damage = _Clock(), None, VideoReformatter(), ""
        leap = self._leap()
        with open_video(self._path) as (container, stream):
            for frame in self._decode(container, stream, leap):
                if isinstance(frame, str):
                    damage = damage or f"it is damaged near {clock.time_s:.2f} s ({frame})"
                    continue
                if clock.tick(frame, _stamp(container, frame)) > MAX_TIME_S:
                    damage = f"it goes on beyond the limit of {MAX_TIME_S // 3600} hours"
                    break
                display = display or Display.of(frame, stream.sample_aspect_ratio)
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
        with open_video(self._path) as (container, stream), suppress(av.FFmpegError, StopIteration):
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
                    yield reason(error)
        except av.FFmpegError as error:
            yield reason(error)
        if self.duration_s and 0 < end_s < self.duration_s - _MAX_SHORTFALL_S:
            yield f"it should last {self.duration_s:.2f} s"


def _stamp(container: InputContainer, frame: av.VideoFrame) -> int | None:
    # AVI stores no times of showing, and those that FFmpeg makes up for it are out of order.
    return frame.dts if container.format.name == AVI else frame.pts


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
