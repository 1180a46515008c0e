import numpy as np
import pytest

from vision.measure.gapped import (
    cross_correlation,
    kernel_smooth,
    pearson,
    resample,
    standardise,
    usual_step_s,
)


@pytest.mark.parametrize("seed", range(5))
def test_cross_correlation_is_pearsons_r_over_what_both_have(seed):
    rng = np.random.default_rng(seed)
    first, second = (np.where(rng.random(size) < 0.2, np.nan, rng.normal(50, 3, size)) for size in (30, 45))
    r, counts = cross_correlation(first, second)
    for lag in (-10, 0, 7, 25):
        pairs = np.array([(first[i], second[i + lag]) for i in range(30) if 0 <= i + lag < 45])
        pairs = pairs[np.isfinite(pairs).all(axis=1)]
        assert (r[lag + 29], counts[lag + 29]) == pytest.approx((np.corrcoef(pairs.T)[0, 1], len(pairs)))


def test_resampling_bridges_neither_unknown_values_nor_missing_rows():
    times_s, values = np.array([0.0, 1, 2, 3, 4, 9, 10]), np.array([0.0, 10, np.nan, 30, 40, 90, 100])
    found = resample(times_s, values, np.array([-1, 0.5, 1, 1.5, 3, 6, 9.5, 10, 11]))
    np.testing.assert_equal(found, [np.nan, 5, 10, np.nan, 30, np.nan, 95, 100, np.nan])


def test_the_rate_survives_times_rounded_to_milliseconds():
    assert 1 / usual_step_s(np.round(np.arange(3000) / 29.97, 3)) == pytest.approx(29.97, abs=1e-3)


def test_smoothing_is_the_kernels_weighted_mean_and_keeps_gaps():
    values = np.array([1, 4, np.nan, 2, 8.0])
    weights = np.exp(-0.5 * ((np.arange(5) - 1) / 1.5) ** 2) * np.isfinite(values)
    smoothed = kernel_smooth(values, 1.5)
    assert smoothed[1] == pytest.approx(np.nansum(weights * values) / weights.sum())
    assert np.isnan(smoothed).tolist() == np.isnan(values).tolist()


def test_what_does_not_move_has_no_scores_and_no_correlation():
    assert np.isnan(standardise(0.1 * np.arange(50) + 3, detrend=True)).all()
    assert np.isnan(pearson(np.full(50, 0.1), np.arange(50.0)))
