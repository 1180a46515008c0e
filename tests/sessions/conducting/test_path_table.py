import numpy as np
import pytest

from sessions.conducting.path_table import pictures
from vision.frame import TableFrame
from vision.io.drawing.annotate import GROUND


def drawn_columns(rgb):
    columns = np.flatnonzero((rgb != GROUND).any(axis=(0, 2))) / rgb.shape[1]
    return (round(columns[0], 1), round(columns[-1], 1)) if len(columns) else None


@pytest.mark.parametrize(("last_s", "width"), [(60, 480), (6000, 240)])
def test_a_trail_fades_breaks_where_the_palm_was_lost_and_is_smaller_in_a_long_take(last_s, width):
    times_s, x = np.array([0, 1, 2, 2.1, 2.2, last_s]), np.array([0, 1, 2, np.nan, 1, 0])
    drawn = list(pictures(TableFrame(("x", "y"), times_s, np.column_stack([x, 0 * x]))))
    assert {rgb.shape[1] for rgb in drawn} == {width}
    expected = [(0.1, 0.1), (0.1, 0.5), (0.5, 0.9), None, (0.5, 0.5), (0.1, 0.1)]
    assert [drawn_columns(rgb) for rgb in drawn] == expected
