"""What every input becomes: timed frames."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.errors import InputError

Vector = tuple[float, float, float]

SIDES = ("left", "right")
"""The player's own, in the order in which every array has them."""


@dataclass(frozen=True)
class Camera:
    """A pinhole depth camera. Its axes: x to the right of the picture, y down it, z away from the lens."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    depth_unit_m: float


@dataclass(frozen=True)
class Surface:
    """The playing surface, in the camera's axes. A point p, in mm, is `up . p + camera_height_mm` above."""

    up: Vector
    forward: Vector
    """Along the surface, the way the player faces."""
    camera_height_mm: float


@dataclass(frozen=True)
class Detail:
    """Which square blocks of a trimmed depth picture are as the camera gave them.

    Every other block is filled with one value, a multiple of `step` depth units. Blocks start at the top
    left corner, and those on the right and bottom edges may be cut short.
    """

    block_px: int
    step: int
    exact: NDArray[np.bool_]
    """Shape (ceil(height / block_px), ceil(width / block_px))."""


@dataclass(frozen=True)
class Pose:
    """A conductor's palms and shoulders. Their left comes first, and NaN is not seen.

    Lengths are metres, as the picture has them: x to its right, y up, z away from the lens. Ordinary video
    has no z, and takes its scale from the width of the shoulders.
    """

    palms_m: NDArray[np.float32]
    """Shape (2, 3)."""
    shoulders_m: NDArray[np.float32]
    """Shape (2, 3)."""
    palms_px: NDArray[np.float32]
    """Shape (2, 2), in the frame's pixels."""

    @classmethod
    def unseen(cls) -> "Pose":
        return cls(*(np.full((2, axes), np.nan, np.float32) for axes in (3, 3, 2)))


@dataclass(frozen=True)
class DepthFrame:
    """One moment of a depth camera's recording."""

    time_s: float
    """Capture time, from the recording's first frame."""
    camera: Camera
    depth: NDArray[np.uint16]
    """Shape (height, width), C-contiguous, in the camera's depth units; 0 is no reading."""
    colour: NDArray[np.uint8] | None = None
    """RGB showing the same view as `depth`, perhaps at another size."""
    detail: Detail | None = None
    """Set on trimmed frames, and only on them."""
    surface: Surface | None = None
    """What the trimmer found, if anything."""
    pose: Pose | None = None
    """Set on frames that were trimmed for conducting."""

    @property
    def size(self) -> tuple[int, int]:
        return self.camera.width, self.camera.height

    @property
    def trimmed(self) -> bool:
        return self.detail is not None


@dataclass(frozen=True)
class Landmarks:
    """What one look at a colour picture found. The left hand comes first, and NaN is not seen."""

    joints_px: NDArray[np.float32]
    """Shape (2, 21, 3), in MediaPipe's order: x, y, and depth behind the wrist."""
    elbows_px: NDArray[np.float32]
    """Shape (2, 2)."""
    brightness: float
    """Of the picture's lighter parts, 0-1; NaN for a table."""


@dataclass(frozen=True)
class ColourFrame:
    """One moment of an ordinary video, or one row of a table made from one."""

    time_s: float
    size: tuple[int, int]
    """Width and height; (0, 0) for a table."""
    picture: Callable[[], NDArray[np.uint8]] | None = None
    """Gives RGB, perhaps at a smaller size. It is called only for the frames that somebody looks at."""
    trimmed: bool = False
    landmarks: Landmarks | None = None
    """Set on those frames that were looked at when trimmed for posture."""
    pose: Pose | None = None
    """Set on those frames that were looked at when trimmed for conducting."""
    grey: Callable[[], NDArray[np.uint8]] | None = None
    """Gives the whole picture's brightness, upright, far quicker than `picture`. Pixels may not be square."""
    stored_as: tuple[str, ...] = ()
    """What was put right: any of `interlaced`, `rotated` and `non_square_pixels`."""

    @classmethod
    def of(cls, time_s: float, rgb: NDArray[np.uint8]) -> "ColourFrame":
        """From a picture of shape (height, width, 3)."""
        if rgb.dtype != np.uint8 or rgb.shape[2:] != (3,) or not rgb.size:
            raise InputError("a picture must be RGB: uint8 of shape (height, width, 3)")
        return cls(time_s, (rgb.shape[1], rgb.shape[0]), np.ascontiguousarray(rgb).view)


@dataclass(frozen=True)
class TableFrame:
    """One or more rows of a table of numbers. However the rows are grouped, an analyser reports the same."""

    names: tuple[str, ...]
    """Of the columns besides time, in lower case with underscores."""
    times_s: NDArray[np.float64]
    """Shape (rows,), never falling."""
    values: NDArray[np.float64]
    """Shape (rows, names); NaN is unknown."""

    size = (0, 0)
    trimmed = True

    @property
    def time_s(self) -> float:
        return float(self.times_s[-1])


CameraFrame = DepthFrame | ColourFrame
Frame = CameraFrame | TableFrame


def colour_of(frame: Frame) -> Callable[[], NDArray[np.uint8]] | None:
    """What gives the frame's colour picture, if it has one."""
    if isinstance(frame, DepthFrame):
        return None if frame.colour is None else frame.colour.view
    return frame.picture if isinstance(frame, ColourFrame) else None
