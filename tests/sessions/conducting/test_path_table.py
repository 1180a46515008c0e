import numpy as np
import pytest

from sessions.conducting.path_table import pictures
from vision.frame import TableFrame
from vision.io.drawing.annotate import GROUND


def drawn_columns(rgb):
    """The first and the last, as 0 (left), 1 (middle) or 2 (right)."""
    columns = np.flatnonzero((rgb != GROUND).any(axis=(0, 2))) / rgb.shape[1]
    return (round(2 * columns[0]), round(2 * columns[-1])) if len(columns) else None


@pytest.mark.parametrize(("last_s", "width"), [(60, 480), (6000, 240)])
def test_a_trail_fades_breaks_where_the_palm_was_lost_and_is_smaller_in_a_long_take(last_s, width):
    times_s, x = np.array([0, 1, 2, 2.1, 2.2, last_s]), np.array([0, 1, 2, np.nan, 1, 0])
    drawn = list(pictures(TableFrame(("x", "y"), times_s, np.column_stack([x, 0 * x]))))
    assert {rgb.shape[1] for rgb in drawn} == {width}
    expected = [(0, 0), (0, 1), (1, 2), None, (1, 1), (0, 0)]
    assert [drawn_columns(rgb) for rgb in drawn] == expected
