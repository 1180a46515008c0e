"""Short or aimless recordings are not split finely, and a moment is not a behaviour. All are simulated."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from vision.behaviour.api import discover
from vision.frame import TableFrame
from vision.simulate.behaviour import AIMLESS, aimless, script, series


def table(values):
    return TableFrame(tuple(f"c{n}" for n in range(values.shape[1])), np.arange(len(values)) / 15, values)


def wander(seconds, seed=0):
    rng = np.random.default_rng(seed)
    slow = gaussian_filter1d(rng.normal(size=(seconds * 15, 6)), 8, axis=0)
    return slow / slow.std() + rng.normal(0, 0.2, slow.shape)


def takes():
    """The first column is low from 3 to 7 s of each."""
    values = [wander(10, seed) for seed in range(6)]
    for each in values:
        each[45:105, 0] -= 12
    values[1][:, 3:] = np.nan
    return [table(each) for each in values]


@pytest.mark.parametrize("manner", AIMLESS)
def test_aimless_change_is_one_behaviour(manner):
    assert len(discover([aimless(manner, 20)]).behaviours) == 1


def test_a_finer_grain_still_splits_fidgeting():
    assert len(discover([aimless("fidgeting", 20)], grain=1).behaviours) > 1


def test_two_postures_in_short_takes_are_two_behaviours():
    for spans in discover(takes()).spans:
        assert [span.label[-1] for span in spans] == ["1", "2", "1"]
        assert [span.end_s for span in spans] == pytest.approx([3, 7, 10], abs=0.3)


def test_grain_splits_and_joins_postures():
    assert [len(discover(takes(), grain).behaviours) for grain in (-1, 1)] == [1, 3]


def test_a_posture_held_once_for_a_moment_is_unusual():
    values = wander(40)
    values[300:345, 0] += 12
    found = discover([table(values)])
    assert len(found.behaviours) == 1
    assert [(each.start_s, each.end_s) for each in found.unusual] == [pytest.approx((20, 23), abs=0.3)]


@pytest.mark.parametrize(("seconds", "behaviours", "unusual"), [(3, 2, 1), (6, 3, 0)])
def test_in_a_short_recording_once_is_unusual_only_if_brief(seconds, behaviours, unusual):
    passages = list(script("ab", rounds=3))
    passages.insert(2, ("z", seconds))
    found = discover([series(passages)[0]])
    assert (len(found.behaviours), len(found.unusual)) == (behaviours, unusual)
