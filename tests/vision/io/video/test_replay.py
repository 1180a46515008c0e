from dataclasses import replace

import av
import numpy as np
import pytest

from tests.vision.io.samples import raw_frame, trimmed
from vision.errors import InputError
from vision.io.video.replay import write_video


def decoded(path):
    with av.open(str(path)) as container:
        return list(container.decode(video=0))


def test_frames_keep_their_true_times_with_a_keyframe_each_second(tmp_path):
    times_s = [0, 0.04, 0.05, 0.7, 1.01, 1.5, 3.9, 3.95]
    write_video((replace(raw_frame(), time_s=time_s) for time_s in times_s), tmp_path / "replay.mp4")
    frames = decoded(tmp_path / "replay.mp4")
    assert [frame.time for frame in frames] == pytest.approx(times_s, abs=1e-4)
    assert [frame.time for frame in frames if frame.key_frame] == pytest.approx([0, 1.01, 3.9])
    assert frames[0].format.name == "yuv420p"
    data = (tmp_path / "replay.mp4").read_bytes()
    assert data.index(b"avc1", data.index(b"moov")) < data.index(b"mdat")


def test_colour_is_held_over_a_gap_but_not_for_ever(tmp_path):
    small = np.full((24, 32, 3), (200, 40, 30), np.uint8)
    write_video([replace(raw_frame(), colour=small), raw_frame(1), raw_frame(150)], tmp_path / "replay.mp4")
    first, held, late = (frame.to_ndarray(format="rgb24") for frame in decoded(tmp_path / "replay.mp4"))
    assert first.shape == (48, 64, 3)
    np.testing.assert_allclose([first[24, 32], held[24, 32]], [(200, 40, 30)] * 2, atol=8)
    assert late[24, 32, 0] < 100


def test_one_frame_of_an_odd_size_makes_a_video(tmp_path):
    write_video([trimmed(np.full((47, 63), 700), np.zeros((12, 16), bool))], tmp_path / "replay.mp4")
    assert [(frame.width, frame.height) for frame in decoded(tmp_path / "replay.mp4")] == [(64, 48)]


@pytest.mark.parametrize("good_frames", [0, 40])
def test_a_failure_leaves_the_old_video_and_nothing_else(tmp_path, good_frames):
    def frames():
        yield from map(raw_frame, range(good_frames))
        if good_frames:
            raise InputError("cut short")

    (path := tmp_path / "replay.mp4").write_bytes(b"old")
    with pytest.raises(InputError):
        write_video(frames(), path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"
