"""The live RealSense camera: an SR300 through SDK 2.54.2, or a D400 through that or any later one."""

from collections.abc import Generator
from contextlib import suppress
from typing import Any

from vision.errors import CamitError
from vision.frame import DepthFrame
from vision.io.depth.realsense import Capture, Converter, find_streams, load_sdk, sdk_message

_WIDTH, _HEIGHT, _FPS = 640, 480, 30
_PATIENCE_MS = 5000


def camera_frames(context: Any | None = None) -> Generator[DepthFrame, None, None]:
    """Untrimmed frames from the first depth camera, until the generator is closed, which frees the camera.

    A reader that falls behind misses frames, and the rest keep their true times. `context` is the SDK's
    list of devices, by default those plugged in.
    """
    rs = load_sdk()
    try:
        context = context or rs.context()
        pipeline = rs.pipeline(context)
        active = _start(pipeline, _first_camera(context))
    except RuntimeError as error:
        raise CamitError(
            f"The RealSense camera would not start. Is another program using it? ({sdk_message(error)})"
        ) from error
    try:
        profiles = {profile.stream_type().name: profile for profile in active.get_streams()}
        depth_sensor, _ = find_streams(active.get_device(), "depth")[0]
        unit_m = depth_sensor.get_option(rs.option.depth_units)
        converter = Converter(profiles["depth"], unit_m, profiles.get("color"))
        while True:
            frames = pipeline.wait_for_frames(_PATIENCE_MS)
            depth, colour = frames.get_depth_frame(), frames.get_color_frame()
            if depth and (
                frame := converter.frame(Capture.of(depth), Capture.of(colour) if colour else None)
            ):
                yield frame
    except RuntimeError as error:
        raise CamitError("The RealSense camera stopped sending pictures. Was it unplugged?") from error
    finally:
        # An unplugged camera cannot be stopped, and needs no stopping.
        with suppress(RuntimeError):
            pipeline.stop()


def _first_camera(context: Any) -> Any:
    for device in context.query_devices():
        if find_streams(device, "depth"):
            return device
    raise CamitError(
        "No RealSense camera was found. Plug it into a USB 3 port. An SR300 needs pyrealsense2 2.54.2."
    )


def _start(pipeline: Any, device: Any) -> Any:
    """Stream depth, with colour if the camera and its cable can carry both."""
    depth = _nearest(device, "depth")
    if colour := _nearest(device, "color"):
        with suppress(RuntimeError):
            return pipeline.start(_config(device, depth, colour))
    return pipeline.start(_config(device, depth))


def _nearest(device: Any, kind: str) -> Any | None:
    """The profile most like the one wanted. The rate counts first: a USB 2 cable offers few."""

    def unlikeness(profile: Any) -> tuple[int, int, bool]:
        size = abs(profile.width() - _WIDTH) + abs(profile.height() - _HEIGHT)
        return abs(profile.fps() - _FPS), size, profile.format().name != "rgb8"

    profiles = [profile.as_video_stream_profile() for _, profile in find_streams(device, kind)]
    return min(profiles, key=unlikeness, default=None)


def _config(device: Any, *profiles: Any) -> Any:
    rs = load_sdk()
    config = rs.config()
    config.enable_device(device.get_info(rs.camera_info.serial_number))
    for each in profiles:
        config.enable_stream(each.stream_type(), each.width(), each.height(), each.format(), each.fps())
    return config
