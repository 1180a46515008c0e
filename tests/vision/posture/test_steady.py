from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.posture.categories import BUILT_IN
from vision.posture.cues import Cues
from vision.posture.steady import SteadyVerdict

CORRECT, LOW, FLAT = BUILT_IN[:3]


def verdicts(labels, fps):
    steady = SteadyVerdict()
    return [steady.update(index / fps, np.eye(3)[label]) for index, label in enumerate(labels)]


@pytest.mark.parametrize("fps", [6, 15, 30, 60])
def test_a_stray_frame_changes_nothing_and_a_real_change_is_quick(fps):
    assert set(verdicts([0] * fps + [1] + [0] * fps, fps)) == {0}
    assert verdicts([0] * fps + [1] * fps, fps).index(1) / fps < 1.2


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 2), max_size=200))
def test_no_verdict_is_changed_twice_within_half_a_second(labels):
    changes = np.flatnonzero(np.diff(verdicts(labels, 30)))
    assert all(later - earlier >= 15 for earlier, later in pairwise(changes))


def cues_of(postures_at, seconds):
    cues = Cues()
    heard = ((t, cues.update(t, postures_at(t))) for t in (np.arange(seconds * 10) / 10).tolist())
    return [(round(t), cue.track) for t, cue in heard if cue]


def test_the_same_cue_comes_less_and_less_often():
    assert [t for t, _ in cues_of(lambda _: {"left": LOW, "right": CORRECT}, 180)] == [3, 18, 48, 108, 168]


def test_two_faults_take_turns():
    assert cues_of(lambda _: {"left": LOW, "right": FLAT}, 12) == [(3, "left"), (9, "right")]


def test_short_faults_are_let_pass():
    assert cues_of(lambda t: {"left": LOW if t % 4 < 2.5 else CORRECT}, 60) == []


def test_a_moment_out_of_sight_does_not_restart_the_count():
    assert cues_of(lambda t: {} if 1.5 < t < 1.9 else {"left": LOW}, 4) == [(3, "left")]
