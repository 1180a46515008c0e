from itertools import chain

import av
import numpy as np
import pytest

from tests.beeps import beep_file, beeps_s
from vision.io.video.sound import read_sound, write_sound
from vision.io.video.writer import write_pictures


@pytest.fixture
def film(tmp_path):
    """Three seconds of video, with the sound of each file from its start time."""

    def make(*stretches):
        for index, (data, _) in enumerate(stretches):
            (tmp_path / str(index)).write_bytes(data)
        sound = chain(*(read_sound(tmp_path / str(i), start_s) for i, (_, start_s) in enumerate(stretches)))
        pictures = ((index / 10, np.zeros((16, 16, 3), np.uint8)) for index in range(30))
        write_pictures(pictures, tmp_path / "film.mp4", sound)
        return tmp_path / "film.mp4"

    return make


@pytest.mark.parametrize("start_s", [0, 0.02, 1.3, -0.4])
@pytest.mark.parametrize("form", [("webm", "libopus", 48_000), ("mp4", "aac", 44_100)])
def test_sound_lands_where_it_was_made(film, start_s, form):
    video = film((beep_file(0.5, 1, *form), start_s)).read_bytes()
    assert beeps_s(video) == pytest.approx([start_s + 0.5], abs=0.01)


def test_a_gap_is_silent_and_the_sound_ends_with_the_picture(film):
    path = film((beep_file(0.2, 0.5), 0), (beep_file(0.2, 9), 2))
    assert beeps_s(path.read_bytes()) == pytest.approx([0.2, 2.2], abs=0.03)
    with av.open(str(path)) as container:
        assert container.duration / av.time_base == pytest.approx(3, abs=0.1)


def test_a_file_that_is_cut_short_gives_what_it_has(film):
    data = beep_file(0.3, 3)
    assert beeps_s(film((data[: len(data) * 3 // 4], 0)).read_bytes()) == pytest.approx([0.3], abs=0.01)


@pytest.mark.parametrize("data", [b"", b"not sound" * 100, b"ffconcat version 1.0\nfile beep.webm\n"])
def test_what_is_not_sound_leaves_the_video_silent(film, tmp_path, data):
    (tmp_path / "beep.webm").write_bytes(beep_file(0.3, 1))
    with av.open(str(film((data, 0)))) as container:
        assert (len(container.streams.video), len(container.streams.audio)) == (1, 0)


def test_a_videos_sound_is_timed_from_its_first_picture(film, tmp_path):
    (path := tmp_path / "phone.mkv").write_bytes(beep_file(1.2, 2, "matroska", pictures_from_s=0.5))
    write_sound(read_sound(path), tmp_path / "kept", 60)
    video = film(((tmp_path / "kept").read_bytes(), 0)).read_bytes()
    assert beeps_s(video) == pytest.approx([0.7], abs=0.01)
