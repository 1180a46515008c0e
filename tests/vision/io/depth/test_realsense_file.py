import subprocess
import sys
import time

import numpy as np
import pytest

from tests.vision.io.software_camera import FOCAL_PX, SPOT, UNIT_M, record
from vision.errors import InputError
from vision.io.formats import open_source
from vision.io.source import TruncatedError

# More than the 32 buffers that the SDK owns, with a gap where the camera dropped frames.
TIMES_S = [index / 30 + (0.4 if index > 20 else 0) for index in range(80)]


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    return record(tmp_path_factory.mktemp("realsense"), TIMES_S)


def indices(frames):
    return [int(frame.depth[0, 0]) - 1000 for frame in frames]


def test_every_frame_comes_once_at_its_true_time_with_its_own_colour(take):
    source = open_source(take)
    frames = list(source)
    assert indices(frames) == list(range(80))
    assert [frame.time_s for frame in frames] == pytest.approx(TIMES_S, abs=1e-4)
    assert [frame.colour[5, 5, 0] for frame in frames] == list(range(80))
    assert (frames[0].camera.fx, frames[0].camera.depth_unit_m) == (FOCAL_PX, UNIT_M)
    assert (source.progress, source.warnings) == (1, [])


def test_a_slow_reader_loses_nothing(take):
    seen = []
    for frame in open_source(take, colour=False):
        time.sleep(0.1 if len(seen) in (0, 40, 77) else 0)
        seen.append(frame)
    assert indices(seen) == list(range(80))
    assert seen[0].colour is None


def test_a_reader_can_stop_early_and_start_again(take):
    source = open_source(take)
    frames = iter(source)
    next(frames)
    started = time.monotonic()
    frames.close()
    assert time.monotonic() - started < 5
    assert indices(source) == list(range(80))


def test_a_program_can_end_in_the_middle_of_a_recording(take, pytestconfig):
    script = (
        "import pathlib, sys; from vision.io.formats import open_source;"
        "frames = iter(open_source(pathlib.Path(sys.argv[1]))); next(frames)"
    )
    done = subprocess.run([sys.executable, "-c", script, take], cwd=pytestconfig.rootpath, timeout=60)
    assert done.returncode == 0


@pytest.mark.parametrize("colour_format", ["rgb8", "bgr8"])
def test_colour_is_moved_into_the_depth_cameras_view(tmp_path, colour_format):
    (frame,) = open_source(record(tmp_path, [0], colour_format=colour_format))
    assert np.unravel_index(frame.colour[..., 2].argmax(), frame.depth.shape) == SPOT
    assert frame.colour[40, 10].tolist() == [0, 90, 40]
    assert frame.colour.sum(axis=2).min() > 50


def test_repeated_frames_are_dropped_and_a_clock_that_jumps_back_goes_on(tmp_path):
    frames = list(open_source(record(tmp_path, [9, 9.1, 9.1, 9.2, 0, 0.1], streams=["depth"])))
    assert indices(frames) == [0, 1, 3, 4, 5]
    assert [frame.time_s for frame in frames] == pytest.approx([0, 0.1, 0.2, 0.2333, 0.3333], abs=1e-3)


def test_a_truncated_recording_gives_its_beginning_and_is_left_unchanged(take, tmp_path):
    data = take.read_bytes()[: take.stat().st_size * 3 // 5]
    cut = tmp_path / take.name
    cut.write_bytes(data)
    seen = []
    with pytest.raises(TruncatedError, match="cut short"):
        seen.extend(open_source(cut))
    assert len(seen) > 20
    assert indices(seen) == list(range(len(seen)))
    assert list(tmp_path.iterdir()) == [cut]
    assert cut.read_bytes() == data


def test_a_recording_without_depth_is_refused(tmp_path):
    with pytest.raises(InputError, match="no depth stream"):
        list(open_source(record(tmp_path, [0, 0.1], streams=["color"])))


@pytest.mark.parametrize("name", ["notes.bag", "notes.db3"])
def test_a_foreign_file_is_refused_without_noise(tmp_path, name, capfd):
    (tmp_path / name).write_bytes(b"Dear parents," * 500)
    with pytest.raises(InputError, match="not a RealSense recording"):
        list(open_source(tmp_path / name))
    assert capfd.readouterr().err == ""
