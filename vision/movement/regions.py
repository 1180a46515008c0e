"""The parts of the picture that are measured."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from vision.errors import CamitError
from vision.io.limits import MAX_TIME_S, MAX_VIDEO_SIDE_PX

KINDS = ("head", "upper_body", "other")
MAX_REGIONS = 100
MAX_NAME_LENGTH = 60
MIN_SIDE_PX = 4
WHOLE_PICTURE = "all"
"""The name of the one region that is measured when none is given."""
UNSEEN = ("out_of_picture", "other_shot", "hidden")
"""The labels of spans on a region's own track."""
SAME_MOMENT_S = 0.002
"""A browser rounds a frame's time, and that must still name the frame."""


class Box(NamedTuple):
    """From its top left corner, in pixels of the picture as a player shows it, y down."""

    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, x: float, y: float, w: float, h: float) -> "Box":
        return cls(x - w / 2, y - h / 2, w, h)

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    @property
    def area(self) -> float:
        return self.w * self.h

    @property
    def corners(self) -> list[list[int]]:
        """Clockwise from the top left, as a `Mark` has them."""
        left, top, right, bottom = map(round, (self.x, self.y, self.x + self.w, self.y + self.h))
        return [[left, top], [right, top], [right, bottom], [left, bottom]]

    def within(self, size: tuple[int, int]) -> "Box":
        """The part that lies in a picture of this width and height. It may have no area."""
        x, y = max(self.x, 0), max(self.y, 0)
        return Box(x, y, max(min(self.x + self.w, size[0]) - x, 0), max(min(self.y + self.h, size[1]) - y, 0))


@dataclass(frozen=True)
class Region:
    """A named box. A bad one raises CamitError, in words for the user.

    Its series are named after it: `NAME_qom` and so on.
    """

    name: str
    boxes: Mapping[float, Box]
    """By the time, in seconds, of the frame on which each was drawn; any four numbers will do for a box.

    Each holds from the frame that is showing at its time until the next box, and the first also holds before
    its time. After a cut, the latest that was drawn on the new shot holds, and none if there is no such box.
    Tracking starts afresh from each, so a later box is how a track is corrected.
    """
    kind: str = "other"
    """One of `KINDS`. It changes no measurement: comparisons are grouped by it."""

    def __post_init__(self) -> None:
        if not (0 < len(self.name.strip()) <= MAX_NAME_LENGTH and self.name.isprintable()):
            raise CamitError(f"a region's name must be one line of 1 to {MAX_NAME_LENGTH} characters")
        if self.kind not in KINDS:
            raise CamitError(f"region {self.name!r}: its kind must be one of {', '.join(KINDS)}")
        boxes = {float(time_s): Box(*map(float, box)) for time_s, box in sorted(self.boxes.items())}
        if not boxes or not all(0 <= time_s <= MAX_TIME_S for time_s in boxes):
            raise CamitError(f"region {self.name!r} needs a box, at a time within the video")
        for box in boxes.values():
            if not all(math.isfinite(side) and abs(side) <= 2 * MAX_VIDEO_SIDE_PX for side in box):
                raise CamitError(f"region {self.name!r} is not in pixels of a picture")
            if min(box.w, box.h) < MIN_SIDE_PX:
                raise CamitError(f"region {self.name!r} must be at least {MIN_SIDE_PX} pixels wide and high")
        object.__setattr__(self, "boxes", boxes)

    def as_json(self) -> dict[str, Any]:
        """`{"name": …, "kind": …, "boxes": [{"time_s": …, "x": …, "y": …, "w": …, "h": …}, …]}`."""
        boxes = [{"time_s": time_s, **box._asdict()} for time_s, box in self.boxes.items()]
        return {"name": self.name, "kind": self.kind, "boxes": boxes}

    @classmethod
    def from_json(cls, data: Any) -> "Region":
        """The inverse of `as_json`, for data from anywhere."""
        try:
            boxes = {float(box["time_s"]): Box(*(box[side] for side in Box._fields)) for box in data["boxes"]}
            return cls(data["name"], boxes, data.get("kind", "other"))
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise CamitError("a region needs a name, and boxes with time_s, x, y, w and h") from error


def check_regions(regions: Sequence[Region]) -> None:
    """Raise CamitError unless these can be measured together."""
    if len(regions) > MAX_REGIONS:
        raise CamitError(f"at most {MAX_REGIONS} regions can be measured at once")
    names = [region.name.casefold() for region in regions]
    for region in regions:
        if names.count(region.name.casefold()) > 1:
            raise CamitError(f"two regions are named {region.name!r}")
