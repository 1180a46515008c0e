"""Sound: read from whatever holds it, and written as AAC on a take's clock."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from numpy.typing import NDArray

from vision.errors import InputError
from vision.io.video.container import first_frame, open_media, open_video, writing_mp4

RATE_HZ = 48_000

Samples = NDArray[np.float32]
Sound = Iterable[tuple[float, Samples]]
"""Short runs of mono samples at `RATE_HZ`, each with its time in seconds, in order."""

_BITS_PER_S = 96_000
_SLACK_S = 0.03
"""A run this close to the end of the last follows on, as stamps are rounded and a splice would click."""


def read_sound(path: Path, start_s: float = 0) -> Iterator[tuple[float, Samples]]:
    """A file's sound, with its first picture, or else its first sample, at `start_s`.

    Sound is never worth losing a take for: a file with none gives none, and a damaged one what there is.
    """
    try:
        with open_media(path) as media:
            if not media.streams.audio or media.streams.audio[0].codec_context is None:
                return
            zero_s = _first_picture_s(path) if media.streams.video else None
            resampler, time_s = av.AudioResampler("fltp", "mono", RATE_HZ), start_s
            for frame in media.decode(audio=0):
                if frame.time is not None:
                    zero_s = frame.time if zero_s is None else zero_s
                    time_s = start_s + frame.time - zero_s
                for part in resampler.resample(frame):
                    yield time_s, np.nan_to_num(part.to_ndarray()[0]).clip(-1, 1)
                    time_s += part.samples / RATE_HZ
    # The resampler raises ValueError where the form of the samples changes.
    except (av.FFmpegError, ValueError):
        return


def _first_picture_s(path: Path) -> float | None:
    """Time 0 of a `VideoReader`, on the file's own clock."""
    with suppress(InputError), open_video(path) as (container, stream):
        stated_s = None if stream.start_time is None else float(stream.start_time * (stream.time_base or 0))
        return first_frame(container, stream).time or stated_s
    return None


def write_sound(sound: Sound, path: Path, longest_s: float) -> None:
    """Write an M4A file that starts at time 0, or nothing if there is no sound."""
    if (runs := unless_empty(sound)) is None:
        return
    with writing_mp4(path) as container:
        track = SoundTrack(container, runs)
        track.write_until(longest_s, pad=False)
        track.close()


def unless_empty(sound: Sound) -> Sound | None:
    runs = iter(sound)
    return chain([first], runs) if (first := next(runs, None)) else None


class SoundTrack:
    """An AAC stream that starts at time 0. Gaps become silence; where sounds overlap, the first counts."""

    def __init__(self, container: OutputContainer, sound: Sound) -> None:
        self._container = container
        self._stream = container.add_stream("aac", rate=RATE_HZ, layout="mono", options={"aac_coder": "fast"})
        self._stream.bit_rate = _BITS_PER_S
        self._runs = iter(sound)
        self._next = next(self._runs, None)
        self._written = 0

    def write_until(self, time_s: float, pad: bool = True) -> None:
        """Call this as the pictures go by: a player can seek only where sound and picture lie together."""
        end = round(time_s * RATE_HZ)
        while self._written < end and (self._next or pad):
            start_s, samples = self._next or (math.inf, np.empty(0, np.float32))
            early_s = start_s - self._written / RATE_HZ
            slack_s = _SLACK_S if self._written else 1 / RATE_HZ
            if early_s > slack_s:
                self._write(np.zeros(min(round(min(early_s, 1) * RATE_HZ), end - self._written), np.float32))
            else:
                self._write(samples[round(-early_s * RATE_HZ) :] if early_s < -slack_s else samples)
                self._next = next(self._runs, None)

    def close(self) -> None:
        self._container.mux(self._stream.encode())

    def _write(self, samples: Samples) -> None:
        if len(samples):
            frame = av.AudioFrame.from_ndarray(samples[np.newaxis], format="fltp", layout="mono")
            frame.sample_rate, frame.pts, frame.time_base = RATE_HZ, self._written, Fraction(1, RATE_HZ)
            self._container.mux(self._stream.encode(frame))
            self._written += len(samples)
