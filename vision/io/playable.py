"""Getting any video into a browser, so that the browser's clock names the frames as `footage` does.

Most originals will do as they are. Of the others, those whose pictures a browser can decode are repacked
without loss, and only the rest are encoded again.
"""

import math
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.sidedata.sidedata import Type as SideDataType
from av.stream import Disposition
from numpy.typing import NDArray

from vision.errors import InputError
from vision.io.atomic import replacing
from vision.io.footage import MAX_VIDEO_PIXELS, VideoPicture, read_video
from vision.io.sound import Sound, SoundTrack, read_sound, unless_empty
from vision.io.source import TruncatedError
from vision.io.video import write_pictures

COPY_SIDE_PX = 1280

_SAME_S = 5e-4
_WEBM_ROUNDING_S = 1.5e-3
_OTHER_TIMES = "a browser would show its frames at other times"
_CANNOT_SEEK = "a browser cannot jump about in it"
_MP4, _WEBM = "mov,mp4,m4a,3gp,3g2,mj2", "matroska,webm"
# What Chrome, Firefox and Safari all play, by container.
_PICTURES = {_MP4: {"h264"}, _WEBM: {"vp8", "vp9"}}
_SOUNDS = {_MP4: {"aac", "mp3float"}, _WEBM: {"opus", "vorbis"}}
_COLOURS = {"yuv420p", "yuvj420p"}

Progress = Callable[[float], None]


@dataclass
class Playable:
    size: tuple[int, int] = (0, 0)
    """As a player shows the original. A copy may be smaller, and is to be stretched to this."""
    times_s: array = field(default_factory=lambda: array("d"))
    """Of every frame, as `footage` gives them."""
    damage: str = ""
    copy_reason: str = ""
    """Empty if a browser can be given the original."""


@dataclass(frozen=True)
class _Packing:
    """What a file is to a browser, which goes by the packets' stamps alone."""

    stamps_s: NDArray[np.float64]
    """In the order of showing."""
    unplayable: str
    """Why its pictures must be encoded again, if they must."""
    badly_packed: str = ""


def make_playable(original: Path, copy: Path, progress: Progress) -> Playable:
    """Read the video through, and write the MP4 `copy` only if a browser needs one."""
    packing = _packing(original, progress)
    if not (reason := packing.unplayable):
        found = Playable(copy_reason=packing.badly_packed)
        for _ in _pictures(original, found, progress):
            pass
        if not (reason := _disagreement(found, packing)):
            if found.copy_reason:
                _repack(original, copy, progress)
            return found
    found = Playable(copy_reason=reason)
    pictures = (
        (each.time_s, with_even_sides(each.rgb(COPY_SIDE_PX)))
        for each in _pictures(original, found, progress)
    )
    write_pictures(pictures, copy, sound_with(original))
    return found


def with_even_sides(rgb: NDArray) -> NDArray:
    """As H.264 needs them. Stretching keeps a box in place; padding would not."""
    height, width = (side + side % 2 for side in rgb.shape[:2])
    return rgb if rgb.shape[:2] == (height, width) else cv2.resize(rgb, (width, height))


def sound_with(video: Path) -> Sound:
    """On the clock of the frames, the first of which comes late in a broadcast that was cut anywhere."""
    with _open(video) as (container, stream):
        start_s = float((stream.start_time or 0) * (stream.time_base or 0))
        first_s = _first_frame(container, stream).time
    return read_sound(video, start_s - first_s if first_s else 0)


def _pictures(path: Path, found: Playable, progress: Progress) -> Iterator[VideoPicture]:
    footage = read_video(path)
    try:
        for picture in footage:
            progress(footage.progress)
            found.size = picture.size
            found.times_s.append(picture.time_s)
            yield picture
    except TruncatedError as error:
        found.damage = str(error)


def _disagreement(found: Playable, packing: _Packing) -> str:
    if found.damage:
        return "a browser would stop where it is damaged"
    stamps_s = packing.stamps_s - packing.stamps_s[:1]
    if len(stamps_s) != len(found.times_s) or np.abs(stamps_s - found.times_s).max() > _SAME_S:
        return _OTHER_TIMES
    return ""


