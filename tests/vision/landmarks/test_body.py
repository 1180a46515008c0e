"""What is made of a body's joints. No simulated person is lifelike enough for the body models."""

import numpy as np
import pytest

from vision.landmarks.body import ELBOWS, WRISTS, Body
from vision.landmarks.hand import Sighting
from vision.landmarks.track import Track, by_side


def body(elbow_visibility=1.0):
    """Forearms that point up the picture, to wrists at (100, 200) and (300, 200)."""
    landmarks, visibility = np.zeros((33, 3), np.float32), np.ones(33, np.float32)
    for arm, x in enumerate((100, 300)):
        landmarks[[ELBOWS[arm], WRISTS[arm], 17 + arm, 19 + arm], :2] = [(x, y) for y in (300, 200, 180, 180)]
    visibility[list(ELBOWS)] = elbow_visibility
    return Body(landmarks, visibility)


def tracked(x, rightness, person):
    """A hand 70 pixels long, with its wrist at (x, 200)."""
    landmarks = np.column_stack([np.full(21, x), np.linspace(200, 130, 21), np.zeros(21)])
    hand = Sighting(landmarks.astype(np.float32), 1.0, rightness)
    track = Track(hand, 0, hand.crop, rightness=rightness)
    track.join(person, hand)
    return track


def test_a_hand_is_sought_beyond_the_wrist():
    crop = body().hand_crop(1)
    assert crop.up == pytest.approx(-1j)
    assert crop.centre.real == 300
    assert 200 - crop.side_px / 2 < crop.centre.imag < 200


def test_an_elbow_is_given_only_if_it_is_seen_and_its_arm_ends_in_the_hand():
    assert tracked(305, 1, body()).elbow.tolist() == [300, 300]
    assert tracked(305, 1, body(elbow_visibility=0.4)).elbow is None
    assert tracked(200, 1, body()).elbow is None


@pytest.mark.parametrize(("rightness", "side"), [(-0.2, 1), (-0.95, 0)])
def test_the_arm_settles_a_doubt_but_not_a_plain_view(rightness, side):
    track = tracked(300, rightness, body())
    assert by_side([track], []).index(track) == side
