import json
import zipfile

import numpy as np
import pytest
from PIL import Image

from tests.vision.io.samples import raw_frame
from vision.errors import InputError
from vision.io import folder_or_zip
from vision.io.depth.folder import write_folder
from vision.io.formats import open_source
from vision.io.source import TruncatedError

FRAMES = [raw_frame(index, fps=10, colour=True) for index in range(5)]


@pytest.fixture
def take(tmp_path):
    write_folder(tmp_path / "take", FRAMES, 10)
    return tmp_path / "take"


def zipped(take, *renames, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(take.with_suffix(".ZIP"), "w", compression) as archive:
        for file in sorted(take.rglob("*.*"), reverse=True):
            for rename in renames or [str]:
                archive.writestr(rename(file.relative_to(take).as_posix()), file.read_bytes())
    return take.with_suffix(".ZIP")


def assert_is_the_take(source):
    for frame, expected in zip(source, FRAMES, strict=True):
        assert (frame.time_s, frame.camera) == (expected.time_s, expected.camera)
        np.testing.assert_array_equal(frame.depth, expected.depth, strict=True)
        np.testing.assert_array_equal(frame.colour, expected.colour, strict=True)
    assert source.warnings == []


def test_a_folder_comes_back_as_written_with_progress(take):
    source = open_source(take)
    assert_is_the_take(source)
    assert [source.progress for _ in source] == [0.2, 0.4, 0.6, 0.8, 1]


@pytest.mark.parametrize(
    "renames",
    [
        [str],
        ["Desktop/Anna’s take/{}".format],  # noqa: RUF001
        [str.upper],
        [lambda name: "take\\" + name.replace("/", "\\")],
        [lambda name: name.replace("colour", "color").replace("00000", "")],
        ["take/{}".format, lambda name: "__MACOSX/" + "/._".join(f"take/{name}".rsplit("/", 1))],
    ],
)
def test_a_zip_is_read_as_people_zip(take, renames):
    assert_is_the_take(open_source(zipped(take, *renames)))


def test_missing_numbers_keep_true_times(take):
    for number in (0, 2, 3):
        (take / "depth" / f"{number:06}.png").unlink()
    source = open_source(take)
    assert [frame.time_s for frame in source] == [0, 0.3]
    assert "missing from the numbering: 2" in source.warnings[0]


def test_a_damaged_depth_picture_ends_the_take_by_name(take):
    file = take / "depth" / "000003.png"
    file.write_bytes(file.read_bytes()[:100])
    seen = []
    with pytest.raises(TruncatedError, match=r"frame 3, at 0\.20 s: depth/000003\.png"):
        seen.extend(open_source(take))
    assert len(seen) == 3


def test_a_damaged_colour_picture_costs_only_itself(take):
    (take / "colour" / "000001.png").write_bytes(b"")
    source = open_source(take)
    assert [frame.colour is None for frame in source] == [False, True, False, False, False]
    assert len(source.warnings) == 1


@pytest.mark.parametrize(
    ("mode", "size", "cause"),
    [("L", (64, 48), "16-bit"), ("I;16", (32, 48), "32x48, but camera"), ("1", (10000, 10000), "limit")],
)
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_the_wrong_kind_of_depth_picture_is_named(take, mode, size, cause):
    Image.new(mode, size).save(take / "depth" / "000000.png")
    with pytest.raises(InputError, match=cause) as caught:
        list(open_source(take))
    assert not isinstance(caught.value, TruncatedError)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"fps": 0}, "fps"),
        ({"fx": "sixty"}, "fx must be a number"),
        ({"cy": float("nan")}, "cy must be a number"),
        ({"depth_unit_m": 1}, "metres"),
        ({"width": 100000}, "limits"),
    ],
)
def test_an_impossible_camera_is_named(take, change, cause):
    file = take / "camera.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(InputError, match=f"camera.json: .*{cause}"):
        open_source(take)


@pytest.mark.parametrize(("text", "cause"), [("{", "not JSON"), ("[]", "width is missing")])
def test_a_broken_camera_file_is_named(take, text, cause):
    (take / "camera.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        open_source(take)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.zip", b"Dear parents,", "no zip"),
        ("a.camit", b"Dear parents,", "not a CAMIT packet"),
        ("a.txt", b"Dear parents,", "no column time_s"),
        ("a.doc", b"Dear parents,", "cannot be read as a video"),
        ("a.bag", b"", "empty"),
    ],
)
def test_a_foreign_file_is_refused(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        list(open_source(tmp_path / name))


def test_a_wrong_path_is_refused(take):
    with pytest.raises(InputError, match="no such file"):
        open_source(take / "nothing")
    with pytest.raises(InputError, match=r"no camera\.json"):
        open_source(take / "depth")


def test_a_zip_of_several_takes_is_refused(take):
    with pytest.raises(InputError, match="2 frame folders"):
        open_source(zipped(take, "a/{}".format, "b/{}".format))


def test_a_zip_that_cannot_be_unpacked_in_bounded_memory_is_refused(take):
    with pytest.raises(InputError, match="Deflate"):
        open_source(zipped(take, compression=zipfile.ZIP_BZIP2))


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_UNPACKED_BYTES", "MAX_FILES"])
def test_a_zip_past_a_limit_is_refused(take, monkeypatch, limit):
    monkeypatch.setattr(folder_or_zip, limit, 10)
    with pytest.raises(InputError, match="limit"):
        open_source(zipped(take))


def test_a_zip_damaged_anywhere_gives_frames_or_a_clear_error(take):
    path = zipped(take)
    whole, causes = path.read_bytes(), set()
    for at in np.random.default_rng(0).integers(len(whole), size=200):
        path.write_bytes(whole[:at] + b"\xff" + whole[at + 1 :])
        try:
            assert list(open_source(path))
        except InputError as error:
            causes.add(type(error))
    assert causes == {InputError, TruncatedError}
