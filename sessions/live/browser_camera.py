"""What becomes of the pictures from a page's own camera. All of it blocks, as in `streams`."""

import math
from dataclasses import replace

from sessions.kinds import DEFAULT_KIND
from sessions.live.streams import Preview, Stream, TakeStream, View
from sessions.models import Take
from sessions.scoring.analysis import warm_up
from students.models import Student
from vision.capture.packer import Packer
from vision.capture.ready import loaded
from vision.catalog import ANALYSES
from vision.errors import InputError
from vision.frame import ColourFrame
from vision.io import images
from vision.io.packets.codec import colour_jpeg, decode

SIDES_PX = range(64, 1281)


class BrowserCamera:
    """Does an agent's work for a page: trims its packets, and gives them to a stream.

    One trimmer serves the set-up check and the take, on the page's own clock. So Start loads no models,
    and the hands that were found before it are not lost.
    """

    def __init__(self, student: Student, kind: str = DEFAULT_KIND) -> None:
        warm_up()
        self._trim = loaded(ANALYSES[kind].trimmer())
        self._stream: Stream = Preview(kind, student)
        self._packer = Packer(self._trim)
        self._size: tuple[int, int] | None = None
        self._time_s = -math.inf

    @property
    def take_s(self) -> float:
        return self._packer.time_s

    def receive(self, packet: bytes) -> View | None:
        """InputError if the packet is malformed."""
        frame = self._trim(self._checked(packet))
        if isinstance(self._stream, Preview) and isinstance(frame, ColourFrame):
            # Nobody will look at it: the page has its own.
            frame = replace(frame, picture=None)
        return self._stream.receive(self._packer.pack(frame), shown=True)

    def _checked(self, packet: bytes) -> ColourFrame:
        frame, jpeg = decode(packet, colour=False), colour_jpeg(packet)
        if not isinstance(frame, ColourFrame) or frame.trimmed or frame.landmarks or frame.pose or not jpeg:
            raise InputError("a page may send nothing but pictures")
        if not all(side in SIDES_PX for side in frame.size):
            raise InputError(f"a picture must be {SIDES_PX[0]} to {SIDES_PX[-1]} pixels a side")
        self._size = self._size or frame.size
        with images.opened(jpeg, ("JPEG",)) as picture:
            if not picture.size == frame.size == self._size:
                raise InputError("the pictures are not all of the size that was given")
        if frame.time_s < self._time_s:
            raise InputError("time runs backwards")
        self._time_s = frame.time_s
        return frame

    def record(self, take: Take) -> None:
        """The next picture is the take's time 0."""
        self._stream, self._packer = TakeStream(take), Packer(self._trim)

    def finish(self, warnings: list[str]) -> None:
        if isinstance(self._stream, TakeStream):
            self._stream.finish(warnings)
