"""The real models, on simulated hands."""

from functools import cache

import cv2
import numpy as np
import pytest

from vision.landmarks.body import BodyTracker
from vision.landmarks.tracker import SIDES, HandTracker
from vision.simulate.piano.pianist import Passage
from vision.simulate.piano.webcam import film

pytestmark = pytest.mark.usefixtures("landmark_models")

FPS = 15
NEAR_PX = 20


@cache
def stills(viewpoint="above", left="correct", right="flat_hands"):
    return list(film(0, [Passage(0.4, left, right)], FPS, viewpoint=viewpoint))


def seen(hands):
    return [side for side in SIDES if hands[side] is not None]


def error_px(hand, joints_px):
    return np.linalg.norm(hand[::4, :2] - joints_px, axis=1).mean()


def watch(pictures, tracker=None):
    tracker = tracker or HandTracker()
    return [tracker.track(index / FPS, rgb) for index, rgb in enumerate(pictures)]


def alone(side):
    """A picture of one hand, where the hand is in it, and the truth about it."""
    still = stills(**{"right" if side == "left" else "left": None})[0]
    return still.rgb, (still.rgb[..., :1] > still.rgb[..., 2:] + 30.0), still.joints_px[side]


def empty():
    return stills(left=None, right=None)[0].rgb


@pytest.mark.parametrize("viewpoint", ["above", "left", "right"])
def test_both_hands_are_followed_on_their_sides(viewpoint):
    looks = watch(still.rgb for still in stills(viewpoint))
    for still, hands in zip(stills(viewpoint)[2:], looks[2:], strict=True):
        for side in SIDES:
            assert (hands[side].shape, hands[side].dtype) == ((21, 3), np.float32)
            wrist, _, _, middle_tip, *_ = joints_px = still.joints_px[side]
            assert error_px(hands[side], joints_px) < 0.15 * np.linalg.norm(middle_tip - wrist)
        assert hands.elbows == {"left": None, "right": None}


@pytest.mark.parametrize(("turn_deg", "scale"), [(90, 1), (180, 1), (230, 1), (0, 0.3)])
def test_the_camera_may_be_turned_or_far_away(turn_deg, scale):
    matrix = cv2.getRotationMatrix2D((320, 240), turn_deg, scale)
    hands = watch(cv2.warpAffine(still.rgb, matrix, (640, 480)) for still in stills())[-1]
    for side, joints_px in stills()[-1].joints_px.items():
        assert error_px(hands[side], joints_px @ matrix[:, :2].T + matrix[:, 2]) < NEAR_PX * scale


def test_a_dim_room_will_do():
    assert seen(watch(still.rgb // 6 for still in stills())[-1]) == ["left", "right"]


def test_mirrored_pictures_give_the_players_own_sides():
    hands = watch((still.rgb[:, ::-1] for still in stills()), HandTracker(mirrored=True))[-1]
    for side, joints_px in stills()[-1].joints_px.items():
        assert error_px(hands[side], joints_px * [-1, 1] + [640, 0]) < NEAR_PX


@pytest.mark.parametrize("side", SIDES)
def test_one_hand_is_known_by_its_shape_wherever_it_plays(side):
    far_over = np.roll(alone(side)[0], 280 if side == "left" else -280, axis=1)
    assert [seen(hands) for hands in watch([far_over] * 3)] == [[side]] * 3


def test_hands_keep_their_sides_when_one_crosses_over_the_other():
    under, _, under_px = alone("left")
    over, mask, over_px = alone("right")
    under, under_px = np.roll(under, 70, axis=1), under_px + np.array([70, 0])
    gap_px = round(over_px[0, 0] - under_px[0, 0])
    shifts = np.linspace(0, -2 * gap_px, 21).astype(int).tolist() + [-2 * gap_px] * 4
    looks = watch(np.where(np.roll(mask, x, axis=1), np.roll(over, x, axis=1), under) for x in shifts)
    for shift, hands in zip(shifts, looks, strict=True):
        assert error_px(hands["right"], over_px + np.array([shift, 0])) < 2 * NEAR_PX
    assert seen(looks[10]) == ["right"]
    assert error_px(looks[-1]["left"], under_px) < NEAR_PX


def test_a_second_left_hand_is_not_passed_off_as_the_right():
    rgb, mask, _ = alone("left")
    duet = np.where(np.roll(mask, 250, axis=1), np.roll(rgb, 250, axis=1), rgb)
    assert [seen(hands) for hands in watch([duet] * 3)] == [["left"]] * 3


def test_a_hand_that_leaves_is_gone_at_once_and_found_again():
    both = stills()[0].rgb
    looks = watch([both] * 2 + [alone("right")[0]] * 10 + [empty()] * 2 + [both] * 4)
    assert [seen(hands) for hands in looks[1:14]] == [["left", "right"]] + [["right"]] * 10 + [[]] * 2
    assert seen(looks[-1]) == ["left", "right"]


def test_following_two_hands_needs_no_detector():
    tracker = HandTracker()
    tracker.track(0, stills()[0].rgb)
    before = tracker.work
    for still in stills()[1:]:
        tracker.track(still.time_s, still.rgb)
    assert tracker.work - before == pytest.approx(2 * len(stills()[1:]))


def test_an_empty_keyboard_shows_nobody_and_costs_less_than_two_hands():
    tracker = HandTracker()
    assert not any(map(seen, watch([empty()] * 90, tracker)))
    assert tracker.work < 2 * 90
    assert BodyTracker().track(0, empty()) is None


def test_pictures_may_change_size_or_be_tiny():
    both = stills()[0].rgb
    looks = watch([both, np.zeros((1, 1, 3), np.uint8), *[cv2.resize(both, (320, 240))] * 3])
    assert seen(looks[1]) == []
    assert error_px(looks[-1]["left"], stills()[0].joints_px["left"] / 2) < NEAR_PX / 2


def test_a_far_smaller_hand_is_somebody_elses():
    rgb = alone("right")[0].copy()
    rgb[150:270, 160:320] = cv2.resize(alone("left")[0], (160, 120), interpolation=cv2.INTER_AREA)
    assert [seen(hands) for hands in watch([rgb] * 4)] == [["right"]] * 4
