"""A depth picture as a grid of points."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from vision.frame import Camera, DepthFrame

Floats = NDArray[np.float32]

FAR_M = 9.0
"""Stands for no reading, which is most often something out of range."""

COARSE, FINE = 125, 250
"""Cells a radian: for a body, and for a hand."""
_NEAREST_M, _FARTHEST_M = 0.25, 5.0


@dataclass(frozen=True)
class Cloud:
    camera: Camera
    stride_px: int
    depth_m: Floats
    """Shape (rows, columns): one reading from the middle of each square of `stride_px`."""

    @classmethod
    def of(cls, frame: DepthFrame, cells_a_radian: int = COARSE) -> "Cloud":
        camera = frame.camera
        stride = min(max(round(camera.fx / cells_a_radian), 1), camera.width, camera.height)
        depth_m = frame.depth[stride // 2 :: stride, stride // 2 :: stride] * np.float32(camera.depth_unit_m)
        depth_m[(depth_m < _NEAREST_M) | (depth_m > _FARTHEST_M)] = FAR_M
        # A hole takes the nearest reading beside it, or holes along edges would cut thin arms in two.
        beside = cv2.erode(depth_m, np.ones((3, 3), np.uint8))
        closed = cv2.dilate(beside, np.ones((3, 3), np.uint8))
        return cls(camera, stride, np.where(depth_m == FAR_M, closed, depth_m))

    @cached_property
    def points_m(self) -> Floats:
        """Shape (rows, columns, 3): x to the right of the picture, y up it, z away from the lens."""
        rows, columns = np.ogrid[: self.depth_m.shape[0], : self.depth_m.shape[1]]
        return self.point(rows, columns, self.depth_m)

    def point(self, row: ArrayLike, column: ArrayLike, depth_m: Floats | float) -> Floats:
        u, v = (
            self.stride_px * np.asarray(index, np.float32) + self.stride_px // 2 for index in (column, row)
        )
        across, up = (u - self.camera.cx) / self.camera.fx, (self.camera.cy - v) / self.camera.fy
        return np.stack([across * depth_m, up * depth_m, np.asarray(depth_m, np.float32)], -1)

    def cells(self, length_m: float, depth_m: float) -> float:
        """How many cells something of this length covers at this distance."""
        return length_m * self.camera.fx / self.stride_px / depth_m

    def window(self, point_m: Floats, radius_m: float) -> tuple[slice, slice]:
        """The square of cells round a point."""
        column, row = project(self.camera, point_m) / self.stride_px
        reach = self.cells(radius_m, float(point_m[2]))
        rows, columns = (slice(max(round(at - reach), 0), max(round(at + reach), 0)) for at in (row, column))
        return rows, columns


def project(camera: Camera, points_m: Floats) -> Floats:
    """Pixels of points of shape (..., 3)."""
    rays = points_m[..., :2] / points_m[..., 2:]
    return (rays * (camera.fx, -camera.fy) + (camera.cx, camera.cy)).astype(np.float32)
