"""What every input becomes: timed frames."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, float, float]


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
    """Set on those trimmed frames that were looked at."""


Frame = DepthFrame | ColourFrame


def colour_of(frame: Frame) -> Callable[[], NDArray[np.uint8]] | None:
    """What gives the frame's colour picture, if it has one."""
    if isinstance(frame, ColourFrame):
        return frame.picture
    return None if frame.colour is None else frame.colour.view
