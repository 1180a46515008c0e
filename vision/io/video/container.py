"""The one way in which FFmpeg is given a file to read, and the one in which it writes an MP4."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import av
from av.container import InputContainer, OutputContainer
from av.stream import Disposition

from vision.errors import InputError
from vision.io.atomic import replacing
from vision.io.limits import MAX_VIDEO_PIXELS, MAX_VIDEO_SIDE_PX

AVI, MP4, WEBM = "avi", "mov,mp4,m4a,3gp,3g2,mj2", "matroska,webm"
"""As FFmpeg names them."""

# FFmpeg would draw a text file as a film of its letters.
_NOT_VIDEO = {"tty", "bin", "adf", "idf", "xbin"}


@contextmanager
def open_media(path: Path, **options: str) -> Iterator[InputContainer]:
    # FFmpeg is handed the open file and allowed no protocol, so a playlist can open nothing else.
    options |= {"protocol_whitelist": "none", "max_pixels": str(MAX_VIDEO_PIXELS)}
    with path.open("rb") as file, av.open(file, "r", options=options, metadata_errors="ignore") as container:
        yield container


@contextmanager
def open_video(path: Path, **options: str) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """A file and its picture. Any failure of FFmpeg or the disk inside the block is an InputError."""
    try:
        with open_media(path, **options) as container:
            streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
            if not streams or container.format.name in _NOT_VIDEO:
                raise InputError("it has no picture")
            if streams[0].codec_context is None:
                raise InputError("its picture is in a form that FFmpeg cannot decode")
            check_size(streams[0].width, streams[0].height)
            streams[0].codec_context.options = {"max_pixels": str(MAX_VIDEO_PIXELS)}
            # With more threads, FFmpeg drops frames next to damage and patches it differently on each run.
            streams[0].codec_context.thread_count = 1
            yield container, streams[0]
    except (av.FFmpegError, OSError) as error:
        raise InputError(f"it cannot be read as a video ({reason(error)})") from error


def packets_of(container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
    """As far as they can be read. Reading the pictures through tells of any damage."""
    try:
        yield from (packet for packet in container.demux(stream) if packet.size)
    except av.FFmpegError:
        return


def first_frame(container: InputContainer, stream: av.VideoStream) -> av.VideoFrame:
    """The first that can be decoded, which comes late in a broadcast that was cut anywhere."""
    for packet in chain(packets_of(container, stream), [None]):
        try:
            if frames := stream.decode(packet):
                return frames[0]
        except av.FFmpegError:
            continue
    raise InputError("none of its pictures can be decoded")


@contextmanager
def writing_mp4(path: Path) -> Iterator[OutputContainer]:
    """With its index first, so that a browser can start at once. It appears whole or not at all."""
    with (
        replacing(path) as unfinished,
        av.open(str(unfinished), "w", format="mp4", options={"movflags": "+faststart"}) as container,
    ):
        yield container


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_VIDEO_SIDE_PX or width * height > MAX_VIDEO_PIXELS:
        raise InputError(
            f"a picture of {width}x{height} is over the limits "
            f"({MAX_VIDEO_SIDE_PX} pixels a side, {MAX_VIDEO_PIXELS:,} in all)"
        )


def reason(error: av.FFmpegError | OSError) -> str:
    return str(error.strerror).lower()
