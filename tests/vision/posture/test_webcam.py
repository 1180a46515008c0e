from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.errors import InputError
from vision.frame import ColourFrame, Landmarks
from vision.io.packets.codec import Encoder, decode
from vision.posture import api
from vision.posture.depth.defaults import POSTURE_MODEL
from vision.posture.webcam.shape import WIDTH, shape_of
from vision.results import Span
from vision.simulate.piano.pianist import Passage
from vision.simulate.piano.webcam import film

NO_ELBOW = np.full(2, np.nan)
POSTURES = ["correct", "low_wrists", "flat_hands"]
FROM_ABOVE = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
MISTAKEN_DEPTH = np.array([[1, 0, 0], [0, 1, 1], [0, 0, 0.3]])


def hand(pitch_deg=5.0, bend_deg=35.0):
    """A hand about 180 pixels long, seen from the side and pointing to the right."""
    joints = [np.zeros(3)]
    for finger, depth in enumerate([-45, -30, -10, 10, 30]):
        turns = np.radians(pitch_deg - 20 * (finger == 0) - bend_deg * np.array([0, 0.6, 1.6, 2.2]))
        lengths = np.array([90, 45, 27, 21]) * (0.6 if finger == 0 else 1)
        steps = lengths[:, None] * np.stack([np.cos(turns), -np.sin(turns), 0 * turns], axis=1)
        joints += list(np.cumsum(steps, axis=0) + np.array([0, 0, depth]))
    return np.array(joints)


SHAPES = {"correct": hand(), "low_wrists": hand(45), "flat_hands": hand(0, 4)}


def frames(postures, seconds=2, seed=0, turn=None, place=(200, 200, 0), scale=1.0, brightness=0.8):
    rng = np.random.default_rng(seed)
    for index, posture in enumerate(np.repeat(postures, round(15 * seconds))):
        joints = np.full((2, 21, 3), np.nan, np.float32)
        shape = SHAPES[posture] if turn is None else SHAPES[posture] @ turn
        joints[1] = scale * (shape + rng.normal(0, 2, (21, 3))) + place
        landmarks = Landmarks(joints, np.full((2, 2), np.nan, np.float32), brightness)
        yield ColourFrame(index / 15, (640, 480), trimmed=True, landmarks=landmarks)


def analysed(frames, model=None):
    analyser = api.analyser(model)
    return [analyser.feed(frame) for frame in frames], analyser.finish()


def lesson_labels(seconds):
    return [Span(seconds * n, seconds * (n + 1), "both", posture) for n, posture in enumerate(POSTURES)]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    model = tmp_path_factory.mktemp("model") / "own.npz"
    api.train([api.examples(frames(POSTURES), lesson_labels(2))], model)
    return model


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.floats(0.2, 5),
    st.floats(-500, 500),
    st.sampled_from([(1, 1, 1), (-1, 1, 1), (1, 1, -1)]),
    st.integers(0, 99),
)
def test_features_do_not_depend_on_size_place_or_side(scale, shift, mirror, seed):
    joints = hand() @ np.array([[1, 0, 0], [0, 0.94, 0.34], [0, -0.34, 0.94]])
    joints += np.random.default_rng(seed).normal(0, 2, (21, 3))
    elbow = np.array([-200.0, 30])
    first = shape_of(joints, elbow).features
    moved = shape_of(joints * mirror * scale + shift, elbow * mirror[:2] * scale + shift).features
    assert len(first) == WIDTH
    assert moved == pytest.approx(first, abs=1e-4)


def test_the_wrist_s_angle_needs_the_forearm():
    assert shape_of(hand(30), np.array([-200.0, 0])).wrist_angle_deg == pytest.approx(30, abs=0.1)
    assert np.isnan(shape_of(hand(30), NO_ELBOW).wrist_angle_deg)


def test_landmarks_all_in_one_place_are_no_hand():
    assert shape_of(np.ones((21, 3)), NO_ELBOW) is None


