"""A `.camit` recording: packets one after another, with no index that a crash could leave unwritten."""

import mmap
import os
from collections.abc import Generator
from pathlib import Path
from typing import Self

from vision.errors import InputError
from vision.frame import Frame
from vision.io.packets.codec import HEADER, MAGIC, check_packet, decode, packet_length
from vision.io.source import Source

SUFFIX = ".camit"


def read_packets(path: Path) -> Generator[bytes, None, None]:
    """Every whole packet in order, and then an InputError if something else follows them."""
    with path.open("rb") as file:
        while header := file.read(HEADER.size):
            yield check_packet(header + file.read(packet_length(header) - HEADER.size))


class RecordingWriter:
    """Appends packets to a recording. An existing one is continued, less any unfinished tail."""

    def __init__(self, path: Path) -> None:
        self.count = 0
        """Packets in the file, earlier ones included."""
        self.size = 0
        """Their bytes."""
        path.touch()
        try:
            for packet in read_packets(path):
                self.count += 1
                self.size += len(packet)
        except InputError as error:
            if not _is_unfinished_tail(path, self.size):
                raise InputError(f"the recording cannot be continued: {error}") from error
            os.truncate(path, self.size)
        # Unbuffered, so that a packet outlives the process as soon as `append` returns.
        self._file = path.open("ab", buffering=0)

    def append(self, packet: bytes) -> None:
        """Add a whole packet or, on an InputError or OSError, nothing."""
        rest = memoryview(check_packet(packet))
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError:
            self._file.truncate(self.size)
            raise
        self.count += 1
        self.size += len(packet)

    def close(self) -> None:
        if not self._file.closed:
            with self._file:
                os.fsync(self._file.fileno())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _is_unfinished_tail(path: Path, start: int) -> bool:
    """Whether cutting at `start` is safe: not so for a foreign file, or with packets past the damage."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        is_ours = start > 0 or MAGIC.startswith(data[: len(MAGIC)])
        return is_ours and data.find(MAGIC, start + 1) < 0


class RecordingSource(Source):
    def __init__(self, path: Path, colour: bool) -> None:
        super().__init__()
        self._path, self._colour = path, colour

    def _frames(self) -> Generator[Frame, None, None]:
        size, done = self._path.stat().st_size, 0
        for packet in read_packets(self._path):
            done += len(packet)
            self.progress = done / max(size, done)
            yield decode(packet, colour=self._colour)
