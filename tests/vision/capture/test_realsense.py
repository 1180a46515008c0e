import sys

import pytest

from tests.vision.io.software_camera import SPOT, UNIT_M, record, rs
from vision.capture import realsense
from vision.errors import CamitError


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """A list of devices in which a recording plays in real time, as a camera would."""
    # The SDK's list holds its devices weakly.
    devices = []

    def plug(frames, **options):
        context, path = rs.context(), record(tmp_path, [i / 30 for i in range(frames)], **options)
        devices.append(context.load_device(str(path)))
        if path.suffix == ".bag":
            # The older SDKs, which write .bag, find only USB devices by serial number.
            monkeypatch.setattr(
                rs.config, "enable_device", lambda it, _: it.enable_device_from_file(str(path), False)
            )
        return context

    return plug


def test_frames_stream_with_true_times_and_colour_in_the_depth_view(plug_in):
    frames = realsense.camera_frames(plug_in(150))
    seen = [next(frames) for _ in range(5)]
    frames.close()
    indices = [int(frame.depth[0, 0]) for frame in seen]
    assert indices == sorted(set(indices))
    assert [frame.time_s for frame in seen] == pytest.approx(
        [(i - indices[0]) / 30 for i in indices], abs=1e-4
    )
    assert seen[-1].camera.depth_unit_m == UNIT_M
    assert seen[-1].colour[SPOT].min() > 240


def test_a_camera_without_colour_streams_depth_and_says_when_it_stops(plug_in, monkeypatch):
    monkeypatch.setattr(realsense, "_PATIENCE_MS", 700)
    seen = []
    with pytest.raises(CamitError, match="unplugged"):
        seen.extend(realsense.camera_frames(plug_in(30, streams=["depth"])))
    assert seen
    assert all(frame.colour is None for frame in seen)


def test_no_depth_camera_is_said_plainly(plug_in):
    if len(rs.context().query_devices()):
        pytest.skip("A real camera is plugged in.")
    with pytest.raises(CamitError, match="No RealSense camera was found"):
        next(realsense.camera_frames())
    with pytest.raises(CamitError, match="No RealSense camera was found"):
        next(realsense.camera_frames(plug_in(3, streams=["color"])))


def test_a_missing_sdk_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyrealsense2", None)
    with pytest.raises(CamitError, match="need pyrealsense2"):
        next(realsense.camera_frames())


def test_a_missing_system_library_is_named(monkeypatch, tmp_path):
    (tmp_path / "pyrealsense2.py").write_text("raise ImportError('libusb-1.0.so.0: cannot open')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "pyrealsense2")
    with pytest.raises(CamitError, match="install libusb"):
        next(realsense.camera_frames())
