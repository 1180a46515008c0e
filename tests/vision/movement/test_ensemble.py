import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from vision.errors import CamitError
from vision.measure.gapped import pearson, standardise
from vision.movement.studies.ensemble import chance
from vision.movement.studies.ensemble.coherence import coherence
from vision.movement.studies.ensemble.coordination import coordinate
from vision.movement.studies.ensemble.options import CoordinationOptions
from vision.movement.studies.ensemble.period import period
from vision.movement.studies.ensemble.windows import correlograms, pack
from vision.movement.studies.measured import Measured, measured_from
from vision.results import Span

TIMES_S = np.arange(1500) / 25


def wander(seed):
    return gaussian_filter1d(np.random.default_rng(seed).normal(size=(1500, 2)), 6, axis=0)


def study(paths, cuts=(), **options):
    regions = {name: {"flow": path} for name, path in zip("abcd", paths, strict=False)}
    return coordinate(Measured(TIMES_S[: len(paths[0])], regions, cuts), CoordinationOptions(**options))


def detrended_r(a, b):
    return pearson(standardise(a + 0 * b, detrend=True), standardise(b + 0 * a, detrend=True))


@pytest.mark.parametrize("seed", range(3))
def test_each_windows_r_is_pearsons_over_what_both_have(seed):
    rng = np.random.default_rng(seed)
    a, b = (np.where(rng.random(200) < 0.1, np.nan, rng.normal(size=200)) for _ in "ab")
    grams = correlograms(pack(a), pack(b), np.array([0, 145]), 50, 5)
    assert grams[1, 10] == pytest.approx(detrended_r(a[145:195], b[150:200]), abs=1e-5)
    assert grams[0, 2] == pytest.approx(detrended_r(a[3:53], b[:50]), abs=1e-5)
    assert correlograms(pack(b), pack(a), np.array([0, 145]), 50, 5) == pytest.approx(
        grams[:, ::-1], abs=1e-5
    )


def test_the_leader_is_found_and_a_stranger_is_not_drawn_in():
    follower = np.roll(wander(1), 5, axis=0) + 0.3 * wander(2)
    duo, stranger, _ = study([follower, wander(1), wander(3)]).summary["pairs"]
    assert (duo["coordinated"], duo["leader"], duo["lag_s"]) == (
        True,
        "second",
        pytest.approx(-0.2, abs=0.02),
    )
    assert (stranger["coordinated"], stranger["leader"]) == (False, None)


def test_mirrored_movement_is_opposite_and_has_no_leader():
    (pair,) = study([wander(1), -wander(1) + 0.1 * wander(2)], measure="x").summary["pairs"]
    assert (pair["coordinated"], pair["leader"], pair["opposite_share"]) == (True, "neither", 1)


def test_chance_is_called_significant_one_time_in_twenty():
    rng = np.random.default_rng(0)
    alone, among = np.array([chance.p_values(rng.normal(size=(6, 40))) for _ in range(400)]).swapaxes(0, 1)
    assert (alone <= 0.05).mean() == pytest.approx(0.05, abs=0.015)
    assert (among <= 0.05).any(axis=1).mean() < 0.075


def test_growing_livelier_at_the_same_time_is_not_coordination():
    rng, ramp = np.random.default_rng(0), np.linspace(0, 9, 1500)
    a, b = (pack(standardise(ramp + 0.1 * rng.normal(size=1500))) for _ in "ab")
    assert abs(correlograms(a, b, np.array([0, 600]), 250, 5)).max() < 0.25


def test_a_cut_that_changes_everybodys_scale_is_not_coordination():
    scale = np.where(np.arange(1500) // 150 % 2, 10, 1)[:, None]
    found = study([(wander(seed) + 5) * scale for seed in (1, 2)], cuts=tuple(range(150, 1500, 150)))
    assert found.summary["pairs"][0]["r"] < 0.35 and not found.summary["pairs"][0]["coordinated"]
    assert np.isnan(found.coherence.maps[0, :, 75]).all()


def test_nothing_is_said_of_a_gap_or_of_stillness():
    lost = wander(1)
    lost[500:1000] = np.nan
    found = study([wander(1), lost, np.ones((1500, 2))])
    assert np.isnan(found.windows[0].r[abs(found.centres_s - 30) < 9]).all()
    assert np.isnan(found.coherence.maps[0, :, 250:500]).all()
    assert found.summary["pairs"][1]["coordinated"] is None and np.isnan(found.summary["pairs"][1]["r"])
    assert np.isnan(found.summary["regions"][2]["strongest_period_s"])


def test_a_short_clip_gets_figures_and_no_verdict():
    found = study([wander(1)[:400], wander(1)[:400]])
    assert found.summary["pairs"][0]["r"] > 0.99 and found.summary["pairs"][0]["coordinated"] is None
    assert "needs 40 s" in found.warnings[0]
    with pytest.raises(CamitError, match="too little for a window"):
        study([wander(1)[:100]] * 2, window_s=10)


def test_coherence_is_at_the_shared_period_while_it_is_shared():
    rng, phase = np.random.default_rng(0), 2 * np.pi * TIMES_S + 30 * wander(0)[:, 0].cumsum() / 200
    both = [2 * np.sin(phase - late) * (TIMES_S < 30) + rng.normal(size=1500) for late in (0, 0.2 * np.pi)]
    found = coherence(np.array([standardise(each) for each in both]), [(0, 1)], 25)
    second = list(found.periods_s).index(1)
    assert np.nanmean(found.maps[0, second, :350]) > 0.9 and np.nanmean(found.maps[0, second, 400:]) < 0.5
    assert found.lags_s[0, second] == pytest.approx(0.1, abs=0.03)


def test_a_sway_has_its_period_and_a_wander_has_none():
    sway = np.sin(2 * np.pi * TIMES_S / 1.7)[:, None] * [1, 0.2] + 2 * wander(1)
    assert period(sway, 25)["period_s"] == pytest.approx(1.7, rel=0.01)
    assert np.isnan(period(np.diff(wander(1), axis=0), 25)["period_s"])


def test_repeated_frames_are_no_gaps_and_a_lost_frame_is_one():
    values = np.where((np.arange(60) % 6 == 5) | (np.arange(60) == 50), np.nan, np.arange(60.0))
    found = measured_from(np.arange(60) / 30, {"a_qom": values}, [Span(0, 1.4, "video", "repeated_frames")])
    assert np.flatnonzero(np.isnan(found.regions["a"]["difference"])).tolist() == [47, 50, 53, 59]
