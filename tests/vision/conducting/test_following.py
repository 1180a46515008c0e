"""Live readings, which know only the past."""

from dataclasses import replace

import numpy as np
import pytest

from vision.conducting import api
from vision.conducting.api import Plan, Section
from vision.frame import TableFrame
from vision.simulate.conducting.paths import Passage, Style, distract, perform


def follow(take, **options):
    analyser = api.analyser(**options)
    return [analyser.feed(frame) for frame in take.frames()]


def at(readings, time_s):
    return [each for each in readings if each.time_s <= time_s][-1].values


@pytest.mark.parametrize(
    ("metre", "tempo", "stroke"),
    [("2/4", 150, "clipped"), ("3/4", 90, "straight"), ("4/4", 200, "thrown"), ("6/8", 120, "round")],
)
def test_shows_the_metre_within_two_bars_and_each_beat_within_150_ms(metre, tempo, stroke):
    take = perform(1, [Passage(4, metre, tempo)], Style(stroke))
    readings, count = follow(take), int(metre[0])
    assert at(readings, take.bars[2].start_s)["metre"] == metre
    for index, beat in list(enumerate(take.beats))[2 * count :]:
        before, after = at(readings, beat.start_s - 0.15), at(readings, beat.start_s + 0.15)
        assert after["beats"] == before["beats"] + 1
        assert (after["bar"], after["beat"]) == (index // count + 1, int(beat.label))
        assert after["tempo_bpm"] == pytest.approx(tempo, rel=0.06)


@pytest.mark.parametrize("hand", ["left", "right"])
def test_a_hand_that_is_raised_to_begin_leads_one_that_hangs_and_swings(hand):
    take = perform(1, [Passage(1, "2/4", 120)], Style(left_handed=hand == "left"), idle_s=2).only(slice(45))
    take.palms_m[:, 1 - take.hand, 0] += 0.05 * np.sin(8 * take.times_s)
    assert {each.values["hand"] for each in follow(take)} == {hand}


def test_rows_fed_singly_and_in_blocks_give_the_same_report():
    table = perform(2, [Passage(4, "3/4", 120)]).table()
    reports, last = [], []
    for size in (1, 7, len(table.times_s)):
        analyser = api.analyser()
        for row in range(0, len(table.times_s), size):
            block = TableFrame(table.names, table.times_s[row : row + size], table.values[row : row + size])
            reading = analyser.feed(block)
        reports.append(repr(analyser.finish()))
        last.append(reading.values["metre"])
    assert len(set(reports)) == 1
    assert last == ["3/4"] * 3


def test_a_left_hand_is_found_and_drawn_over_the_same_ideal():
    take = perform(3, [Passage(4, "4/4", 120)], Style(left_handed=True))
    readings = follow(take)
    one, two, three = (at(readings, beat.start_s + 0.02) for beat in take.beats[12:15])
    assert one["hand"] == readings[-1].marks[0].track == "left"
    assert (one["pattern_x"], one["pattern_y"]) == pytest.approx((0, 0), abs=0.2)
    assert two["pattern_x"] < -0.3 < 0.3 < three["pattern_x"]


def test_a_fermata_is_a_stop_and_the_count_goes_on_after_it():
    take = perform(4, [Passage(3, "3/4", 120, fermata_s=3), Passage(2, "3/4", 120)], Style())
    readings = follow(take)
    waiting = at(readings, take.bars[3].start_s - 1)
    assert (waiting["state"], waiting["tempo_bpm"]) == ("still", None)
    resumed = at(readings, take.beats[10].start_s + 0.15)
    assert (resumed["bar"], resumed["beat"]) == (4, 2)


def test_the_target_changes_with_the_plan():
    plan = Plan((Section(3, "3/4", 120), Section(2, "4/4", 100)))
    take = perform(5, [Passage(3, "3/4", 120), Passage(2, "4/4", 100)], Style())
    readings = follow(take, plan=plan)
    assert readings[0].values["target_bpm"] == 120
    fourth = at(readings, take.beats[12].start_s + 0.15)
    assert [fourth[name] for name in ("bar", "beat", "target_metre", "target_bpm")] == [4, 4, "4/4", 100]
    assert not any(each.cue for each in readings)


def test_says_once_that_the_tempo_is_too_fast():
    readings = follow(perform(6, [Passage(7, "3/4", 140)], Style()), plan=Plan((Section(8, "3/4", 120),)))
    assert [each.cue.label for each in readings if each.cue] == ["too_fast"]


def test_says_when_it_sees_no_hand_or_no_conducting():
    take = distract(1, "page_turn", 5)
    lost = np.where(take.times_s[:, None, None] > 4, np.nan, take.palms_m)
    readings = follow(replace(take, palms_m=lost))
    assert {each.values["state"] for each in readings} == {"still", "moving", "unseen"}
    assert {each.values["metre"] for each in readings} == {None}
