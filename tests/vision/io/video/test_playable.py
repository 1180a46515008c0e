import numpy as np
import pytest

from tests.numbered_videos import FORMS, write_numbered
from vision.io.video.playable import make_playable
from vision.io.video.reader import VideoReader
from vision.io.video.sound import read_sound

PLAYED_AS_THEY_ARE = (
    "plain.mp4",
    "plain.webm",
    "variable.mp4",
    "variable-reordered.mp4",
    "turned.mov",
    "anamorphic.mp4",
)
REPACKED = ("late.mp4", "late-turned.mp4", "late.ts", "reordered.mkv", "fragments.mp4")


def made_playable(folder, name):
    original, copy = write_numbered(folder / name, **FORMS[name]), folder / "copy.mp4"
    return original, copy, make_playable(original, copy, lambda share: None)


@pytest.mark.parametrize("name", FORMS)
def test_a_copy_is_made_only_if_needed_and_has_the_same_frames_at_the_same_times(tmp_path, name):
    original, copy, found = made_playable(tmp_path, name)
    ours = list(VideoReader(original))
    assert (list(found.times_s), found.size) == ([each.time_s for each in ours], ours[0].size)
    assert copy.exists() == bool(found.copy_reason) == (name not in PLAYED_AS_THEY_ARE)
    if copy.exists():
        theirs = list(VideoReader(copy))
        assert [each.time_s for each in theirs] == pytest.approx(list(found.times_s), abs=2e-5)
        assert theirs[0].size == pytest.approx(found.size, abs=1)
    if name in REPACKED:
        assert all(np.array_equal(a.rgb(), b.rgb()) for a, b in zip(ours, theirs, strict=True))


@pytest.mark.parametrize("name", ["late.mp4", "late.ts", "variable.webm", "anamorphic.mpg"])
def test_the_sound_of_a_copy_stays_with_its_frame(tmp_path, name):
    _, copy, found = made_playable(tmp_path, name)
    beep_s = next(
        time_s + np.argmax(samples > 0.2) / 48000
        for time_s, samples in read_sound(copy)
        if samples.max() > 0.2
    )
    assert beep_s == pytest.approx(found.times_s[10], abs=0.02)


@pytest.mark.parametrize("name", ["plain.webm", "late.ts", "reordered.mkv", "fragments.mp4"])
def test_a_video_that_is_cut_short_plays_as_far_as_it_goes(tmp_path, name):
    path, copy = write_numbered(tmp_path / name, **FORMS[name]), tmp_path / "copy.mp4"
    path.write_bytes(path.read_bytes()[: int(0.7 * path.stat().st_size)])
    found = make_playable(path, copy, lambda share: None)
    played = [each.time_s for each in VideoReader(copy if found.copy_reason else path)]
    assert played == pytest.approx(list(found.times_s), abs=2e-5)
    assert played
