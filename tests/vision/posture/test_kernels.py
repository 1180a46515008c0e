import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from vision.posture.depth.descriptors import hog, honv
from vision.posture.depth.segment.features import FEATURES, feature_table
from vision.posture.depth.segment.forest import VOTES, Forest
from vision.posture.depth.segment.planes import fit_plane
from vision.posture.depth.segment.relief import Relief

quick = settings(derandomize=True, max_examples=25, deadline=None)


@pytest.fixture
def relief(studio):
    room = studio(tilt_deg=30, turn_deg=115)
    shot = room.shoot(room.both())
    return Relief.of(shot.frame, shot.view.surface)


@pytest.mark.parametrize("kind", FEATURES)
def test_the_forest_agrees_with_scikit_learn(relief, kind):
    offsets_mm, pixels = FEATURES[kind](), relief.grid(9, -90, 280)
    table = feature_table(relief, offsets_mm, pixels)
    targets = np.random.default_rng(0).uniform(0.2, 1, (len(pixels), VOTES))
    trees = [
        DecisionTreeRegressor(max_depth=9, max_features=5, random_state=n).fit(table, targets)
        for n in range(4)
    ]
    votes = Forest.from_trees(offsets_mm, [tree.tree_ for tree in trees]).vote(relief, pixels)
    assert votes == pytest.approx(np.mean([tree.predict(table) for tree in trees], axis=0), abs=0.01)


def test_a_feature_is_the_rise_at_an_offset_along_the_surface(relief):
    pixels, offset_mm = relief.grid(9, -90, 280), np.array([30, -45, 0], np.float32)
    places_mm = relief.places_mm(pixels)
    rise_mm = np.clip(relief.heights_at(places_mm + offset_mm) - np.rint(places_mm[:, 2]), -127, 127)
    features = feature_table(relief, offset_mm[None, None, :2], pixels)[:, 0]
    assert np.mean(np.maximum(features, -127) == rise_mm) > 0.98


@quick
@given(st.floats(-0.6, 0.6), st.floats(-0.6, 0.6), st.integers(0, 100))
def test_a_plane_is_found_among_twice_as_many_other_points(a, b, seed):
    rng = np.random.default_rng(seed)
    points = rng.uniform(-300, 300, (1500, 3))
    points[:500, 2] = points[:500, :2] @ [a, b] + 40 + rng.normal(0, 1, 500)
    plane = fit_plane(points, np.ones(1500), 4, 60, rng)
    assert plane[:2] == pytest.approx([a, b], abs=0.005)
    assert plane[2] == pytest.approx(40, abs=0.5)


@quick
@given(st.integers(0, 7), st.integers(0, 3))
def test_a_slope_falls_in_the_bin_of_its_direction_and_steepness(azimuth, zenith):
    turn, slope = azimuth * np.pi / 4, np.tan((zenith + 0.5) * np.pi / 8)
    rows, columns = np.mgrid[:24, :24]
    heights = (slope * (columns * np.cos(turn) + rows * np.sin(turn))).astype(np.float32)
    middle = honv(heights, np.ones_like(heights)).reshape(9, 4, 8)[4]
    assert middle[zenith, azimuth] ** 2 == pytest.approx(64 / 72, abs=0.02)
    gradients = hog(heights, np.ones_like(heights), orientations=8, block=1).reshape(9, 8)[4]
    assert gradients.argmax() == azimuth


@quick
@given(st.integers(0, 1000), st.sampled_from([1, 2, 3]))
def test_each_block_is_l1_sqrt_normalised(seed, block):
    heights = np.random.default_rng(seed).normal(0, 30, (32, 32)).astype(np.float32)
    blocks = hog(heights, np.ones_like(heights), block=block).reshape((5 - block) ** 2, -1)
    assert (blocks**2).sum(axis=1) == pytest.approx(1, abs=0.01)
