"""Picking rows."""

import numpy as np

from vision.measure.arrays import rows_between, runs, spread_rows, true_runs


def test_runs_reach_both_ends_and_stop_at_breaks():
    values = np.array([1, 1, 0, 0, 0, 1])
    assert runs(values) == [(0, 2), (2, 5), (5, 6)]
    assert runs(values, [0, 3, 6]) == [(0, 2), (2, 3), (3, 5), (5, 6)]
    assert true_runs(values > 0).tolist() == [[0, 2], [5, 6]]
    assert runs(values[:0]) == true_runs(values > 1).tolist() == []


def test_rows_are_picked_by_time_or_evenly():
    assert rows_between(np.arange(5.0), 1, 3) == slice(1, 3)
    assert (spread_rows(9, 3).tolist(), spread_rows(2, 3).tolist()) == ([0, 4, 8], [0, 1])
