"""From the RealSense SDK's frames to ours, for recordings and the live camera alike."""

import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.errors import CamitError
from vision.frame import Camera, DepthFrame, Surface
from vision.io.drawing.shading import picture
from vision.io.limits import check_camera

COLOUR_FORMATS = {
    "rgb8": None,
    "bgr8": cv2.COLOR_BGR2RGB,
    "rgba8": cv2.COLOR_RGBA2RGB,
    "bgra8": cv2.COLOR_BGRA2RGB,
    "yuyv": cv2.COLOR_YUV2RGB_YUY2,
    "uyvy": cv2.COLOR_YUV2RGB_UYVY,
}
"""The conversion to RGB, by the SDK's name for the format."""

_USUAL_DISTANCE_M = 0.7
_MAX_GAP_S = 3600


def load_sdk() -> Any:
    """pyrealsense2, or a CamitError that says how to get it."""
    try:
        import pyrealsense2
    except ModuleNotFoundError as error:
        remedy = "has no macOS version" if sys.platform == "darwin" else "is not installed"
        raise CamitError(f"RealSense cameras and files need pyrealsense2, which {remedy}") from error
    except ImportError as error:
        raise CamitError(
            f"pyrealsense2 cannot start ({error}); on Debian or Ubuntu, install libusb-1.0-0 and libudev1"
        ) from error
    return pyrealsense2


@dataclass(frozen=True)
class Capture:
    """A copy of one of the SDK's frames. The SDK owns few buffers, and stalls if they are held."""

    pixels: NDArray
    """Depth (height, width) or RGB (height, width, 3)."""
    stamp_s: float
    clock: str

    @classmethod
    def of(cls, frame: Any) -> "Capture":
        profile = frame.get_profile().as_video_stream_profile()
        name, shape = profile.format().name, (profile.height(), profile.width())
        raw = np.array(frame.get_data()).view(np.uint8)
        if name == "z16":
            pixels: NDArray = raw.view(np.uint16).reshape(shape)
        else:
            pixels = raw.reshape(*shape, -1)
            if (to_rgb := COLOUR_FORMATS[name]) is not None:
                pixels = cv2.cvtColor(pixels, to_rgb)
        return cls(pixels, frame.get_timestamp() / 1000, frame.get_frame_timestamp_domain().name)


class Converter:
    """Turns the captures of one recording into frames.

    It keeps none of the SDK's stream profiles: using one after its device is gone crashes the process.
    """

    def __init__(self, depth_profile: Any, depth_unit_m: float, colour_profile: Any | None) -> None:
        lens = depth_profile.as_video_stream_profile().get_intrinsics()
        # The SDK keeps the unit as a 32-bit float, in which a millimetre is 0.0010000000475.
        unit_m = float(f"{depth_unit_m:.6g}")
        self._camera = check_camera(
            Camera(lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy, unit_m)
        )
        self._period_s = 1 / (depth_profile.fps() or 30)
        self._previous: Capture | None = None
        self._time_s = 0.0
        self._warp = None
        # The SDK raises if it lacks the cameras' relative position. Outlines would then miss the hands.
        with suppress(RuntimeError):
            self._warp = _Warp(depth_profile, colour_profile) if colour_profile else None

    def frame(self, depth: Capture, colour: Capture | None) -> DepthFrame | None:
        """None for a depth picture given before: the SDK repeats one to go with each new colour picture."""
        previous, self._previous = self._previous, depth
        if previous:
            gap_s = depth.stamp_s - previous.stamp_s
            if gap_s == 0:
                return None
            # A camera's clock wraps round, and may be swapped for the computer's soon after the start.
            if depth.clock != previous.clock or not 0 < gap_s < _MAX_GAP_S:
                gap_s = self._period_s
            self._time_s += gap_s
        rgb = self._warp(colour.pixels, depth.pixels, self._camera) if colour and self._warp else None
        return DepthFrame(round(self._time_s, 6), self._camera, depth.pixels, rgb)


class _Warp:
    """Shows the colour picture as the depth camera would see it, were the whole scene at its usual distance.

    The SDK's own alignment is exact, but leaves black wherever depth is missing: on every black key.
    """

    def __init__(self, depth_profile: Any, colour_profile: Any) -> None:
        offset = depth_profile.get_extrinsics_to(colour_profile)
        # The SDK lists the rotation column by column.
        rotation = np.reshape(offset.rotation, (3, 3)).T
        colour_lens = _lens_matrix(colour_profile)
        self._when_far = colour_lens @ rotation @ np.linalg.pinv(_lens_matrix(depth_profile))
        self._parallax_at_1_m = np.outer(colour_lens @ offset.translation, (0, 0, 1))
        self._distance_m: float | None = None

    def __call__(
        self, rgb: NDArray[np.uint8], depth: NDArray[np.uint16], camera: Camera
    ) -> NDArray[np.uint8]:
        sample = depth[::16, ::16]
        if sample.any():
            now_m = float(np.median(sample[sample > 0])) * camera.depth_unit_m
            # Slowly, or the picture would shake with the hands.
            self._distance_m = now_m if self._distance_m is None else 0.95 * self._distance_m + 0.05 * now_m
        distance_m = self._distance_m or _USUAL_DISTANCE_M
        warped = cv2.warpPerspective(
            rgb,
            self._when_far + self._parallax_at_1_m / distance_m,
            (camera.width, camera.height),
            dst=_backdrop(depth, camera, distance_m),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_TRANSPARENT,
        )
        return np.asarray(warped, np.uint8)


def _backdrop(depth: NDArray[np.uint16], camera: Camera, distance_m: float) -> NDArray:
    """Dim, soft shaded depth for the margins: a D435 sees half as wide again in depth as in colour."""
    small = np.ascontiguousarray(depth[::4, ::4])
    # Height is measured along the lens's axis, so the focal length plays no part.
    small_camera = replace(camera, width=small.shape[1], height=small.shape[0])
    shaded = picture(
        DepthFrame(0, small_camera, small, surface=Surface((0, 0, -1), (0, -1, 0), distance_m * 1000))
    )
    return cv2.resize(cv2.GaussianBlur(shaded // 3 + 20, (5, 5), 0), (camera.width, camera.height))


def _lens_matrix(profile: Any) -> NDArray[np.float64]:
    lens = profile.as_video_stream_profile().get_intrinsics()
    return np.array([[lens.fx, 0, lens.ppx], [0, lens.fy, lens.ppy], [0, 0, 1]])


def find_streams(device: Any, kind: str) -> list[tuple[Any, Any]]:
    """Each (sensor, profile) by which a device offers `depth` or `color` in a format that we read."""
    formats = ("z16",) if kind == "depth" else COLOUR_FORMATS
    return [
        (sensor, profile)
        for sensor in device.query_sensors()
        for profile in sensor.get_stream_profiles()
        if profile.stream_type().name == kind and profile.format().name in formats
    ]


def sdk_message(error: Exception) -> str:
    """The SDK's own words, on one line."""
    return " ".join(str(error).split())[:200]
