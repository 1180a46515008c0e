"""What is measured, and how."""

from dataclasses import dataclass

from vision.errors import CamitError
from vision.io.limits import MAX_TIME_S

METHODS = ("difference", "flow", "track")


@dataclass(frozen=True)
class Options:
    methods: tuple[str, ...] = METHODS
    start_s: float = 0
    end_s: float | None = None
    alpha: float = 0.4
    """The share of each frame that goes into the background, as in the paper."""
    threshold: float = 12
    """A pixel has changed when it is further than this from the background, in grey levels of 255."""

    def __post_init__(self) -> None:
        if unknown := set(self.methods) - set(METHODS):
            raise CamitError(f"there is no method {min(unknown)!r}: choose from {', '.join(METHODS)}")
        if not 0 <= self.start_s <= MAX_TIME_S or not (self.end_s is None or self.end_s > self.start_s):
            raise CamitError("the time range must start at 0 or later, and end after it starts")
        if not 0.01 <= self.alpha <= 1:
            raise CamitError("alpha must be from 0.01 to 1")
        if not 0 <= self.threshold < 255:
            raise CamitError("the threshold must be a number of grey levels, from 0 to 254")
        object.__setattr__(self, "methods", tuple(method for method in METHODS if method in self.methods))
