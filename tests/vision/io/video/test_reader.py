import wave
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from vision.errors import InputError
from vision.io.source import TruncatedError
from vision.io.video.reader import VideoReader
from vision.io.video.source import VideoSource

TICK = Fraction(1, 1000)
STEADY_MS = range(0, 2000, 40)
# Red at the top left, green at the top right, on blue.
CARD = np.full((48, 64, 3), (0, 0, 200), np.uint8)
CARD[:24, :32], CARD[:24, 32:] = (200, 0, 0), (0, 200, 0)


def write(path, times_ms=STEADY_MS, codec="libx264", prepare=None, rgb=CARD, tick=TICK, **options):
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate=25)
        stream.height, stream.width = rgb.shape[:2]
        stream.codec_context.time_base = tick
        if prepare:
            prepare(stream)
        for index, time_ms in enumerate(times_ms):
            frame = av.VideoFrame.from_ndarray(np.roll(rgb, index, axis=1), format="rgb24")
            frame.pts, frame.time_base = time_ms, TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def times(path):
    return [picture.time_s for picture in VideoReader(path)]


def first(path):
    return next(iter(VideoReader(path)))


def corners(rgb):
    """The colour at the top left, top right, bottom left and bottom right."""
    return "".join("rgb"[rgb[y, x].argmax()] for y in (4, -4) for x in (4, -4))


@pytest.mark.parametrize("name", ["phone.mp4", "phone.mkv", "phone.ts"])
def test_times_are_the_files_own_from_its_first_frame(tmp_path, name):
    path = write(tmp_path / name, [500, 540, 550, 1200, 1240, 3000, 3040])
    assert times(path) == pytest.approx([0, 0.04, 0.05, 0.7, 0.74, 2.5, 2.54])


@pytest.mark.parametrize("name", ["reordered.avi", "unstamped.h264"])
def test_forms_that_store_no_times_run_at_their_rate(tmp_path, name):
    path = write(tmp_path / name, tick=Fraction(1, 25))
    assert times(path) == pytest.approx(np.array(STEADY_MS) / 1000)


def test_time_goes_on_where_two_recordings_were_joined(tmp_path):
    path = write(tmp_path / "camcorder.ts", tick=Fraction(1, 25))
    path.write_bytes(path.read_bytes() * 2)
    assert read_all(path)[0] == pytest.approx(np.arange(100) * 0.04)


def test_a_browsers_recording_has_progress_but_no_duration(tmp_path):
    video = VideoReader(write(tmp_path / "take.webm", codec="libvpx", live="1"))
    progress = [video.progress for _ in video]
    assert video.duration_s is None
    assert progress == sorted(progress)
    assert progress[0] < progress[-1] < video.progress == 1
    assert len(list(video)) == len(STEADY_MS)


@pytest.mark.parametrize(
    ("turn_deg", "mirror", "expected"),
    [(0, False, "rgbb"), (90, False, "gbrb"), (-90, False, "brbg"), (180, False, "bbgr"), (0, True, "grbb")],
)
def test_pictures_are_turned_as_a_player_turns_them(tmp_path, turn_deg, mirror, expected):
    path = write(
        tmp_path / "phone.mp4", [0], prepare=lambda s: s.set_display_rotation(turn_deg, hflip=mirror)
    )
    picture = first(path)
    assert corners(picture.rgb()) == expected
    assert picture.rgb().shape[1::-1] == picture.size == ((48, 64) if turn_deg % 180 else (64, 48))


