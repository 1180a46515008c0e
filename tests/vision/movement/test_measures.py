"""The three methods, against known answers."""

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tests.performances import SIZE, greys, head, measure, path, small, spans
from vision.errors import CamitError
from vision.frame import ColourFrame
from vision.movement import api
from vision.movement.motiongrams import MOST_COLUMNS, Motiongrams
from vision.movement.scene.consensus import consensus
from vision.simulate.concert.performance import Performance


@pytest.fixture(scope="module")
def played():
    show = small()
    return show, greys(show)


def square(x, y=40):
    grey = np.full((120, 160), 60, np.uint8)
    grey[y : y + 20, x : x + 20] = 200
    return grey


def test_quantity_of_motion_is_the_share_of_pixels_away_from_the_adapting_background():
    pictures = [square(20 + 2 * index) for index in range(30)]
    background, expected = pictures[0].astype(float), []
    for grey in pictures[1:]:
        expected.append(np.mean(abs(grey - background)[30:70, 10:110] > 12))
        background += 0.4 * (grey - background)
    regions = [api.Region("on", {0: (10, 30, 100, 40)}), api.Region("off", {0: (0, 80, 50, 30)})]
    report = measure(pictures, regions, ["difference"])
    assert report.series["on_qom"][1:] == pytest.approx(expected)
    assert np.isnan(report.series["on_qom"][0])
    assert not report.series["off_qom"][1:].any()
    assert report.spans == []


@pytest.mark.parametrize("regions", [[], [api.Region("all", {0: (10, 20, 100, 60)})]], ids=["whole", "drawn"])
def test_a_performer_who_stops_is_still_and_not_a_fault(regions):
    report = measure(
        [square(20 + 3 * min(index, 15)) for index in range(40)], regions, ["difference", "flow"]
    )
    assert report.spans == []
    assert np.isfinite(report.series["all_qom"][1:]).all()
    assert report.series["all_qom"][-1] == 0
    assert path(report, "all_flow")[-1] == pytest.approx([45, 0], abs=4.5)


def test_flow_and_track_follow_each_head(played):
    show, pictures = played
    report = measure(pictures, [head(show, "head_1"), head(show, "head_2")])
    for name in ("head_1", "head_2"):
        truth = show.path_px(name, show.times_s)
        assert abs(path(report, f"{name}_track") - truth).max() < 2
        assert abs(path(report, f"{name}_flow") - (truth - truth[0])).max() < 2.5
    assert report.spans == []
    assert report.summary["units"]["head_1_flow_x"] == "px"


def test_results_depend_neither_on_threads_nor_on_other_regions(played):
    show, pictures = played
    together = measure(pictures[:40], [head(show, "head_1"), head(show, "head_2")], threads=2)
    for name, values in measure(pictures[:40], [head(show, "head_2")], threads=1).series.items():
        np.testing.assert_array_equal(together.series[name], values)


def test_tracking_survives_a_bow_a_hand_and_dimming_light():
    show = small(bows=True, dimming=0.7)
    assert np.mean(misses_px(show, greys(show)) < 5) > 0.95


def test_a_hidden_head_is_said_to_be_lost_and_is_found_again_and_not_its_neighbour():
    show = small(hidden_s=((1, 2.4),))
    report = measure(greys(show), [head(show)], ["flow", "track"])
    assert spans(report, "hidden") == [pytest.approx((1, 2.4), abs=0.25)]
    flow = path(report, "head_1_flow")
    assert np.isnan(flow[25:60]).all()
    assert abs(np.diff(flow[np.isfinite(flow[:, 0])], axis=0)).max() < 4
    ((start_s, end_s),) = spans(report, "lost")
    assert start_s == pytest.approx(1)
    assert 2.4 <= end_s < 2.7
    assert np.nanmax(abs(path(report, "head_1_track") - show.path_px("head_1", show.times_s))) < 3
    assert "head_1 was lost" in report.warnings[-1]


def misses_px(show, pictures, margin=0):
    found = path(measure(pictures, [head(show, margin=margin)], ["track"]), "head_1_track")
    return np.linalg.norm(found - show.path_px("head_1", show.times_s), axis=1)


def test_a_neighbour_who_is_very_alike_does_not_stand_in_for_a_hidden_head():
    show = small(performers=3, size=(640, 400), duration_s=2.4, hidden_s=((0.4, 2),))
    misses = misses_px(show, greys(show), 0.1)
    assert np.isnan(misses[10:50]).all()
    assert misses[-1] < 3


def test_somebody_who_is_framed_in_the_same_place_after_a_cut_is_not_the_target(played):
    show, pictures = played
    apart = round(show.box("head_2", 2)[0] - show.box("head_1", 2)[0])
    other = [np.pad(grey[:, apart:], ((0, 0), (0, apart))) for grey in pictures[50:65]]
    assert np.isnan(misses_px(small(duration_s=2.6), pictures[:50] + other)[50:]).all()


