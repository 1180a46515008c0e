"""What goes wrong in an archive's videos is not read as the performers' movement."""

import cv2
import numpy as np
import pytest

from tests.performances import SIZE, greys, head, measure, path, small, spans
from vision.io.video.writer import write_pictures
from vision.movement import api
from vision.movement.continuing import corrected_from_s


@pytest.fixture(scope="module")
def played():
    show = small()
    pictures = greys(show)
    return show, pictures, measure(pictures, methods=["difference"]).series["all_qom"]


@pytest.mark.parametrize(
    ("label", "camera"), [("pan", {"pans": ((1, 2, 50, -12),)}), ("zoom", {"zooms": ((1, 2, 1.25),)})]
)
def test_the_cameras_movement_is_reported_and_taken_out(played, label, camera):
    show = small(**camera)
    pictures = greys(show)
    report = measure(pictures, [head(show)])
    assert [span.label for span in report.spans] == [label]
    assert spans(report, label)[0] == pytest.approx((1, 2), abs=0.2)
    steady = show.path_px("head_1", show.times_s, steady=True)
    assert abs(path(report, "head_1_track") - show.path_px("head_1", show.times_s)).max() < 3
    assert abs(path(report, "head_1_steady") - steady).max() < 3
    assert abs(path(report, "head_1_flow") - (steady - steady[0])).max() < 4
    qom = measure(pictures, methods=["difference"]).series["all_qom"]
    assert 0.5 < qom[26:50].mean() / played[2][26:50].mean() < 1.6


def test_a_region_that_is_panned_out_of_the_picture_is_unknown():
    show = small(pans=((0.4, 1.6, -170, 0),), duration_s=2.4)
    report = measure(greys(show), [head(show)])
    assert spans(report, "out_of_picture")[0][1] == spans(report, "lost")[-1][1] == pytest.approx(2.4)
    assert all(np.isnan(values[-1]) for name, values in report.series.items() if "head" in name)


def test_cuts_are_gaps_and_the_head_is_found_again_after_them(played):
    show = small(cuts_s=(1, 2))
    pictures = greys(show)
    report = measure(pictures, [head(show)])
    assert spans(report, "cut") == [(1, 1), (2, 2)]
    assert spans(report, "lost")[0] == pytest.approx((1, 2), abs=0.1)
    assert spans(report, "other_shot") == [(1, 2)]
    assert "head_1 was not measured for 1.0 s" in report.warnings[0]
    for name in ("head_1_qom", "head_1_flow_x"):
        assert (np.flatnonzero(np.isnan(report.series[name][1:])) + 1).tolist() == list(range(25, 51))
    flow = path(report, "head_1_flow")
    assert abs(np.diff(flow[np.isfinite(flow[:, 0])], axis=0)).max() < 4
    qom = measure(pictures, methods=["difference"]).series["all_qom"]
    assert np.flatnonzero(np.isnan(qom)).tolist() == [0, 25, 50]
    assert np.nanmax(qom) < 1.1 * np.nanmax(played[2])


def elsewhere(pictures):
    return [grey[::-1].copy() for grey in pictures]


def test_a_box_finds_its_performer_when_the_shot_comes_back_framed_otherwise(played):
    show, pictures, _ = played
    moved = [np.pad(grey[:-12, :-40], ((12, 0), (40, 0)), "reflect") for grey in pictures[20:40]]
    report = measure(pictures[:10] + elsewhere(pictures[10:20]) + moved, [head(show)], ["flow"])
    assert spans(report, "other_shot") == [(0.4, 0.8)]
    truth = show.path_px("head_1", show.times_s[21:40])
    found = path(report, "head_1_flow")[21:]
    assert abs(found - found[0] - (truth - truth[0])).max() < 2.5


