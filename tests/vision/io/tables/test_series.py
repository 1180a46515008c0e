import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.errors import InputError
from vision.io.tables import series as series_table
from vision.io.tables.series import SeriesSource, parse_series

CLEAN = "time_s,x,y\n0,1.5,-2\n0.25,,1e3\n0.5,1.125,4\n"
VALUES = [[1.5, -2], [np.nan, 1000], [1.125, 4]]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        "\ufeffMy take\n\n" + CLEAN.replace("time_s,x,y", "Time (s), X ,Y").replace("\n0.5", "\n,,\n0.5"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",,", ",NA,"),
        CLEAN.replace(",,", ",NaN,"),
        ",time_s,x,y\n1,0,1.5,-2\n2,0.25,,1e3\n3,0.5,1.125,4\n",
    ],
)
def test_a_table_as_people_save_it_gives_the_same_numbers(text):
    table, words = parse_series(text.encode(), ["x", "y"])
    assert (table.names, table.times_s.tolist(), words) == (("x", "y"), [0, 0.25, 0.5], [])
    np.testing.assert_array_equal(table.values, VALUES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A title\ntime_s,x\n0,1\n", r"no column y: its header \(line 2\)"),
        (CLEAN + "0.4,1,1\n", "line 5: time runs backwards"),
        (CLEAN + ",1,1\n", "line 5: time_s is empty"),
        (CLEAN + "1,high,1\n", "line 5: x must be a plain number"),
        (CLEAN + "1,1e999,1\n", "line 5: x is over the limit"),
        (CLEAN + '1,"1,250",1\n', "line 5: x is 1,250, which may mean"),
        ("time_s;x;y\n0,5;1.250;1\n", "line 2: x is 1.250, which may mean"),
        ("time_s,x,y,z\n0,1,1,2\n1,1,1,two\n", "line 3: z must be a plain number"),
        ("time_s,x,y,z,Z\n0,1,1,1,1\n", "two columns named z"),
        ("time_s,x,y\n", "no rows"),
    ],
)
def test_a_bad_table_gets_its_cause_and_line(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_series(text.encode(), ["x", "y"])


def test_columns_of_words_are_left_out_by_name(tmp_path):
    (path := tmp_path / "series.csv").write_text("time_s,posture,height\n0,,1\n1,correct,2\n")
    [table] = source = SeriesSource(path)
    assert (table.names, source.warnings) == (("height",), ["Columns of words were left out: posture."])


cells = st.none() | st.integers(-(10**9), 10**9).map(lambda number: number / 10**4)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=30), st.sampled_from([",.", ";,", "\t."]))
def test_any_numbers_come_back_across_blocks(rows, marks):
    lines = [
        [f"{time_s:.4f}", *("" if cell is None else f"{cell:.4f}" for cell in row)]
        for time_s, row in enumerate(rows)
    ]
    text = "\n".join(marks[0].join(line).replace(".", marks[1]) for line in [["time_s", "a", "b"], *lines])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(series_table, "_BLOCK_CELLS", 12)
        np.testing.assert_array_equal(parse_series(text.encode())[0].values, np.array(rows, float))
