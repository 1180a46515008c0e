"""A RealSense device fed from arrays, so that the SDK's own code runs without a camera."""

import gc
import time

import numpy as np
import pytest

rs = pytest.importorskip("pyrealsense2", exc_type=ModuleNotFoundError)

WIDTH, HEIGHT, FOCAL_PX = 64, 48, 60.0
BASELINE_M = 0.05
UNIT_M = 0.000125
DISTANCE_M = 0.5
START_MS = 1.7e12
SPOT = (20, 30)
"""Row and column, in the depth camera's view, of a white spot on the wall that it faces."""


class SoftwareCamera:
    def __init__(self, streams=("depth", "color"), colour_format="rgb8"):
        self.device = rs.software_device()
        self.device.register_info(rs.camera_info.serial_number, "1234")
        self.streams = {}
        self._colour_format = colour_format
        # The SDK borrows the pixels that it is given.
        self._lent = []
        for kind in streams:
            self._add(kind, "z16" if kind == "depth" else colour_format)
        if len(streams) == 2:
            offset = rs.extrinsics()
            offset.rotation, offset.translation = [1, 0, 0, 0, 1, 0, 0, 0, 1], [BASELINE_M, 0, 0]
            self.streams["depth"][1].register_extrinsics_to(self.streams["color"][1], offset)

    def _add(self, kind, pixel_format):
        lens = rs.intrinsics()
        lens.width, lens.height, lens.ppx, lens.ppy = WIDTH, HEIGHT, WIDTH / 2, HEIGHT / 2
        lens.fx = lens.fy = FOCAL_PX
        stream = rs.video_stream()
        stream.type, stream.fmt = getattr(rs.stream, kind), getattr(rs.format, pixel_format)
        stream.width, stream.height, stream.fps, stream.intrinsics = WIDTH, HEIGHT, 30, lens
        stream.index, stream.uid, stream.bpp = 0, len(self.streams), 2 if kind == "depth" else 3
        sensor = self.device.add_sensor(kind)
        self.streams[kind] = sensor, sensor.add_video_stream(stream)
        if kind == "depth":
            sensor.add_read_only_option(rs.option.depth_units, UNIT_M)

    def shoot(self, index, time_s):
        """A wall whose first depth pixel, and whose red, tell the frame's index."""
        depth = np.full((HEIGHT, WIDTH), round(DISTANCE_M / UNIT_M), np.uint16)
        depth[0, 0] = 1000 + index
        rgb = np.full((HEIGHT, WIDTH, 3), (index % 200, 90, 40), np.uint8)
        rgb[SPOT[0], SPOT[1] + round(FOCAL_PX * BASELINE_M / DISTANCE_M)] = 255
        colour = rgb if self._colour_format == "rgb8" else rgb[..., ::-1].copy()
        for kind, (sensor, profile) in self.streams.items():
            pixels = depth if kind == "depth" else colour
            self._lent.append(pixels)
            frame = rs.software_video_frame()
            frame.pixels, frame.stride, frame.bpp = pixels, pixels.strides[0], pixels.strides[1]
            frame.timestamp, frame.domain = START_MS + time_s * 1000, rs.timestamp_domain.hardware_clock
            frame.frame_number = index + 1
            frame.profile = profile.as_video_stream_profile()
            sensor.on_video_frame(frame)


def record(folder, times_s, **options):
    """Write a recording in the form that the installed SDK writes, and return its path."""
    path = folder / ("take.db3" if hasattr(rs.context, "convert_bag_to_db3") else "take.bag")
    camera = SoftwareCamera(**options)
    recorder = rs.recorder(str(path), camera.device)
    for sensor, profile in camera.streams.values():
        sensor.open(profile)
        sensor.start(lambda _: None)
    for index, time_s in enumerate(times_s):
        camera.shoot(index, time_s)
        time.sleep(0.003)
    for sensor, _ in camera.streams.values():
        sensor.stop()
        sensor.close()
    # The file is finished only when the recorder is destroyed.
    del recorder
    gc.collect()
    return path