def test_a_region_that_is_drawn_on_each_shot_is_measured_in_each(played):
    show, pictures, _ = played
    x, y, w, h = show.box("head_1")
    boxes = {0: (x, y, w, h), 0.6: (x, SIZE[1] - y - h, w, h)}
    edited = pictures[:10] + elsewhere(pictures[10:25]) + pictures[25:35] + elsewhere(pictures[35:45])
    report = measure(edited, [api.Region("it", boxes)], ["difference"])
    assert spans(report, "other_shot") == [(0.4, 0.6)]
    assert report.series["it_qom"][[30, 40]] == pytest.approx(
        measure(pictures[:45], [head(show)], ["difference"]).series["head_1_qom"][[30, 40]], abs=0.03
    )


def test_corrections_in_one_shot_do_not_make_another_forgotten(played):
    show, pictures, _ = played
    boxes = {0: show.box("head_1")} | {n / 25: (50, 50 + n, 40, 40) for n in range(5, 15)}
    edited = pictures[:5] + elsewhere(pictures[5:15]) + pictures[15:20]
    assert spans(measure(edited, [api.Region("it", boxes)], ["difference"]), "other_shot") == []


def test_a_shot_is_measured_before_the_time_of_its_box(played, tmp_path):
    show, pictures, _ = played
    edited = pictures[:6] + elsewhere(pictures[6:12]) + pictures[12:18] + elsewhere(pictures[18:24])
    write_pictures(((n / 25, np.dstack([grey] * 3)) for n, grey in enumerate(edited)), tmp_path / "it.mp4")
    x, y, w, h = show.box("head_1")
    once = [api.Region("it", {0: (x, y, w, h)})]
    twice = [api.Region("it", {0: (x, y, w, h), 0.88: (x, SIZE[1] - y - h, w, h)})]
    before, after, late = (
        measure(edited, regions, ["difference"], video=tmp_path / "it.mp4", start_s=start_s)
        for regions, start_s in ((once, 0), (twice, 0), (twice, 0.24))
    )
    assert spans(after, "other_shot") == spans(late, "other_shot") == []
    mirrored = measure(pictures[6:12], once, ["difference"]).series["it_qom"][1:]
    assert after.series["it_qom"][7:12] == pytest.approx(mirrored, abs=0.02)
    assert late.series["it_qom"][1:] == pytest.approx(after.series["it_qom"][7:], nan_ok=True)

    # So neither drawing that box nor taking it away leaves the earlier frames as they were.
    assert corrected_from_s(once, twice, before.spans) is None
    assert corrected_from_s(twice, once, after.spans) is None
    thrice = [api.Region("it", {**twice[0].boxes, 0.92: (x, y, w, h)})]
    assert corrected_from_s(twice, thrice, after.spans) == {"it": 0.92}


@pytest.fixture(scope="module")
def before_a_plain_backdrop():
    show = small(seed=0, size=(320, 240), duration_s=2)
    return show, greys(show)


def test_light_that_comes_from_another_side_is_not_another_shot(before_a_plain_backdrop):
    show, pictures = before_a_plain_backdrop
    slopes = [-0.5] * 26 + [0.5] * 24
    lit = [
        cv2.convertScaleAbs(grey * np.linspace(1 - slope, 1 + slope, 320))
        for grey, slope in zip(pictures, slopes, strict=True)
    ]
    report = measure(lit, [head(show)], ["difference"])
    assert spans(report, "other_shot") == []
    assert np.isfinite(report.series["head_1_qom"][-5:]).all()


def test_a_head_in_dimmed_light_is_not_hidden(before_a_plain_backdrop):
    show, pictures = before_a_plain_backdrop
    dimmed = pictures[:25] + [cv2.convertScaleAbs(grey, alpha=0.22) for grey in pictures[25:]]
    report = measure(dimmed, [head(show)], ["flow"])
    assert [span.label for span in report.spans] == ["light"]


