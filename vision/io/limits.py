"""What any input must keep to, whatever its form."""

import math

from vision.errors import InputError
from vision.frame import Camera

MAX_SIDE_PX = 4096
MAX_DEPTH_PIXELS = 2048 * 2048
MAX_VIDEO_SIDE_PX = 8192
MAX_VIDEO_PIXELS = 8192 * 4352
MAX_LANDMARK_PX = 1e6
MAX_TIME_S = 24 * 3600


def check_camera(camera: Camera) -> Camera:
    """The same camera, or an InputError if no real one is like it."""
    width, height = camera.width, camera.height
    if not (0 < width <= MAX_SIDE_PX and 0 < height <= MAX_SIDE_PX and width * height <= MAX_DEPTH_PIXELS):
        raise InputError(
            f"a depth picture of {width}x{height} is outside the limits "
            f"({MAX_SIDE_PX} pixels a side, {MAX_DEPTH_PIXELS:,} in all)"
        )
    if not (1 <= camera.fx <= 1e5 and 1 <= camera.fy <= 1e5):
        raise InputError(f"fx and fy must be focal lengths in pixels, not {camera.fx:g} and {camera.fy:g}")
    if not math.hypot(camera.cx, camera.cy) <= 1e5:
        raise InputError(f"cx and cy must be a point in pixels, not {camera.cx:g} and {camera.cy:g}")
    if not 1e-6 <= camera.depth_unit_m <= 0.1:
        raise InputError(
            f"depth_unit_m must be in metres (0.001 for millimetres), not {camera.depth_unit_m:g}"
        )
    return camera


def check_time(time_s: float) -> float:
    """The same time, or an InputError if it cannot be a moment of a recording."""
    if not 0 <= time_s <= MAX_TIME_S:
        raise InputError(f"a frame at {time_s:g} s is outside the limit of {MAX_TIME_S // 3600} hours")
    return time_s
