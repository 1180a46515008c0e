"""Simulated webcam pictures in the forms that the tests need, and a site that has the landmark models."""

import re
import struct
import zlib

import pytest

from tests.running_site import PASSWORD, Visitor, fake_camera_flags
from vision.frame import ColourFrame
from vision.io.images import jpeg
from vision.io.packets.codec import HEADER, MAGIC, VERSION
from vision.io.video.replay import write_video
from vision.simulate.piano.pianist import Passage
from vision.simulate.piano.webcam import film


def browser_packet(time_s, rgb, size=None, trimmed=False, **more_parts):
    """As docs/formats.md lays it out, and the page's script makes it."""
    parts = {
        b"T": struct.pack("<d", time_s),
        b"V": struct.pack("<HH?", *(size or rgb.shape[1::-1]), trimmed),
        b"C": jpeg(rgb),
        **{tag.encode(): data for tag, data in more_parts.items()},
    }
    body = b"".join(tag + struct.pack("<I", len(data)) + data for tag, data in parts.items())
    return HEADER.pack(MAGIC, VERSION, HEADER.size + len(body), zlib.crc32(body)) + body


@pytest.fixture(scope="session")
def two_hands():
    return [still.rgb for still in film(0, [Passage(0.7, "correct", "correct")])]


@pytest.fixture(scope="session")
def fake_camera(two_hands, tmp_path_factory):
    return fake_camera_flags(two_hands, tmp_path_factory.mktemp("camera"))


@pytest.fixture(scope="session")
def left_hand_video(tmp_path_factory):
    pictures = [still.rgb for still in film(0, [Passage(0.7, "correct", None)])]
    frames = [
        ColourFrame(index / 30, (640, 480), rgb.view)
        for index, rgb in enumerate(2 * (pictures + pictures[::-1]))
    ]
    write_video(frames, path := tmp_path_factory.mktemp("video") / "scales.mp4")
    return path


@pytest.fixture(scope="session")
def webcam_teacher(weights, site, teacher):
    """Wanda has no paired camera."""
    link = re.search(r"/join/[\w-]+/", teacher.submit("/invitations/", role="teacher").text)[0]
    (wanda := Visitor(site)).submit(link, username="wanda", password1=PASSWORD, password2=PASSWORD)
    return wanda
