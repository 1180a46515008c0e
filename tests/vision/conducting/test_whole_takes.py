"""Metre, beats and tempo of whole takes, from simulated conductors."""

from dataclasses import replace

import numpy as np
import pytest

from vision.conducting import api
from vision.conducting.patterns import Drawing
from vision.frame import TableFrame
from vision.simulate.conducting.paths import DISTRACTORS, STROKES, Passage, Style, distract, perform


def analyse(table):
    analyser = api.analyser()
    analyser.feed(table)
    return analyser.finish()


def on(track, spans):
    return [span for span in spans if span.track == track]


def times(spans):
    return np.array([span.start_s for span in on("beat", spans)])


def path(times_s, x, y):
    return TableFrame(("x", "y"), times_s, np.column_stack([x, y]))


@pytest.mark.parametrize("stroke", STROKES)
@pytest.mark.parametrize(("metre", "tempo"), [("2/4", 200), ("3/4", 60), ("4/4", 132), ("6/8", 100)])
def test_names_each_metre_and_times_its_beats(metre, tempo, stroke):
    take = perform(1, [Passage(8, metre, tempo)], Style(stroke))
    report = analyse(take.table())
    assert report.summary["metre"] == metre
    assert report.summary["tempo_bpm"] == pytest.approx(tempo, rel=0.005)
    assert [span.label for span in on("bar", report.spans)] == [metre] * 8
    assert [span.label for span in on("beat", report.spans)] == [span.label for span in take.beats]
    assert np.percentile(abs(times(report.spans) - times(take.beats)), 90) < 0.07


def test_a_four_with_a_high_rebound_in_its_middle_is_not_two_bars_of_two():
    beats = ((0, 0.1), (-0.6, 0.3), (0.3, 0.3), (0.1, 0.1))
    line, _ = Drawing("", beats, ((-0.2, 0.5), (0, 1), (0.5, 0.3), (-0.1, 1))).traced(91, 0.2)
    x, y = np.tile(line[:-1], (3, 1))[:230].T
    assert analyse(path(np.arange(230) / 30, x, y)).summary["metre"] == "4/4"


def test_times_beats_between_frames():
    take = perform(2, [Passage(8, "3/4", 97)], Style("round"), fps=15)
    assert abs(times(analyse(take.table()).spans) - times(take.beats)).mean() < 1 / 15 / 4


@pytest.mark.parametrize("view", [(0, 45), (0, -45), (45, 0), (-45, 0), (90, 0), (-90, 0)])
@pytest.mark.parametrize("stroke", ["thrown", "straight"])
def test_the_camera_may_stand_anywhere(view, stroke):
    take = perform(3, [Passage(4, "4/4", 100)], Style(stroke)).seen_from(*view)
    assert [span.label for span in on("bar", analyse(take.table()).spans)] == ["4/4"] * 4


def test_height_alone_serves_a_flat_picture_from_the_side():
    take = perform(3, [Passage(4, "3/4", 100)], Style(reach=0)).seen_from(90)
    assert analyse(take.table(depth=False)).summary["metre"] == "3/4"


@pytest.mark.parametrize("seed", range(6))
def test_unit_origin_and_mirroring_change_nothing(seed):
    table = perform(seed, [Passage(4, api.METRES[seed % 3], 110)]).table()
    scale = 10 ** np.random.default_rng(seed).uniform(-4, 5)
    moved = replace(table, times_s=table.times_s + 100, values=(table.values + 7) * [-scale, scale, scale])
    first, second = analyse(table), analyse(moved)
    assert [span.label for span in first.spans] == [span.label for span in second.spans]
    assert times(second.spans) - 100 == pytest.approx(times(first.spans), abs=0.005)


def test_follows_changes_of_metre_and_tempo():
    piece = [Passage(3, "4/4", 90), Passage(1, "2/4", 90), Passage(8, "3/4", 140), Passage(3, "4/4", 90, 60)]
    take = perform(4, piece, Style())
    summary = analyse(take.table()).summary
    assert [bar["metre"] for bar in summary["bars"]] == [bar.label for bar in take.bars]
    true_bpm = [60 * int(bar.label[0]) / (bar.end_s - bar.start_s) for bar in take.bars]
    assert [bar["tempo_bpm"] for bar in summary["bars"]] == pytest.approx(true_bpm, rel=0.04)


def test_the_prevailing_tempo_is_not_an_average_of_two():
    summary = analyse(perform(4, [Passage(3, "4/4", 90), Passage(12, "3/4", 140)], Style()).table()).summary
    assert (summary["metre"], summary["tempo_bpm"]) == ("3/4", pytest.approx(140, abs=0.5))


