import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.frame import Camera
from vision.posture.depth.segment.relief import Relief
from vision.simulate.piano.hand import Anatomy, Pose, build_hand
from vision.simulate.piano.pianist import Passage, perform
from vision.simulate.piano.postures import SHAPES
from vision.simulate.render import Part, View, capsule, render

quick = settings(derandomize=True, max_examples=25, deadline=None)
CAMERA = Camera(101, 101, 200, 200, 50, 50, 0.001)


@quick
@given(st.floats(0, 35), st.floats(0, 360), st.floats(0, 360))
def test_a_box_is_as_far_away_as_the_camera_was_put(tilt_deg, lean_deg, turn_deg):
    view = View.aimed(CAMERA, np.zeros(3), 600, tilt_deg, lean_deg, turn_deg)
    assert render(view, [(-50, 50, -50, 50, -10, 0, Part.SURFACE)], []).depth_mm[50, 50] == pytest.approx(600)


@quick
@given(st.floats(0, 50), st.floats(5, 30))
def test_a_sloping_limb_has_its_true_thickness(slope_deg, radius):
    along = 100 * np.array([np.cos(np.radians(slope_deg)), 0, np.sin(np.radians(slope_deg))])
    canvas = render(
        View.aimed(CAMERA, np.zeros(3), 600, 0, 0, 0), [], [capsule(-along, along, radius, radius, 1)]
    )
    assert 600 - canvas.depth_mm[50, 50] == pytest.approx(radius / np.cos(np.radians(slope_deg)), rel=0.02)


@quick
@given(st.integers(0, 1000), st.sampled_from(list(SHAPES)), st.sampled_from(["left", "right"]))
def test_a_hand_has_its_posture_its_fingers_on_the_keys_and_its_thumb_inwards(seed, posture, side):
    anatomy = Anatomy.random(np.random.default_rng(seed))
    hand = build_hand(anatomy, Pose(*SHAPES[posture]), side, 0, 40)
    assert [hand.wrist[2], hand.knuckles[2]] == pytest.approx(SHAPES[posture][:2] * anatomy.size, abs=2.5)
    assert hand.tips[1:4, 2] == pytest.approx(0.8 * anatomy.finger_radius * anatomy.size, abs=1)
    assert (hand.tips[0, 0] > hand.tips[4, 0]) == (side == "left")


def test_a_take_is_repeatable_and_its_keys_lie_on_its_true_surface():
    [first], [again] = (list(perform(7, [Passage(1, "correct", None)], fps=1)) for _ in range(2))
    assert np.array_equal(first.frame.depth, again.frame.depth)
    keys = (first.parts == Part.SURFACE) & (first.frame.depth > 0)
    assert abs(np.median(Relief.of(first.frame, first.view.surface).height_mm[keys])) <= 1
    assert set(np.unique(first.mask)) == {0, 1}
