from dataclasses import replace

import numpy as np
import pytest

from vision.frame import Camera, DepthFrame
from vision.simulate.piano.room import random_jumble, random_piano, random_table
from vision.simulate.render import Part


def f1(reading, shot, label):
    scored = (shot.frame.depth > 0) & (shot.parts != Part.FOREARM)
    found, truth = (reading.mask == label) & scored, (shot.mask == label) & scored
    return 2 * (found & truth).sum() / (found.sum() + truth.sum())


@pytest.mark.parametrize(
    ("turn_deg", "tilt_deg", "distance_mm", "picture", "furnish"),
    [
        (0, 0, 700, (640, 480), random_piano),
        (180, 35, 750, (640, 480), random_piano),
        (70, 20, 450, (640, 480), random_piano),
        (250, 10, 1000, (640, 480), random_piano),
        (130, 18, 700, (640, 480), random_table),
        (0, 10, 650, (320, 240), random_piano),
        (310, 10, 700, (1280, 720), random_piano),
    ],
)
def test_one_frame_is_enough_from_any_camera(
    studio, watcher, turn_deg, tilt_deg, distance_mm, picture, furnish
):
    room = studio(5, distance_mm, tilt_deg, turn_deg, furnish, picture)
    shot = room.shoot(room.both("low_wrists", "flat_hands"))
    reading = watcher(masks=True)(shot.frame)
    assert (reading.values["left_posture"], reading.values["right_posture"]) == ("low_wrists", "flat_hands")
    assert min(f1(reading, shot, 1), f1(reading, shot, 2)) > 0.9
    assert reading.values["distance_m"] == pytest.approx(distance_mm / 1000, abs=0.015)
    assert reading.values["tilt_deg"] == pytest.approx(tilt_deg, abs=2)
    for hand in shot.hands:
        assert reading.values[f"{hand.side}_wrist_height_mm"] == pytest.approx(hand.wrist[2], abs=7)
        assert reading.values[f"{hand.side}_arch_height_mm"] == pytest.approx(hand.knuckles[2], abs=6)


def test_a_low_wrist_bends_the_hand_back(studio, watcher):
    room = studio()
    values = watcher()(room.shoot(room.both("low_wrists", "correct")).frame).values
    assert values["left_wrist_angle_deg"] == pytest.approx(19, abs=7)
    assert values["right_wrist_angle_deg"] == pytest.approx(3, abs=7)


def test_the_depth_unit_makes_no_difference(studio, watcher):
    room = studio()
    frame = room.shoot(room.both()).frame
    depth_mm = np.rint(frame.depth * frame.camera.depth_unit_m * 1000).astype(np.uint16)
    coarse, fine = (
        watcher()(
            replace(
                frame, depth=depth_mm * np.uint16(n), camera=replace(frame.camera, depth_unit_m=0.001 / n)
            )
        )
        for n in (1, 8)
    )
    assert fine.values["left_wrist_height_mm"] == pytest.approx(
        coarse.values["left_wrist_height_mm"], abs=1.5
    )


@pytest.mark.parametrize(("side", "other"), [("left", "right"), ("right", "left")])
@pytest.mark.parametrize("x_mm", [-120, 120])
def test_a_lone_hand_is_known_by_its_shape_and_not_its_place(studio, watcher, side, other, x_mm):
    room = studio()
    values = watcher()(room.shoot([room.hand(side, x_mm)]).frame).values
    assert (values[f"{side}_state"], values[f"{other}_state"]) == ("judged", "unseen")
    assert values[f"{other}_wrist_height_mm"] is None


def test_touching_hands_are_parted(studio, watcher):
    room = studio()
    apart_mm = 55 * room.scene.anatomy.size
    shot = room.shoot(
        [room.hand("left", -apart_mm, thumb_deg=15), room.hand("right", apart_mm, thumb_deg=15)]
    )
    reading = watcher(masks=True)(shot.frame)
    assert min(f1(reading, shot, 1), f1(reading, shot, 2)) > 0.85


def test_crossed_hands_keep_their_sides(studio, watcher):
    room = studio()
    slant = {"yaw_deg": 20, "arm_yaw_deg": 35}
    shot = room.shoot([room.hand("left", 90, arm_pitch_deg=15, **slant), room.hand("right", -90, **slant)])
    reading = watcher(masks=True)(shot.frame)
    assert min(f1(reading, shot, 1), f1(reading, shot, 2)) > 0.85


@pytest.mark.parametrize("furnish", [random_piano, random_table, random_jumble])
def test_no_hand_is_invented(studio, watcher, furnish):
    reading = watcher(masks=True)(studio(furnish=furnish).shoot([]).frame)
    assert not reading.marks
    assert not reading.mask.any()


def test_a_surface_is_found_before_anybody_plays(studio, watcher):
    values = watcher()(studio().shoot([]).frame).values
    # With no fingers to go by, the desk under this keyboard is as good a surface as its keys.
    assert (values["setup"], values["distance_m"]) == ("ok", pytest.approx(0.735, abs=0.05))


@pytest.mark.parametrize(
    ("distance_mm", "tilt_deg", "problem"), [(1300, 5, "too_far"), (700, 52, "too_tilted")]
)
def test_a_badly_placed_camera_is_named_and_nothing_is_judged(
    studio, watcher, distance_mm, tilt_deg, problem
):
    room = studio(distance_mm=distance_mm, tilt_deg=tilt_deg)
    values = watcher()(room.shoot(room.both()).frame).values
    assert (values["setup"], values["left_posture"], values["right_posture"]) == (problem, None, None)


@pytest.mark.parametrize("size", [(1, 1), (3, 50), (97, 61), (640, 480)])
@pytest.mark.parametrize("unit_m", [0.0001, 0.001, 0.01])
def test_blank_flat_and_random_pictures_give_no_verdict(watcher, size, unit_m):
    camera, rng = Camera(*size, 400, 400, size[0] / 2, size[1] / 2, unit_m), np.random.default_rng(0)
    watch = watcher(masks=True)
    for time_s, (low, high) in enumerate(
        [(0, 1), (700, 701), (65535, 65536), (0, 65536), (1, 3), (600, 800)]
    ):
        reading = watch(DepthFrame(time_s, camera, rng.integers(low, high, size[::-1]).astype(np.uint16)))
        assert (reading.values["left_posture"], reading.values["right_posture"]) == (None, None)
