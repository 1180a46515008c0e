from dataclasses import replace

import numpy as np

from tests.vision.io.samples import raw_frame, trimmed
from vision.io.drawing.shading import picture
from vision.io.images import jpeg, read_colour


def scene(extra=None):
    depth, exact = np.full((47, 63), 700), np.zeros((12, 16), bool)
    depth[20:30, 20:30], exact[4:9, 4:9] = 650, True
    if extra:
        depth[:8, :8] = extra
    return trimmed(depth, exact)


def test_colour_is_shown_where_there_is_one():
    frame = raw_frame(colour=True)
    np.testing.assert_allclose(read_colour(jpeg(picture(frame))), frame.colour, atol=4)


def test_a_hand_stands_out_from_the_keys_with_a_sharp_edge():
    rgb = picture(scene()).astype(int)
    assert rgb.shape == (47, 63, 3)
    assert rgb[25, 21].sum() - rgb[25, 18].sum() > 150


def test_something_coming_into_view_changes_nothing_elsewhere():
    np.testing.assert_array_equal(picture(scene(extra=300))[18:], picture(scene())[18:])


def test_coarse_blocks_have_no_hard_edges():
    row = picture(scene(extra=650))[1, :20, 0].astype(int)
    assert np.abs(np.diff(row)).max() < np.ptp(row) / 4


def test_an_untrimmed_or_empty_frame_is_shaded_too():
    frame = raw_frame()
    assert picture(frame)[6, 15].sum() < picture(frame)[20, 15].sum()
    assert picture(replace(frame, depth=np.zeros_like(frame.depth))).max() < 60
