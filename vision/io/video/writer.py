"""Writing video: H.264, and AAC if there is sound, in an MP4 that a browser can seek in."""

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
from vision.io.video.container import writing_mp4
from vision.io.video.sound import Sound, SoundTrack, unless_empty

_TICKS_PER_S = 90_000
_KEYFRAME_EVERY_S = 1.0
_USUAL_FPS = 30


def write_pictures(pictures: Iterator[tuple[float, NDArray]], path: Path, sound: Sound = ()) -> None:
    """Write RGB pictures, all of one size, each at its time in seconds. The sound ends when they do.

    `path` appears only once it is whole: if `pictures` raises, nothing is written.
    """
    first = next(pictures, None)
    if first is None:
        raise InputError("there are no frames to make a video of")
    _encode(chain([first], pictures), with_even_sides(first[1]).shape, unless_empty(sound), path)


def with_even_sides(rgb: NDArray) -> NDArray:
    """As H.264 needs them. Stretching keeps an overlay in place; padding would not."""
    height, width = (side + side % 2 for side in rgb.shape[:2])
    return rgb if rgb.shape[:2] == (height, width) else cv2.resize(rgb, (width, height))


def _encode(
    pictures: Iterable[tuple[float, NDArray]], shape: tuple[int, ...], sound: Sound | None, path: Path
) -> None:
    tick = Fraction(1, _TICKS_PER_S)
    with writing_mp4(path) as container:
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
                np.asarray(cv2.cvtColor(with_even_sides(rgb), cv2.COLOR_RGB2YUV_I420), np.uint8),
                format="yuv420p",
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
