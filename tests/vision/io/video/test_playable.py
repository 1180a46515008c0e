import av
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


def beep_s(path):
    runs = read_sound(path)
    return next(time_s + np.argmax(samples > 0.2) / 48000 for time_s, samples in runs if samples.max() > 0.2)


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
    assert beep_s(copy) == pytest.approx(found.times_s[10], abs=0.02)


def test_the_sound_of_a_broadcast_cut_between_key_frames_stays_with_its_frame(tmp_path):
    whole, cut = write_numbered(tmp_path / "whole.ts", **FORMS["late.ts"], bf="0"), tmp_path / "cut.ts"
    with av.open(str(whole)) as old, av.open(str(cut), "w") as new:
        streams = [new.add_stream_from_template(each) for each in old.streams]
        packets = [each for each in old.demux() if each.size]
        packets.remove(next(each for each in packets if each.stream.type == "video"))
        for packet in packets:
            packet.stream = streams[packet.stream_index]
            new.mux(packet)
    # Frame 10 has the beep, and 29 is the last.
    assert beep_s(cut) == pytest.approx(list(VideoReader(cut))[10 - 30].time_s, abs=0.02)


@pytest.mark.parametrize("name", ["plain.webm", "late.ts", "reordered.mkv", "fragments.mp4"])
def test_a_video_that_is_cut_short_plays_as_far_as_it_goes(tmp_path, name):
    path, copy = write_numbered(tmp_path / name, **FORMS[name]), tmp_path / "copy.mp4"
    path.write_bytes(path.read_bytes()[: int(0.7 * path.stat().st_size)])
    found = make_playable(path, copy, lambda share: None)
    played = [each.time_s for each in VideoReader(copy if found.copy_reason else path)]
    assert played == pytest.approx(list(found.times_s), abs=2e-5)
    assert played
