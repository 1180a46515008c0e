import threading
import uuid
from dataclasses import replace
from itertools import count

import pytest

from tests.running_site import eventually
from vision.capture.capturer import Capturer
from vision.capture.feed import Feed
from vision.capture.spool import Spool
from vision.catalog import warm_trimmer
from vision.errors import CamitError
from vision.io.packets.codec import decode
from vision.io.packets.recording import read_packets


class Camera:
    """Its clock started long ago, and it may be unplugged."""

    def __init__(self, frame):
        self.frame, self.openings, self.is_open, self.plugged_in = frame, 0, False, True

    def frames(self):
        self.openings, self.is_open = self.openings + 1, True
        try:
            for index in count():
                if not self.plugged_in:
                    raise CamitError("unplugged")
                yield replace(self.frame, time_s=500 + index / 30)
        finally:
            self.is_open = False


@pytest.fixture
def camera(lesson):
    return Camera(lesson[0])


@pytest.fixture
def capturer(camera):
    capturer = Capturer(Feed(camera.frames), warm_trimmer, threading.Event())
    yield capturer
    capturer.close()


def test_a_camera_stays_open_from_set_up_check_to_take_and_closes_when_nobody_watches(
    camera, capturer, tmp_path
):
    capturer.watch("posture")
    eventually(lambda: capturer.dropped)
    assert len(capturer.previews) == 2
    take = Spool(tmp_path).begin(str(uuid.uuid4()))
    capturer.record(take, "posture")
    capturer.watch(None)
    eventually(lambda: take.count >= 3)
    capturer.stop()
    eventually(lambda: not camera.is_open)
    assert camera.openings == 1
    assert [round(30 * decode(packet).time_s) for packet in read_packets(take.path)] == list(
        range(take.count)
    )


def test_an_unplugged_camera_ends_the_take_and_is_looked_for_again(camera, capturer, tmp_path):
    take = Spool(tmp_path).begin(str(uuid.uuid4()))
    capturer.record(take, "posture")
    capturer.watch("posture")
    eventually(lambda: take.count)
    camera.plugged_in = False
    assert eventually(lambda: capturer.problem) == "unplugged"
    assert (take.ended, take.problem) == (True, "unplugged")
    camera.plugged_in = True
    eventually(lambda: capturer.problem is None)


def test_the_spool_takes_up_a_cut_take_and_sets_a_foreign_file_aside(tmp_path, lesson_packets):
    (tmp_path / "cut.camit").write_bytes(b"".join(lesson_packets[:3])[:-9])
    (tmp_path / "foreign.camit").write_bytes(b"something else entirely")
    assert [(take.id, take.count, take.ended) for take in Spool(tmp_path).takes] == [("cut", 2, True)]
    assert (tmp_path / "undelivered" / "foreign.camit").exists()