def test_a_region_that_is_drawn_on_a_later_shot_belongs_to_that_one(played, tmp_path):
    show, pictures, _ = played
    edited = elsewhere(pictures[:10]) + pictures[10:20] + elsewhere(pictures[20:30]) + pictures[30:40]
    write_pictures(((n / 25, np.dstack([grey] * 3)) for n, grey in enumerate(edited)), tmp_path / "it.mp4")
    region = api.Region("it", {1.4: show.box("head_1", 1.4)})
    report = measure(edited, [region], ["difference", "flow"], video=tmp_path / "it.mp4")
    assert spans(report, "other_shot") == [(0, 0.4), (0.8, 1.2)]
    assert np.isnan(report.series["it_qom"][:11]).all()
    assert report.series["it_flow_x"][11] == pytest.approx(0, abs=2)

    region = api.Region("it", {1.19: show.box("head_1", 1.2)})
    assert measure(edited, [region], video=tmp_path / "it.mp4", start_s=1.19).spans == []


def test_a_region_that_is_drawn_on_a_black_leader_belongs_to_the_first_shot(played):
    show, pictures, _ = played
    edited = [pictures[0] * 0] * 5 + pictures[5:40] + elsewhere(pictures[40:45])
    assert spans(measure(edited, [head(show)], ["difference"]), "other_shot") == [pytest.approx((1.6, 1.8))]


def test_a_jump_within_one_view_is_a_cut():
    pictures = greys(small(period_s=8, fps=50, duration_s=5, size=(256, 192)))
    report = measure(pictures[:30] + pictures[200:230], methods=["difference"])
    assert spans(report, "cut") == [(1.2, 1.2)]
    assert np.isnan(report.series["all_qom"][30:35]).all()


@pytest.mark.parametrize("part", [np.s_[10:50, 20:220], np.s_[40:270, 50:340]], ids=["caption", "over all"])
def test_something_that_appears_is_not_a_cut(played, part):
    pictures = [grey.copy() for grey in played[1][:30]]
    for grey in pictures[15:]:
        grey[part] = 250
    assert spans(measure(pictures, methods=["difference"]), "cut") == []


def test_repeated_frames_are_unknown_and_leave_the_rest_as_it_was(played):
    _, pictures, qom = played
    order = np.arange(120) * 5 // 6
    repeats = np.diff(order, prepend=-1) == 0
    report = measure(
        [pictures[index] for index in order], methods=["difference"], times_s=np.arange(120) / 30
    )
    assert len(spans(report, "repeated_frames")) == 1
    assert np.isnan(report.series["all_qom"][repeats]).all()
    assert report.series["all_qom"][~repeats][12:] == pytest.approx(qom[12:], rel=0.01)


def test_a_flash_is_neither_movement_nor_a_cut(played):
    _, pictures, qom = played
    flashed = [cv2.convertScaleAbs(grey, alpha=1 + 0.4 * (i == 50)) for i, grey in enumerate(pictures)]
    report = measure(flashed, methods=["difference"])
    assert [span.label for span in report.spans] == ["light"]
    assert np.nanmax(report.series["all_qom"]) < 1.1 * np.nanmax(qom)


@pytest.mark.parametrize(("first", "last"), [(40, 44), (40, 55), (20, 70)])
def test_a_dissolve_is_not_movement_and_leads_to_another_shot(played, first, last):
    show, pictures, qom = played
    shares = np.interp(range(100), [first, last], [0, 1])
    mixed = [cv2.addWeighted(grey, 1 - s, grey[::-1], s, 0) for grey, s in zip(pictures, shares, strict=True)]
    report = measure(mixed, [head(show), api.Region("all", {0: (0, 0, *SIZE)})], ["difference"])
    assert np.isnan(report.series["head_1_qom"][first + 2 :]).all()
    assert np.isfinite(report.series["all_qom"][90:]).all()
    assert spans(report, "dissolve") == [pytest.approx((first / 25, last / 25), abs=0.7)]
    assert np.nanmax(report.series["all_qom"]) < 1.5 * np.nanmax(qom)


def test_a_change_of_rate_is_reported(played):
    times_s = np.r_[np.arange(40) / 25, 1.6 + np.arange(10) / 10]
    report = measure(played[1][:50], methods=["difference"], times_s=times_s)
    assert spans(report, "variable_rate") == [pytest.approx((1.6, 2.5))]
    assert report.series["time_s"] == pytest.approx(times_s)
