import cmath

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from vision.landmarks.crop import Crop

# Each pixel holds its own column and row.
RAMP = np.dstack([*np.meshgrid(np.arange(250), np.arange(200)), np.zeros((200, 250))]).astype(np.uint8)


@seed(1)
@settings(deadline=None)
@given(st.floats(80, 170), st.floats(80, 120), st.floats(5, 110), st.floats(0, 7), st.booleans())
def test_each_pixel_of_a_cut_comes_from_where_the_crop_says(x, y, side_px, angle, flipped):
    crop = Crop(complex(x, y), side_px, cmath.rect(1, angle), flipped)
    steps = (np.arange(16) + 0.5) / 16
    points = crop.to_picture(np.dstack(np.meshgrid(steps, steps)))
    np.testing.assert_allclose(
        crop.cut(RAMP, 16)[..., :2] + 0.5, np.dstack([points.real, points.imag]), atol=0.6
    )


def test_the_top_of_a_crop_lies_the_way_that_is_up():
    crop = Crop(100 + 50j, 20, up=1)
    assert crop.to_picture(np.array([[0.5, 0], [1, 0.5]])) == pytest.approx([110 + 50j, 100 + 60j])
