from dataclasses import replace

import numpy as np
import pytest

from vision.conducting import api
from vision.conducting.palms import networks
from vision.conducting.palms.rebuild import rebuild
from vision.frame import ColourFrame
from vision.io.packets.codec import Encoder, decode
from vision.simulate.conducting.cameras import in_colour, in_depth
from vision.simulate.piano.pianist import Passage, perform

TIMES_S = np.arange(6) / 5
PALMS_M = np.array(
    [[(0.25, -0.25, -0.3), (-0.2 + 0.15 * np.sin(5 * t), 0.15 * np.cos(4 * t), -0.35)] for t in TIMES_S]
)


@pytest.mark.parametrize("turn_deg", [0, 40])
def test_each_palm_is_found_in_depth_on_its_own_side(turn_deg):
    errors_m = []
    for seed in range(4):
        trim = api.trimmer()
        for shot in in_depth(seed, TIMES_S, PALMS_M, turn_deg=turn_deg):
            errors_m.append(np.linalg.norm(trim(shot.frame).pose.palms_m - shot.palms_m, axis=1))
    assert np.median(errors_m) < 0.02
    assert np.mean(np.array(errors_m) < 0.06) > 0.95


def test_the_pose_and_a_rough_picture_come_back_from_a_packet():
    frame = api.trimmer()(next(in_depth(0, TIMES_S, PALMS_M, picture=(424, 238))).frame)
    back = decode(Encoder().encode(frame))
    assert np.isfinite(frame.pose.palms_m).all()
    np.testing.assert_equal(vars(back.pose), vars(frame.pose))
    np.testing.assert_array_equal(back.depth, frame.depth)


def test_no_palm_is_invented_where_nobody_stands():
    keyboard = next(perform(0, [Passage(0.1, "correct", "correct")])).frame
    noise = np.random.default_rng(0).integers(0, 4000, keyboard.depth.shape, np.uint16)
    for depth in (keyboard.depth, noise, noise * 0, noise * 0 + 2000):
        assert np.isnan(api.trimmer()(replace(keyboard, depth=depth)).pose.palms_m).all()


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_right_palm_is_followed_in_colour(landmark_models, mirrored):
    trim, found_m = api.trimmer(mirrored=mirrored), []
    for frame in in_colour(TIMES_S, PALMS_M):
        rgb = frame.picture()[:, :: -1 if mirrored else 1].copy()
        found_m.append(trim(ColourFrame(frame.time_s, frame.size, rgb.view)).pose.palms_m[1])
    assert np.corrcoef(np.array(found_m)[:, 1], PALMS_M[:, 1, 1])[0, 1] > 0.95


def test_the_networks_can_be_rebuilt(tmp_path):
    rebuild(tmp_path, conductors=20, passes=4)
    for name in ("seeker", "placer"):
        ours, shipped = (np.load(folder / f"{name}.npz") for folder in (tmp_path, networks.FOLDER))
        assert {key: ours[key].shape for key in ours} == {key: shipped[key].shape for key in shipped}
