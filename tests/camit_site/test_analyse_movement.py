"""`camit analyse movement`, on files."""

import json
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from camit_site.cli import main
from tests.performances import small
from vision.io.video.reader import VideoReader
from vision.movement import api

SHOW = small(duration_s=5)
HEAD = ",".join(map(str, SHOW.box("head_1")))


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    SHOW.write(path := tmp_path_factory.mktemp("show") / "show.mp4")
    return path


def analyse(out, video, *options, status=0):
    assert main(["analyse", "movement", str(video), "--out", str(out), *options]) == status
    folder = out / video.stem
    series = np.genfromtxt(folder / "series.csv", delimiter=",", names=True)
    return series, json.loads((folder / "summary.json").read_text()), folder


def miss_px(series):
    found = np.column_stack([series["h_track_x"], series["h_track_y"]])
    return abs(found - SHOW.path_px("head_1", series["time_s"])).max()


def stored(path, pictures, codec="libx264", form="yuv420p", prepare=None, **options):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=25, options=options)
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt = form
        if prepare:
            prepare(stream)
        for rgb in pictures:
            container.mux(
                stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), format="rgb24"))
            )
        container.mux(stream.encode())
    return path


def test_with_no_region_the_whole_picture_is_measured(tmp_path, video):
    series, summary, folder = analyse(tmp_path, video)
    assert series.dtype.names[:4] == ("time_s", "all_qom", "all_flow_x", "all_flow_y")
    assert series["time_s"] == pytest.approx(SHOW.times_s)
    assert (summary["width"], summary["height"], summary["options"]["alpha"]) == (*SHOW.size, 0.4)
    assert cv2.imread(str(folder / "motiongram_y.png")).any()


def test_one_thread_and_two_write_the_same(tmp_path, video):
    options = [f"--region=h={HEAD}", "--region=b=200,100,120,150", "--end=2"]
    one, two = (analyse(tmp_path / n, video, *options, "--threads", n)[2] for n in "12")
    assert (one / "series.csv").read_bytes() == (two / "series.csv").read_bytes()


def test_a_box_drawn_on_a_late_frame_is_tracked_through_the_whole_range(tmp_path, video):
    late = ",".join(map(str, SHOW.box("head_1", 4)))
    series, _, _ = analyse(
        tmp_path, video, f"--region=h={late}@4", "--method=track", "--start=3.2", "--end=4.6"
    )
    assert series["time_s"][[0, -1]] == pytest.approx([3.2, 4.6])
    assert miss_px(series) < 2.5


@pytest.mark.parametrize("fault", ["rotated", "non_square_pixels", "interlaced", "ten_bits", "rgb"])
def test_lengths_are_those_that_a_player_shows(tmp_path, fault):
    pictures = [rgb for (_, rgb), _ in zip(SHOW.pictures(), range(25), strict=False)]
    path = tmp_path / "odd.mov"
    if fault == "rotated":
        stored(path, [np.rot90(rgb, -1) for rgb in pictures], prepare=lambda s: s.set_display_rotation(90))
    elif fault == "non_square_pixels":
        narrow = [cv2.resize(rgb, (288, 288)) for rgb in pictures]
        stored(
            path, narrow, prepare=lambda s: setattr(s.codec_context, "sample_aspect_ratio", Fraction(4, 3))
        )
    elif fault == "interlaced":
        stored(path, pictures, flags="+ildct")
    else:
        stored(path, pictures, *(("libx264", "yuv420p10le") if fault == "ten_bits" else ("qtrle", "rgb24")))
    series, summary, _ = analyse(tmp_path, path, f"--region=h={HEAD}")
    assert (summary["width"], summary["height"]) == SHOW.size
    assert set(summary["faults"]) == {"cuts", fault} - {"ten_bits", "rgb"}
    assert miss_px(series) < 2.5


@pytest.mark.parametrize("name", ["long.mp4", "long.mkv", "long.avi", "long.ts"])
def test_starting_late_gives_the_same_frames_at_the_same_times(tmp_path, name):
    pictures = [np.full((32, 32, 3), index, np.uint8) for index in range(200)]
    path = stored(tmp_path / name, pictures, g="25", bf="2")
    whole, late = ([(each.time_s, each.grey().mean()) for each in VideoReader(path, s)] for s in (0, 6))
    assert late[-51:] == whole[-51:]
    assert len(late) < 130 or name == "long.ts"


@pytest.mark.parametrize("threads", "12")
def test_a_damaged_video_gives_what_is_readable_and_says_where_it_stops(tmp_path, video, capsys, threads):
    (cut := tmp_path / "cut.mp4").write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    series, summary, _ = analyse(tmp_path, cut, "--method=difference", "--threads", threads, status=1)
    assert 25 < len(series) < 100
    assert f"readable up to {series['time_s'][-1]:.2f} s" in summary["warnings"][0]
    assert "cut.mp4" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--region=h=900,0,50,50"], "outside the picture, which is 384x288"),
        (["--region=h=0,0,0,50"], "at least 4 pixels"),
        (["--region=h=0,0,50,50", "--region=h=5,5,50,50"], "given twice"),
        (["--start=60"], "no frame in the time range"),
        (["--start=2", "--end=1"], "end after it starts"),
    ],
)
def test_bad_options_get_one_line(tmp_path, video, capsys, options, cause):
    assert main(["analyse", "movement", str(video), "--out", str(tmp_path), *options]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_playlist_opens_no_other_file(tmp_path, video, capsys):
    (tmp_path / "show.mp4").write_bytes(video.read_bytes())
    (playlist := tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile show.mp4\n")
    assert main(["analyse", "movement", str(playlist), "--out", str(tmp_path / "out"), "--start=3"]) == 1
    assert "list.mp4" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    assert len(api.envelope(playlist)[0]) == 0


def test_the_envelope_peaks_on_the_notes(video):
    times_s, loudness = api.envelope(video, 0.5, 3.5)
    assert times_s[[0, -1]] == pytest.approx([0.5, 3.5])
    for note_s in (1, 2, 3):
        near = abs(times_s - note_s) < 0.4
        assert times_s[near][loudness[near].argmax()] == pytest.approx(note_s, abs=0.05)
