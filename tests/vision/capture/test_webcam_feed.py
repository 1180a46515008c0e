import cv2
import pytest

from vision.capture.webcam import webcam_frames
from vision.errors import CamitError


@pytest.fixture
def plug_in(monkeypatch):
    """OpenCV reads a file as it reads a camera, and the file's end is like a pulled plug."""
    capture = cv2.VideoCapture
    return lambda path: monkeypatch.setattr(cv2, "VideoCapture", lambda number: capture(str(path)))


def test_a_webcam_gives_timed_rgb_until_it_is_unplugged(plug_in, left_hand_video):
    plug_in(left_hand_video)
    frames = []
    with pytest.raises(CamitError, match="Was it unplugged"):
        frames.extend(webcam_frames(0))
    assert frames[0].time_s < frames[-1].time_s
    assert frames[0].size == (640, 480)
    rgb = frames[0].picture().astype(int)
    assert (rgb[..., 0] - rgb[..., 2]).max() > 50, "skin is redder than it is blue"


def test_a_missing_webcam_is_named(plug_in, tmp_path):
    plug_in(tmp_path / "nothing.mp4")
    with pytest.raises(CamitError, match="Webcam 2 would not start"):
        next(webcam_frames(2))
