from contextlib import suppress
from functools import partial

import numpy as np
import pytest

from tests import mocap_files
from vision.errors import InputError
from vision.movement.studies.mocap import files
from vision.movement.studies.mocap.capture import find_marker
from vision.movement.studies.mocap.files import parse_capture

NAMES = ["head", "neck"]
PATHS = np.random.default_rng(0).uniform(-900, 900, (2, 12, 3)).round(1)
PATHS[1, 4:6] = np.nan
WRITERS = [mocap_files.binary, mocap_files.qualisys, mocap_files.vicon, mocap_files.trc, mocap_files.plain]


@pytest.mark.parametrize("write", [*WRITERS, partial(mocap_files.qualisys, header=False)])
def test_each_form_gives_millimetres_gaps_and_its_own_times(write):
    capture = parse_capture(write(NAMES, PATHS, 50, first=101))
    assert (capture.names, capture.unit, capture.warnings) == (("head", "neck"), "mm", ())
    np.testing.assert_allclose(capture.times_s, 2 + np.arange(12) / 50)
    np.testing.assert_allclose(capture.positions, PATHS, atol=0.01)


@pytest.mark.parametrize("header", [True, False])
def test_qualisys_with_no_column_of_times_goes_by_its_rate(header):
    capture = parse_capture(mocap_files.qualisys(NAMES, PATHS, 50, header=header, clock=False))
    assert capture.times_s[-1] == pytest.approx(11 / 50)
    np.testing.assert_allclose(capture.positions, PATHS, atol=0.01)


@pytest.mark.parametrize("write", [mocap_files.qualisys, mocap_files.trc])
def test_a_file_saved_again_by_a_german_spreadsheet_is_the_same(write):
    data = b"\xef\xbb\xbf" + write(NAMES, PATHS, 50).replace(b"\t", b";").replace(b".", b",")
    np.testing.assert_allclose(parse_capture(data).positions, PATHS, atol=0.01)


def test_a_file_that_ends_early_says_so():
    data = b"\r\n".join(mocap_files.trc(NAMES, PATHS, 50).split(b"\r\n")[:-4])
    assert "9 of the 12 frames" in parse_capture(data).warnings[0]


def test_markers_of_one_name_are_told_apart_and_a_subject_may_be_left_out():
    capture = parse_capture(mocap_files.vicon(["a", "a", "Ann:Head"], PATHS[[0, 1, 0]], 50))
    assert capture.names == ("a #1", "a #2", "Ann:Head")
    assert find_marker(capture.names, "head") == "Ann:Head"


def test_a_flat_table_with_no_unit_is_read_and_says_so():
    capture = parse_capture(b"t,x,y,note\n0,1,2,a\n0.1,3,4,b\n")
    assert capture.path("marker").tolist() == [[1, 2, 0], [3, 4, 0]]
    assert capture.unit == "" and "no unit" in capture.warnings[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not C3D"),
        (b"time_s,loudness\n0,1\n", "no columns of a marker"),
        (b"time,x,y\n0,1,1\n10,2,2\n20,3,3\n", "time_ms"),
        (b"time_s,x,y\n0,1,1\n0.1,2,2\n0.1,3,3\n", "line 4"),
        (b"time_s,x,y\n0,1,1\n0.1,oops,2\n", "line 3"),
        (b"time_s,x,y\n0,,\n0.1,,\n", "ever seen"),
        (b"time_s,a_x_mm,a_y_m\n0,1,1\n", "same unit"),
        (b"\x02P" + bytes(600), "damaged C3D"),
        (mocap_files.qualisys(NAMES, PATHS, 50).replace(b"3D", b"6D"), "6D"),
        (mocap_files.vicon(NAMES, PATHS, 0), "rate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        parse_capture(data)


def test_a_file_over_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_CAPTURE_BYTES", 10)
    (tmp_path / "long.csv").write_bytes(bytes(11))
    with pytest.raises(InputError, match="over the limit"):
        files.read_capture(tmp_path / "long.csv")


@pytest.mark.parametrize("write", WRITERS)
def test_a_damaged_file_is_refused_or_read_as_a_sound_capture(write):
    rng, whole = np.random.default_rng(1), write(NAMES, PATHS, 50)
    for _ in range(150):
        data = bytearray(whole[: rng.integers(len(whole) // 4, 2 * len(whole))])
        for place in rng.integers(len(data), size=rng.integers(4)):
            data[place] = rng.choice(list(b'\0\t\n",;-9e\xff'))
        with suppress(InputError):
            capture = parse_capture(bytes(data))
            assert capture.positions.shape == (len(capture.names), len(capture.times_s), 3)
            assert (np.diff(capture.times_s) > 0).all() and not np.isinf(capture.positions).any()
