"""What every input becomes: timed frames."""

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
class Frame:
    """One moment of a recording."""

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
