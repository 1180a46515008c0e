"""A camera's frames as packets, in an agent and for a page's own camera alike."""

from dataclasses import replace

from vision.analyser import Trimmer
from vision.errors import CamitError
from vision.frame import Frame, TableFrame
from vision.io.packets.codec import Encoder


class Packer:
    """One unbroken stream of packets, timed from its first frame."""

    def __init__(self, trim: Trimmer) -> None:
        self._trim, self._encoder = trim, Encoder()
        self._zero_s: float | None = None
        self.time_s = 0.0

    def pack(self, frame: Frame) -> bytes:
        if isinstance(frame, TableFrame):
            raise CamitError("a table cannot be played as a camera")
        if self._zero_s is None:
            self._zero_s = frame.time_s
        self.time_s = frame.time_s - self._zero_s
        return self._encoder.encode(self._trim(replace(frame, time_s=self.time_s)))
