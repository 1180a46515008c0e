"""What every reader of recordings offers."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from contextlib import closing

from vision.errors import InputError
from vision.frame import Frame
from vision.io.limits import check_time


class TruncatedError(InputError):
    """A recording that cannot be read to its end. The frames already given are good."""


class Source(ABC):
    """A recording, read a frame at a time. Each iteration starts again, and holds files only meanwhile.

    Messages give the cause and leave naming the file to the caller, who knows what the user calls it.
    """

    def __init__(self) -> None:
        self.progress = 0.0
        """The share read so far, 0-1."""
        self.warnings: list[str] = []
        """Complete once the last frame has been read."""

    @abstractmethod
    def _frames(self) -> Generator[Frame, None, None]:
        """Yield the frames and keep `progress` up to date."""

    def _warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def __iter__(self) -> Iterator[Frame]:
        count, last_s = 0, 0.0
        self.progress = 0.0
        try:
            with closing(self._frames()) as frames:
                for frame in frames:
                    if check_time(frame.time_s) < last_s:
                        raise InputError("time runs backwards")
                    count, last_s = count + 1, frame.time_s
                    yield frame
        except InputError as error:
            if not count or isinstance(error, TruncatedError):
                raise
            raise TruncatedError(f"readable only up to frame {count}, at {last_s:.2f} s: {error}") from error
        if not count:
            raise InputError("the recording holds no frames")
        self.progress = 1.0