def test_a_taught_student_is_judged_and_scored(taught):
    _, report = analysed(frames(POSTURES[::-1], seed=1, place=(350, 300, 0), scale=0.7), taught)
    assert [span.label for span in report.spans] == POSTURES[::-1]
    assert report.summary["score"] == pytest.approx(25, abs=9)
    assert report.summary["options"]["camera"] == "webcam"


def test_untaught_only_plain_faults_are_named_and_there_is_no_score():
    readings, report = analysed(frames(POSTURES))
    ends = [readings[index].values for index in (29, 59, 89)]
    assert [(v["right_state"], v["right_posture"]) for v in ends] == [
        ("untaught", None),
        ("judged", "low_wrists"),
        ("judged", "flat_hands"),
    ]
    assert ends[0]["right_finger_bend_deg"] == pytest.approx(56, abs=5)
    assert (ends[0]["left_state"], ends[0]["left_finger_bend_deg"]) == ("unseen", None)
    assert report.summary["score"] is None
    assert "needs examples" in report.summary["no_score_reason"]


@pytest.mark.parametrize("turn", [FROM_ABOVE, FROM_ABOVE @ MISTAKEN_DEPTH])
def test_from_above_no_height_is_given_and_no_fault_guessed(turn):
    readings = analysed(frames(POSTURES, turn=turn))[0][15:]
    assert {
        (r.values["view"], r.values["right_wrist_height_pct"], r.values["right_posture"]) for r in readings
    } == {("above", None, None)}


def test_a_view_other_than_the_taught_one_is_not_judged(taught):
    readings, report = analysed(frames(["correct"], 8, turn=FROM_ABOVE), taught)
    assert (readings[-1].values["setup"], readings[-1].values["right_posture"]) == ("other_view", None)
    assert report.summary["score"] is None


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({}, "ok"),
        ({"brightness": 0.1}, "too_dark"),
        ({"scale": 0.2}, "too_small"),
        ({"place": (540, 200, 0)}, "cut_off"),
    ],
)
def test_light_and_framing_are_checked(change, problem):
    assert analysed(frames(["correct"], **change))[0][-1].values["setup"] == problem


def test_a_model_is_not_used_on_the_other_kind_of_camera(taught, studio, watcher):
    with pytest.raises(InputError, match="taught on depth recordings, and cannot judge ordinary video"):
        analysed(frames(["correct"]), POSTURE_MODEL)
    frame = studio().shoot([]).frame
    with pytest.raises(InputError, match="taught on ordinary video, and cannot judge depth"):
        watcher(model=taught)(frame)
    assert watcher(if_suited=[taught])(frame).values["setup"] == "ok"


def test_landmarks_come_through_a_packet_exactly():
    frame = replace(next(frames(["correct"])), picture=lambda: np.full((480, 640, 3), 90, np.uint8))
    back = decode(Encoder().encode(frame))
    assert np.array_equal(back.landmarks.joints_px, frame.landmarks.joints_px, equal_nan=True)
    assert (back.size, back.trimmed, back.picture().mean()) == ((640, 480), True, pytest.approx(90, abs=2))


def test_filmed_playing_is_taught_and_judged_with_the_real_models(landmark_models, tmp_path):
    def filmed(postures, fps):
        stills = film(0, [Passage(2.5, posture, posture) for posture in postures], fps, viewpoint="right")
        return map(api.trimmer(), (ColourFrame(s.time_s, s.rgb.shape[1::-1], s.rgb.view) for s in stills))

    api.train([api.examples(filmed(POSTURES, 8), lesson_labels(2.5))], tmp_path / "own.npz")
    readings, _ = analysed(filmed(["flat_hands"], 30), tmp_path / "own.npz")
    assert np.mean([reading.values["measured"] for reading in readings]) == pytest.approx(0.5, abs=0.02)
    assert {reading.values["right_posture"] for reading in readings[45:]} == {"flat_hands"}
    skipped = [reading.values for reading in readings if not reading.values["measured"]]
    assert {values["right_finger_bend_deg"] for values in skipped} == {None}
