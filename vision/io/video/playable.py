"""Getting any video into a browser, so that the browser's clock names the frames as `VideoReader` does.

Most originals will do as they are. Of the others, those whose pictures a browser can decode are repacked
without loss, and only the rest are encoded again.
"""

import math
from array import array
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from vision.io.source import TruncatedError
from vision.io.video.container import MP4, WEBM, first_frame, open_video, packets_of, writing_mp4
from vision.io.video.decoded import VideoPicture, display_matrix
from vision.io.video.reader import VideoReader
from vision.io.video.sound import SoundTrack, read_sound, unless_empty
from vision.io.video.writer import write_pictures

COPY_SIDE_PX = 1280

_SAME_S = 5e-4
_WEBM_ROUNDING_S = 1.5e-3
_OTHER_TIMES = "a browser would show its frames at other times"
_CANNOT_SEEK = "a browser cannot jump about in it"
# What Chrome, Firefox and Safari all play, by container.
_PICTURES = {MP4: {"h264"}, WEBM: {"vp8", "vp9"}}
_SOUNDS = {MP4: {"aac", "mp3float"}, WEBM: {"opus", "vorbis"}}
_COLOURS = {"yuv420p", "yuvj420p"}

Progress = Callable[[float], None]

# As Chromium opens a video: it heeds only the first of an MP4's edits.
_open = partial(open_video, advanced_editlist="0")


@dataclass
class Playable:
    size: tuple[int, int] = (0, 0)
    """As a player shows the original. A copy may be smaller, and is to be stretched to this."""
    times_s: array = field(default_factory=lambda: array("d"))
    """Of every frame, as `VideoReader` gives them."""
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
    pictures = ((each.time_s, each.rgb(COPY_SIDE_PX)) for each in _pictures(original, found, progress))
    write_pictures(pictures, copy, read_sound(original))
    return found


def _pictures(path: Path, found: Playable, progress: Progress) -> Iterator[VideoPicture]:
    video = VideoReader(path)
    try:
        for picture in video:
            progress(video.progress)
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
        if unplayable := _unplayable(container, stream, first_frame(container, stream)):
            return _Packing(np.empty(0), unplayable)
    with _open(path) as (container, stream):
        stamps, key_delays, key_stamp = array("q"), array("q"), -math.inf
        for packet in packets_of(container, stream):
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
    if form == WEBM and len(stamps_s) > 1 and np.ptp(np.diff(stamps_s)) > _WEBM_ROUNDING_S:
        return _OTHER_TIMES
    # In an MP4 it seeks by the times of decoding, and allows for the first key frame's delay alone.
    indexed = stream.frames == len(stamps_s) and all(delay <= key_delays[0] for delay in key_delays)
    return "" if container.duration and (indexed or form == WEBM) else _CANNOT_SEEK


def _unplayable(container: InputContainer, stream: av.VideoStream, frame: av.VideoFrame) -> str:
    name = stream.codec_context.name
    if not any(name in codecs for codecs in _PICTURES.values()):
        return f"not every browser plays {stream.codec_context.codec.long_name}"
    if frame.format.name not in _COLOURS:
        return "not every browser plays its colours"
    if frame.interlaced_frame:
        return "it is interlaced"
    if matrix := display_matrix(frame):
        a, b, c, d = matrix
        if a * d < b * c or a * b or container.format.name != MP4:
            return "not every browser would show it the right way round"
    return ""


def _repack(original: Path, copy: Path, progress: Progress) -> None:
    """The same H.264 packets in an MP4 that starts at time 0."""
    stamps = np.fromiter((packet.pts for packet in _packets_in(original)), np.int64)
    shown = np.sort(stamps)
    # Some containers hold no times of decoding. One delay for all the frames also makes seeking exact.
    decoded = shown - shown[0] - (shown - stamps).max()
    sound = unless_empty(read_sound(original))
    with writing_mp4(copy) as packed, closing(_packets_in(original)) as packets:
        first = next(packets)
        pictures = packed.add_stream_from_template(first.stream)
        track = SoundTrack(packed, sound) if sound else None
        for index, packet in enumerate(chain([first], packets)):
            progress(1)
            end_s = float((shown[index] - shown[0] + (packet.duration or 0)) * packet.time_base)
            packet.pts, packet.dts = int(stamps[index] - shown[0]), int(decoded[index])
            packet.stream = pictures
            packed.mux(packet)
            if track:
                track.write_until(end_s)
        if track:
            track.close()


def _packets_in(path: Path) -> Generator[av.Packet, None, None]:
    """A generator, so that a failure to write the packets is not taken for one to read them."""
    with _open(path) as (container, stream):
        yield from packets_of(container, stream)
