import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from vision.errors import InputError
from vision.io.tables.cells import MAX_TABLE_BYTES, write_table
from vision.io.tables.landmarks import COLUMNS, parse_landmarks

HAND = [str(100 + index) for index in range(63)]
RIGHT = ["time_s", *COLUMNS["right"]]


def csv(*rows):
    return "\n".join(",".join(row) for row in rows).encode()


@seed(1)
@settings(deadline=None, max_examples=30)
@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=5), st.integers(0, 99))
def test_a_written_table_reads_back_in_any_order_of_columns(tmp_path_factory, hidden, number):
    rng = np.random.default_rng(number)
    times_s = rng.uniform(0, 1, len(hidden)).cumsum()
    landmarks = rng.uniform(-100, 2000, (len(hidden), 2, 21, 3))
    landmarks[np.array(hidden)] = np.nan
    header, order = np.array(["time_s", *COLUMNS["left"], *COLUMNS["right"]]), rng.permutation(127)
    rows = np.column_stack([times_s, landmarks.reshape(-1, 126)])
    write_table(path := tmp_path_factory.mktemp("table") / "hands.csv", header[order], rows[:, order])
    table = parse_landmarks(path.read_bytes())
    np.testing.assert_allclose(table.times_s, times_s, atol=1e-6)
    np.testing.assert_allclose(table.landmarks, landmarks, atol=1e-3)


def test_a_spreadsheets_table_of_one_hand_is_read():
    text = "Take 3\r\n" + ";".join(RIGHT).upper() + "\r\n0,5;" + ";".join(f"{cell},25" for cell in HAND)
    table = parse_landmarks(text.encode("utf-8-sig"))
    assert table.times_s.tolist() == [0.5]
    assert np.isnan(table.landmarks[0, 0]).all()
    assert table.landmarks[0, 1, 1].tolist() == [103.25, 104.25, 105.25]


def test_other_columns_may_hold_anything_and_a_long_take_is_not_too_long():
    notes = ["la " * 40_000, "3b"]
    data = csv([*RIGHT, "note", "note"], *([str(time_s), *HAND, *notes] for time_s in range(150)))
    assert len(data) > MAX_TABLE_BYTES
    assert parse_landmarks(data).landmarks[-1, 1, 0].tolist() == [100, 101, 102]


def test_part_of_a_hand_or_all_zeros_is_not_seen():
    table = parse_landmarks(csv(RIGHT, ["0", *HAND], ["1", *HAND[:30]], ["2", *["0"] * 63], ["3"]))
    assert np.isnan(table.landmarks[:, 1]).sum(axis=(1, 2)).tolist() == [0, 63, 63, 63]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["time_s", "x", "y"], ["0", "1", "2"]], "no hand landmarks"),
        ([RIGHT], "no rows"),
        ([RIGHT[:-1], ["0", *HAND[:-1]]], "no column right_20_z"),
        ([[*RIGHT, "right_0_x"], ["0", *HAND, "1"]], "2 columns named right_0_x"),
        ([RIGHT, ["0", *HAND[:-1]]], "right_20_z is empty"),
        ([RIGHT, ["1", *HAND], ["0.5", *HAND]], "line 3: time runs backwards"),
        ([RIGHT, ["", *HAND]], "line 2: time_s is empty"),
        ([RIGHT, ["1700000000", *HAND]], "line 2: time_s is 1700000000"),
        ([RIGHT, ["0", "wrist", *HAND[1:]]], "line 2: right_0_x must be a plain number"),
        ([RIGHT, ["0", "1e9", *HAND[1:]]], "line 2: right_0_x is too large"),
        ([RIGHT, ["0", *["0.5"] * 63]], "not in pixels"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(rows, message):
    with pytest.raises(InputError, match=message):
        parse_landmarks(csv(*rows))


@seed(2)
@settings(deadline=None)
@given(st.integers(0, 1300), st.integers(0, 9), st.text('0123456789,.-e"\n x', max_size=6))
def test_a_spoilt_table_gives_whole_hands_or_one_line(start, length, text):
    data = csv(RIGHT, ["0", *HAND], ["1", *HAND])
    try:
        table = parse_landmarks(data[:start] + text.encode() + data[start + length :])
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert set(np.isfinite(table.landmarks).sum(axis=(2, 3)).flat) <= {0, 63}
        assert (np.diff(table.times_s) >= 0).all()
