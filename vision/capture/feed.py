"""Where an agent's frames come from: a camera, or a recording played as one."""

import time
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, field

from vision.frame import Frame


@dataclass(frozen=True)
class Feed:
    frames: Callable[[], Generator[Frame, None, None]]
    """Opens the camera, and gives frames as they happen until it is closed."""
    rewinds: bool = False
    """Whether a take starts it again from the beginning, and ends when it does."""
    simulated: bool = False
    by_kind: Mapping[str, "Feed"] = field(default_factory=dict)
    """What a simulation shows instead, for other kinds of analysis."""


def played(recording: Callable[[], Iterable[Frame]], *, simulated: bool = False) -> Feed:
    """A feed that gives each frame at its own time. On a slow machine frames come late, but all come."""

    def frames() -> Generator[Frame, None, None]:
        zero_s = None
        for frame in recording():
            if zero_s is None:
                zero_s = time.monotonic() - frame.time_s
            time.sleep(max(0, zero_s + frame.time_s - time.monotonic()))
            yield frame

    return Feed(frames, rewinds=True, simulated=simulated)