@pytest.mark.parametrize("stroke", ["thrown", "straight"])
def test_idling_and_a_fermata_add_no_beats_and_leave_the_tempo(stroke):
    take = perform(5, [Passage(3, "3/4", 100, fermata_s=3), Passage(3, "3/4", 100)], Style(stroke), idle_s=20)
    report = analyse(take.table())
    assert times(report.spans) == pytest.approx(times(take.beats), abs=0.1)
    assert [bar["tempo_bpm"] for bar in report.summary["bars"]] == pytest.approx([100] * 6, rel=0.05)
    assert report.series["state"][300] == "idle"
    assert np.isnan(report.series["tempo_bpm"][300])


def test_a_sudden_stop_keeps_the_beats_of_the_broken_bar():
    take = perform(6, [Passage(4, "4/4", 100)], Style())
    table = take.table()
    stop = np.searchsorted(table.times_s, take.beats[13].start_s)
    report = analyse(replace(table, values=table.values[np.minimum(np.arange(len(table.values)), stop)]))
    assert times(report.spans) == pytest.approx(times(take.beats)[:14], abs=0.08)
    assert len(on("bar", report.spans)) == 3


def test_no_beat_is_invented_while_the_hand_is_out_of_sight():
    table = perform(7, [Passage(12, "4/4", 120)], Style()).table()
    hidden = (table.times_s > 8.1) & (table.times_s < 14.1)
    report = analyse(replace(table, values=np.where(hidden[:, None], np.nan, table.values)))
    assert not ((times(report.spans) > 8.2) & (times(report.spans) < 14)).any()
    assert set(np.array(report.series["state"])[hidden]) == {"unseen"}
    assert report.summary["bars"][-1]["bar"] == 12
    assert "not seen" in report.warnings[0]


@pytest.mark.parametrize(("metre", "tempo"), [("2/4", 170), ("3/4", 150), ("4/4", 180)])
def test_folds_a_take_with_about_one_sample_a_beat(metre, tempo):
    take = perform(8, [Passage(200 // int(metre[0]), metre, tempo)], Style("straight"), idle_s=10)
    report = analyse(take.only(np.random.default_rng(0).random(len(take.times_s)) < 0.1).table(depth=False))
    assert (report.summary["metre"], report.summary["tempo_bpm"]) == (metre, pytest.approx(tempo, rel=0.005))
    assert times(report.spans).min() > 8
    assert report.summary["measures"]["unsteadiness_pct"] is None


def test_a_ragged_sparse_triangle_is_not_recounted_as_two():
    phase = np.sort(np.random.default_rng(0).uniform(0, 30, 400))
    turns = [0, 0.1, 0.3, 0.38, 0.5, 0.58, 0.62, 0.82, 1]
    x = np.interp(phase % 1, turns, [0, 0, 0, 0.7, 0.7, 0.7, 0.7, 0, 0])
    y = np.interp(phase % 1, turns, [1, 0, 0, 0.08, 0.08, 0.03, 0.05, 1, 1])
    assert analyse(path(2 * phase, x, y)).summary["metre"] == "3/4"


def test_a_quick_flick_in_two_is_not_a_triangle():
    take = perform(3076, [Passage(10, "2/4", 150)], replace(Style.of(3076), stroke="clipped", rebound=0.27))
    assert analyse(take.seen_from(-45).table()).summary["metre"] == "2/4"


def test_slight_rebounds_are_still_beats():
    take = perform(1331, [Passage(10, "3/4", 200)]).seen_from(-45)
    assert analyse(take.table()).summary["metre"] == "3/4"


def test_a_plain_bounce_has_a_tempo_and_no_metre():
    times_s = np.arange(300) / 30
    part = times_s * 1.5 % 1
    summary = analyse(path(times_s, 0 * part, part * (1 - part))).summary
    assert (summary["metre"], summary["tempo_bpm"]) == ("other", pytest.approx(90, abs=0.3))
    assert summary["score"] is None


@pytest.mark.parametrize("kind", DISTRACTORS)
@pytest.mark.parametrize("fps", [30, 5])
def test_other_gestures_give_no_metre_and_no_tempo(kind, fps):
    report = analyse(distract(1, kind, 15, fps).table())
    assert (report.summary["metre"], report.summary["tempo_bpm"], report.spans) == ("other", None, [])


@pytest.mark.parametrize("seed", range(24))
def test_any_numbers_give_a_report_with_a_row_for_each(seed):
    random = np.random.default_rng(seed)
    count = int(random.choice([1, 2, 6, 40, 400]))
    times_s = np.cumsum(random.choice([0, 1e-7, 0.03, 0.03, 0.3, 50], count) if seed % 2 else [0.2] * count)
    values = random.normal(size=(count, 3)).cumsum(axis=0) * random.choice([0, 1e-12, 1, 1e12], 3)
    values[random.random(values.shape) < random.choice([0, 0.3, 1])] = np.nan
    report = analyse(TableFrame(("x", "y", "z"), times_s, values))
    assert {len(column) for column in report.series.values()} == {count}
    assert report.summary["tempo_bpm"] is None
