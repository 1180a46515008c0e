"""What a researcher can choose. This imports nothing heavy, as forms and `--help` need it."""

from dataclasses import dataclass

from vision.errors import CamitError

MEASURES = ("speed", "x", "y")
PREFERRED_METHODS = ("flow", "track", "difference")
MAX_REGIONS = 24
WINDOW_S = 10
WINDOW_RANGE_S = (2, 120)
LAG_RANGE_S = (0.2, 5)


@dataclass(frozen=True)
class CoordinationOptions:
    regions: tuple[str, ...] = ()
    """Empty is all of them."""
    method: str = ""
    """Empty is the first of `PREFERRED_METHODS` that all the regions have."""
    measure: str = "speed"
    """`speed` is in any direction; `x` and `y` are velocities, and two of them may be opposite."""
    window_s: float | None = None
    """None is `WINDOW_S`, or half of a shorter recording."""
    max_lag_s: float = 1
    start_s: float = 0
    end_s: float | None = None

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise CamitError(f"the measure must be one of {', '.join(MEASURES)}")
        window_s = WINDOW_S if self.window_s is None else self.window_s
        if not WINDOW_RANGE_S[0] <= window_s <= WINDOW_RANGE_S[1]:
            raise CamitError("the window must be from {} to {} s".format(*WINDOW_RANGE_S))
        if not LAG_RANGE_S[0] <= self.max_lag_s <= min(LAG_RANGE_S[1], window_s / 2):
            raise CamitError(
                "the longest lag must be from {} to {} s, and half the window at most".format(*LAG_RANGE_S)
            )
        if not (self.start_s >= 0 and (self.end_s is None or self.start_s < self.end_s)):
            raise CamitError("the time range must start at 0 or later, and end after it starts")