def _packing(path: Path, progress: Progress) -> _Packing:
    with _open(path) as (container, stream):
        if unplayable := _unplayable(container, stream, _first_frame(container, stream)):
            return _Packing(np.empty(0), unplayable)
    with _open(path) as (container, stream):
        stamps, key_delays, key_stamp = array("q"), array("q"), -math.inf
        for packet in _packets(container, stream):
            progress(0)
            stamps.append(packet.pts or 0)
            if packet.is_keyframe:
                key_stamp = stamps[-1]
                key_delays.append(key_stamp - (packet.dts or 0))
            elif stamps[-1] < key_stamp:
                # An open group of pictures, as broadcasts have. Chromium stops with an error on seeking one.
                return _Packing(np.empty(0), _CANNOT_SEEK)
        stamps_s = np.sort(stamps) * float(stream.time_base or 0)
        flaw = _badly_packed(container, stream, stamps_s, key_delays)
        repackable = stream.codec_context.name == "h264"
        return _Packing(stamps_s, "" if repackable else flaw, flaw)


def _badly_packed(
    container: InputContainer, stream: av.VideoStream, stamps_s: NDArray, key_delays: array
) -> str:
    form = container.format.name
    if stream.codec_context.name not in _PICTURES.get(form, ()) or len(container.streams.video) > 1:
        return "not every browser opens this kind of file"
    if (
        not {each.codec_context and each.codec_context.name for each in container.streams.audio}
        <= _SOUNDS[form]
    ):
        return "not every browser plays its sound"
    if stamps_s[:1].any():
        return "its first frame is not at time 0"
    # Chromium lets each frame of a WebM last the usual time, even if the next is due sooner.
    if form == _WEBM and len(stamps_s) > 1 and np.ptp(np.diff(stamps_s)) > _WEBM_ROUNDING_S:
        return _OTHER_TIMES
    # In an MP4 it seeks by the times of decoding, and allows for the first key frame's delay alone.
    indexed = stream.frames == len(stamps_s) and all(delay <= key_delays[0] for delay in key_delays)
    return "" if container.duration and (indexed or form == _WEBM) else _CANNOT_SEEK


def _unplayable(container: InputContainer, stream: av.VideoStream, frame: av.VideoFrame) -> str:
    name = stream.codec_context.name
    if not any(name in codecs for codecs in _PICTURES.values()):
        return f"not every browser plays {stream.codec_context.codec.long_name}"
    if frame.format.name not in _COLOURS:
        return "not every browser plays its colours"
    if frame.interlaced_frame:
        return "it is interlaced"
    if matrix := frame.side_data.get(SideDataType.DISPLAYMATRIX):
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        if a * d < b * c or a * b or container.format.name != _MP4:
            return "not every browser would show it the right way round"
    return ""


def _repack(original: Path, copy: Path, progress: Progress) -> None:
    """The same H.264 packets in an MP4 that starts at time 0."""
    with _open(original) as (container, stream):
        stamps = np.fromiter((packet.pts for packet in _packets(container, stream)), np.int64)
    shown = np.sort(stamps)
    # Some containers hold no times of decoding. One delay for all the frames also makes seeking exact.
    decoded = shown - shown[0] - (shown - stamps).max()
    sound = unless_empty(sound_with(original))
    with (
        _open(original) as (container, stream),
        replacing(copy) as unfinished,
        av.open(str(unfinished), "w", format="mp4", options={"movflags": "+faststart"}) as packed,
    ):
        pictures = packed.add_stream_from_template(stream)
        track = SoundTrack(packed, sound) if sound else None
        for index, packet in enumerate(_packets(container, stream)):
            progress(1)
            end_s = float((shown[index] - shown[0] + (packet.duration or 0)) * packet.time_base)
            packet.pts, packet.dts = int(stamps[index] - shown[0]), int(decoded[index])
            packet.stream = pictures
            packed.mux(packet)
            if track:
                track.write_until(end_s)
        if track:
            track.close()


def _packets(container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
    """As far as they can be read. Reading the pictures through tells of any damage."""
    try:
        yield from (packet for packet in container.demux(stream) if packet.size)
    except av.FFmpegError:
        return


def _first_frame(container: InputContainer, stream: av.VideoStream) -> av.VideoFrame:
    stream.codec_context.options = {"max_pixels": str(MAX_VIDEO_PIXELS)}
    for packet in chain(_packets(container, stream), [None]):
        try:
            if frames := stream.decode(packet):
                return frames[0]
        except av.FFmpegError:
            continue
    raise InputError("none of its pictures can be decoded")


@contextmanager
def _open(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """A video that `footage` can read, as Chromium opens it: it heeds only the first of an MP4's edits."""
    options = {"protocol_whitelist": "none", "advanced_editlist": "0", "max_pixels": str(MAX_VIDEO_PIXELS)}
    with path.open("rb") as file, av.open(file, "r", options=options, metadata_errors="ignore") as container:
        yield (
            container,
            next(s for s in container.streams.video if not s.disposition & Disposition.attached_pic),
        )