def test_pixels_are_made_square_and_a_cap_only_shrinks(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    picture = first(write(tmp_path / "wide.mp4", [0], prepare=widen))
    assert picture.size == (96, 48)
    assert [picture.rgb(cap).shape for cap in (48, 500)] == [(24, 48, 3), (48, 96, 3)]


def test_ten_bits_become_eight(tmp_path):
    path = write(tmp_path / "deep.mkv", [0], "ffv1", lambda stream: setattr(stream, "pix_fmt", "yuv420p10le"))
    np.testing.assert_allclose(first(path).rgb()[8, 8], (200, 0, 0), atol=4)


def test_interlaced_pictures_show_one_moment(tmp_path):
    combed = np.zeros_like(CARD)
    combed[::2] = 200
    path = write(
        tmp_path / "tape.mkv", [0, 40], prepare=lambda s: s.options.update(flags="+ildct"), rgb=combed
    )
    assert np.ptp(first(path).rgb()) < 30


def read_all(path):
    times_s = []
    try:
        for picture in VideoReader(path):
            assert picture.rgb().shape[1::-1] == picture.size
            times_s.append(picture.time_s)
    except InputError as error:
        return times_s, error
    return times_s, None


@pytest.mark.parametrize(("name", "options"), [("cut.mp4", {"movflags": "+faststart"}), ("cut.mkv", {})])
def test_a_cut_file_gives_what_is_left_and_says_where_it_stops(tmp_path, name, options):
    noise = np.random.default_rng(0).integers(0, 255, CARD.shape, np.uint8)
    path = write(tmp_path / name, range(0, 8000, 40), rgb=noise, **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    times_s, error = read_all(path)
    assert 20 < len(times_s) < 200
    assert isinstance(error, TruncatedError)
    assert f"up to {times_s[-1]:.2f} s" in str(error)


def test_damage_gives_the_same_pictures_and_words_with_any_number_of_threads(tmp_path):
    def read(threads):
        seen = []
        with pytest.raises(TruncatedError) as error:
            seen.extend((each.time_s, each.grey().sum()) for each in VideoSource(path, threads=threads))
        return seen, str(error.value)

    noise = np.random.default_rng(0).integers(0, 255, CARD.shape, np.uint8)
    whole = (path := write(tmp_path / "cut.mp4", rgb=noise, movflags="+faststart")).read_bytes()
    for share in (0.7, 0.8, 0.9):
        path.write_bytes(whole[: int(len(whole) * share)])
        assert read(2) == read(1)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    return [write(folder / f"whole.{suffix}", STEADY_MS[:12]) for suffix in ("mp4", "mkv", "ts", "avi")]


@seed(1)
@settings(deadline=None, max_examples=200)
@given(st.integers(0, 3), st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 255)), max_size=12))
def test_spoilt_bytes_give_pictures_in_order_or_one_line(samples, which, changes):
    data = bytearray(samples[which].read_bytes())
    for place, value in changes:
        data[place % len(data)] = value
    (path := samples[which].with_stem("spoilt")).write_bytes(data)
    times_s, error = read_all(path)
    assert times_s or error
    assert all(before < after for before, after in pairwise(times_s))
    assert "\n" not in str(error)


def test_sound_alone_has_no_picture(tmp_path):
    with wave.open(str(tmp_path / "sound.mp4"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(1600))
    with pytest.raises(InputError, match="no picture"):
        VideoReader(tmp_path / "sound.mp4")


@pytest.mark.parametrize(("name", "data"), [("empty.mp4", b""), ("notes.txt", b"Practise slowly.\n" * 200)])
def test_what_is_not_video_is_refused(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=r"no picture|cannot be read as a video"):
        VideoReader(tmp_path / name)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        VideoReader(tmp_path / "gone.mp4")


def test_too_large_a_picture_is_refused(tmp_path):
    with pytest.raises(InputError, match="8200x16 is over the limits"):
        VideoReader(write(tmp_path / "huge.mp4", [0], rgb=np.zeros((16, 8200, 3), np.uint8)))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.mp4", "ffconcat version 1.0\nfile other.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nother.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_opens_no_other_file(tmp_path, name, text):
    write(tmp_path / "other.ts")
    (path := tmp_path / name).write_text(text)
    with av.open(str(path)) as unguarded:
        assert next(unguarded.decode(video=0)).width == 64
    with pytest.raises(InputError):
        times(path)
