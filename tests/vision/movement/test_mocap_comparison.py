from dataclasses import replace

import numpy as np
import pytest

from vision.errors import CamitError
from vision.movement.studies.measured import measured_from
from vision.movement.studies.mocap.capture import gather
from vision.movement.studies.mocap.comparison import Pairing, compare
from vision.movement.studies.mocap.tables import median_rows
from vision.movement.studies.mocap.view import UP_AXES, Viewpoint, fit_view
from vision.results import Span
from vision.simulate.concert.performance import Performance

SHOW = Performance(seed=3, duration_s=30, yaw_deg=115)
HEADS = [Pairing("head_1", "head_1"), Pairing("head_2", "head_2")]


def captured(lag_s, show=SHOW, start_s=-4, end_s=35):
    times_s = np.arange(start_s, end_s, 0.01)
    markers = show.markers_m(times_s)
    return gather("Test", list(markers), times_s + lag_s, np.stack(list(markers.values()), axis=1), "m")


def columns(show=SHOW):
    rng, series = np.random.default_rng(0), {}
    for name in ("head_1", "head_2"):
        path = show.path_px(name, show.times_s)
        series[f"{name}_qom"] = np.hypot(*np.diff(path, axis=0, prepend=np.nan).T)
        series[f"{name}_track_x"], series[f"{name}_track_y"] = (path + rng.normal(0, 0.05, path.shape)).T
    return series


def track(comparison, place=0):
    return comparison.summary["pairs"][place]["methods"]["track"]


@pytest.mark.parametrize("lag_s", [0.013, -2.5, 4000.27])
def test_the_lag_and_the_view_are_found(lag_s):
    found = compare(measured_from(SHOW.times_s, columns()), captured(lag_s), HEADS)
    assert found.summary["lag_s"] == pytest.approx(lag_s, abs=0.01)
    assert min(track(found, place)[r] for place in (0, 1) for r in ("r_overall", "r_x", "r_y")) > 0.99
    assert found.summary["pairs"][0]["view"]["up"] == "z"
    assert found.summary["pairs"][0]["view"]["turn_deg"] == pytest.approx(115, abs=10)
    assert found.summary["pairs"][0]["methods"]["difference"]["r_speed"] > 0.98
    assert found.warnings == []


def test_a_short_capture_is_found_inside_a_long_video():
    found = compare(measured_from(SHOW.times_s, columns()), captured(-12, start_s=12, end_s=22), HEADS)
    assert found.summary["lag_s"] == pytest.approx(-12, abs=0.01)
    assert track(found)["compared_s"] == pytest.approx(10, abs=0.2)


def test_a_view_and_a_lag_that_are_given_are_kept():
    behind = [Pairing("head_1", "head_1", Viewpoint("z", 115 - 180))]
    found = compare(measured_from(SHOW.times_s, columns()), captured(1), behind, lag_s=1)
    assert track(found)["r_x"] < -0.95 < 0.95 < track(found)["r_y"]


def test_another_performance_is_called_doubtful():
    other = captured(0, replace(SHOW, seed=4, period_s=1.37))
    brief = measured_from(SHOW.times_s[:200], {name: values[:200] for name, values in columns().items()})
    assert "agree by chance" in compare(brief, other, HEADS).warnings[-1]
    assert "doubtful" in compare(measured_from(SHOW.times_s, columns()), other, HEADS).warnings[0]


def test_gaps_stay_gaps_and_a_cut_spoils_nothing():
    series = columns()
    series["head_1_track_x"][100:150] = np.nan
    series["head_1_track_x"][400:] = 3 * series["head_1_track_x"][400:] + 500
    series["head_1_track_y"][400:] *= 3
    found = compare(measured_from(SHOW.times_s, series, [Span(16, 16, "camera", "cut")]), captured(1), HEADS)
    assert track(found)["r_x"] > 0.99 and track(found)["r_overall"] > 0.98
    assert np.isnan(found.curves["head_1", "track", "overall"][[*range(100, 151), 400]]).all()
    assert "cuts" in found.warnings[0]


def test_differencing_alone_finds_the_lag_and_asks_for_a_view():
    series = {name: values for name, values in columns().items() if "qom" in name}
    found = compare(measured_from(SHOW.times_s, series), captured(2), HEADS)
    assert found.summary["lag_s"] == pytest.approx(2, abs=0.04)
    assert "No view" in found.warnings[0]


def test_what_cannot_be_compared_is_refused():
    still = measured_from(SHOW.times_s, {name: np.ones(750) for name in columns()})
    with pytest.raises(CamitError, match="never both seen moving"):
        compare(still, captured(0), HEADS)
    with pytest.raises(CamitError, match="share under"):
        compare(still, captured(0), HEADS, lag_s=500)


@pytest.mark.parametrize("up", UP_AXES)
def test_any_view_is_fitted_back(up):
    rng = np.random.default_rng(UP_AXES.index(up))
    view, marker = (
        Viewpoint(up, rng.uniform(-170, 170), *rng.uniform(-25, 25, 2)),
        rng.normal(size=(200, 3)) * [3, 1, 2],
    )
    fitted = fit_view(marker, [7 * view.project(marker)])
    assert (fitted.up, fitted.angles_deg) == (up, pytest.approx(view.angles_deg, abs=0.5))


def test_a_raised_camera_sees_what_is_further_as_higher():
    assert Viewpoint(tilt_deg=30).project(np.array([[0, 1, 0], [1, 0, 0]])) == pytest.approx(
        np.array([[0, -0.5], [1, 0]])
    )


def test_the_table_has_the_median_of_each_kind_and_method():
    case = {"kind": "head", "method": "flow", "r_x": None, "r_y": 0.5, "r_speed": 0.5, "bandwidth_s": 1}
    (row,) = median_rows([case | {"r_overall": r} for r in (0.1, 0.9, 0.8, None)])
    assert (row["cases"], row["median_r_overall"], row["median_r_x"]) == (3, 0.8, None)