def test_a_neighbour_who_walks_across_does_not_carry_the_box_away():
    class Crossing(Performance):
        def _place_m(self, name, times_s):
            return super()._place_m(name, times_s) - np.outer(times_s, [0.4 * name.endswith("2"), 0, 0])

    show = Crossing(seed=3, duration_s=3.6, size=SIZE)
    misses = misses_px(show, greys(show))
    assert np.nanmax(misses) < 20
    assert misses[-1] < 3


def test_a_later_box_corrects_the_track_from_its_frame(played):
    show, pictures = played
    region = api.Region("it", {0: show.box("head_1"), 2.01: show.box("head_2", 2)})
    found = path(measure(pictures, [region], ["track"]), "it_track")
    assert abs(found - show.path_px("head_1", show.times_s))[:51].max() < 2
    assert abs(found - show.path_px("head_2", show.times_s))[51:].max() < 2


def test_readings_carry_the_boxes(played):
    show, pictures = played
    analyser = api.analyser([api.Region("it", {0: (10, 20, 30, 40)})])
    reading = analyser.feed(ColourFrame(0, show.size, grey=pictures[0].view))
    corners = [[10, 20], [40, 20], [40, 60], [10, 60]]
    assert [(mark.label, mark.points) for mark in reading.marks] == [("region", corners), ("track", corners)]
    assert (reading.values["it_qom"], reading.values["it_track_x"]) == (None, 25)


def test_motiongrams_show_where_and_when():
    report = measure([square(20 + 2 * index, 90) for index in range(50)], methods=["difference"])
    across, down = report.pictures["motiongram_x"], report.pictures["motiongram_y"]
    assert across[:, 10].argmax() < 50 < 110 < across[:, -1].argmax()
    assert set(np.flatnonzero(down.any(axis=1))) == set(range(90, 110))


def test_motiongrams_of_hours_stay_small():
    grams = Motiongrams(0, 2, 2)
    for second in range(7200):
        grams.add(second, np.full(4, second >= 3600, np.float32))
    row = grams.pictures()["motiongram_x"][0]
    assert MOST_COLUMNS / 2 <= len(row) <= MOST_COLUMNS
    assert np.flatnonzero(row)[0] / len(row) * grams.end_s == pytest.approx(3600, abs=6)


@seed(0)
@settings(max_examples=25, deadline=None)
@given(st.integers(1, 70), st.integers(1, 70), st.integers(1, 8), st.sampled_from([1, 256]))
def test_any_picture_gives_a_row_a_frame(width, height, frames, levels):
    pictures = np.random.default_rng(width).integers(0, levels, (frames, height, width), np.uint8)
    report = measure(pictures, methods=api.METHODS)
    assert {len(values) for values in report.series.values()} == {frames}
    assert not (abs(report.series["all_qom"] - 0.5) > 0.5).any()


@seed(0)
@settings(max_examples=25, deadline=None)
@given(st.floats(0.9, 1.1), st.complex_numbers(max_magnitude=20), st.integers(0, 14))
def test_the_movement_that_most_points_share_is_found(zoom, shift, strays):
    rng = np.random.default_rng(strays)
    old = rng.uniform(0, 150, (36, 2)) @ [1, 1j]
    new = old * zoom + shift
    new[:strays] += rng.uniform(2, 9, (strays, 2)) @ [1, 1j]
    found = consensus(old.astype(np.complex64), new.astype(np.complex64))
    assert found[:3] == pytest.approx((zoom, shift, 36 - strays), abs=0.01)


@pytest.mark.parametrize(
    "data",
    [
        None,
        {"name": "a", "boxes": []},
        {"name": "a\nb", "boxes": [{"time_s": 0, "x": 0, "y": 0, "w": 9, "h": 9}]},
        {"name": 3, "boxes": [{"time_s": 0, "x": 0, "y": 0, "w": 9, "h": 9}]},
        {"name": "a", "boxes": [{"time_s": 0, "x": "nan", "y": 0, "w": 9, "h": 9}]},
        {"name": "a", "boxes": [{"time_s": -1, "x": 0, "y": 0, "w": 9, "h": 9}]},
        {"name": "a", "boxes": [{"time_s": 0, "x": 0, "y": 0, "w": 0, "h": 9}]},
    ],
)
def test_a_bad_region_is_refused_in_words(data):
    with pytest.raises(CamitError):
        api.Region.from_json(data)


@pytest.mark.usefixtures("landmark_models")
def test_each_performer_is_proposed_and_nobody_on_an_empty_stage():
    show = small(seed=1, size=(720, 576))
    _, rgb = next(show.pictures())
    regions = api.propose_regions(rgb, 1.5)
    assert [(each.name, each.kind) for each in regions][:2] == [("head_1", "head"), ("body_1", "upper_body")]
    centres = np.array([region.boxes[1.5].centre for region in regions[::2]])
    for name in ("head_1", "head_2"):
        assert np.linalg.norm(centres - show.path_px(name, 0), axis=1).min() < 15
    assert len(centres) == 2
    assert api.propose_regions(np.ascontiguousarray(rgb[:150, :200])) == []
