"""Replays: H.264, and AAC if there is sound, in an MP4 that a browser can seek in."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray

from vision.errors import InputError
from vision.frame import Frame, colour_of
from vision.io.atomic import replacing
from vision.io.picture import picture
from vision.io.sound import Sound, SoundTrack, unless_empty

_TICKS_PER_S = 90_000
_KEYFRAME_EVERY_S = 1.0
_HOLD_COLOUR_S = 3.0
_USUAL_FPS = 30
_LONGEST_SIDE_PX = 854


def write_video(frames: Iterable[Frame], path: Path, sound: Sound = ()) -> None:
    """Write each frame's picture at its own time, at the camera's size made even."""
    write_pictures(_timed_pictures(frames), path, sound)


def write_pictures(pictures: Iterator[tuple[float, NDArray]], path: Path, sound: Sound = ()) -> None:
    """Write RGB pictures, all of one even size, each at its time in seconds. The sound ends when they do.

    `path` appears only once it is whole: if `pictures` raises, nothing is written.
    """
    first = next(pictures, None)
    if first is None:
        raise InputError("there are no frames to make a video of")
    with replacing(path) as unfinished:
        _encode(chain([first], pictures), first[1].shape, unless_empty(sound), unfinished)


def _timed_pictures(frames: Iterable[Frame]) -> Iterator[tuple[float, NDArray]]:
    size, colour, colour_s = None, None, 0.0
    for frame in frames:
        # H.264 as browsers play it needs even sides. Stretching keeps an overlay in place; padding would not.
        size = size or _even(frame.size)
        if latest := colour_of(frame):
            colour, colour_s = latest(), frame.time_s
        # Packets skip colour now and then, but if it has really stopped, depth is better than a still.
        rgb = colour if colour is not None and frame.time_s - colour_s < _HOLD_COLOUR_S else picture(frame)
        yield frame.time_s, np.ascontiguousarray(rgb) if rgb.shape[1::-1] == size else cv2.resize(rgb, size)


def _even(size: tuple[int, int]) -> tuple[int, int]:
    """Pictures are stored small, so a replay of a large video would gain nothing by being large."""
    scale = min(_LONGEST_SIDE_PX / max(size), 1)
    return 2 * math.ceil(size[0] * scale / 2), 2 * math.ceil(size[1] * scale / 2)


def _encode(
    pictures: Iterable[tuple[float, NDArray]], shape: tuple[int, ...], sound: Sound | None, path: Path
) -> None:
    tick = Fraction(1, _TICKS_PER_S)
    with av.open(str(path), "w", format="mp4", options={"movflags": "+faststart"}) as container:
        # Without B-frames, stored order is shown order, and no player has an edit list to get wrong.
        options = {"preset": "superfast", "crf": "25", "bf": "0"}
        stream = container.add_stream("libx264", rate=_USUAL_FPS, options=options)
        stream.width, stream.height, stream.pix_fmt = shape[1], shape[0], "yuv420p"
        stream.time_base = stream.codec_context.time_base = tick
        # OpenCV converts by BT.601; unlabelled, a browser would guess from the size.
        stream.codec_context.colorspace, stream.codec_context.color_range = Colorspace.ITU601, ColorRange.MPEG
        # One thread, because live takes may share the machine.
        stream.codec_context.thread_count = 1
        track = SoundTrack(container, sound) if sound else None
        pts, keyframe_s = -1, -_KEYFRAME_EVERY_S
        for time_s, rgb in pictures:
            image = av.VideoFrame.from_ndarray(
                np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420), np.uint8), format="yuv420p"
            )
            pts = max(round(time_s * _TICKS_PER_S), pts + 1)
            image.pts, image.time_base = pts, tick
            if time_s - keyframe_s >= _KEYFRAME_EVERY_S:
                image.pict_type, keyframe_s = PictureType.I, time_s
            container.mux(stream.encode(image))
            if track:
                track.write_until(time_s + 1 / _USUAL_FPS)
        container.mux(stream.encode())
        if track:
            track.close()
