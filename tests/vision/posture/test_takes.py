import numpy as np
import pytest

from vision.simulate.piano.pianist import Passage, perform


def play(watch, room, seconds, hands_at, start_s=0.0, fps=15):
    return [
        watch(room.shoot(hands_at(t), start_s + t).frame) for t in np.arange(0, seconds, 1 / fps).tolist()
    ]


def test_a_lasting_fault_is_cued_timed_and_scored(studio, watcher):
    room, watch = studio(), watcher()
    readings = play(watch, room, 6, lambda t: room.both("low_wrists" if t > 1.99 else "correct"))
    [(cued_s, cue)] = [(reading.time_s, reading.cue) for reading in readings if reading.cue]
    assert (cue.text, cued_s) == ("Keep your left wrist up", pytest.approx(5.1, abs=0.2))
    report = watch.analyser.finish()
    assert [
        (span.label, round(span.start_s), round(span.end_s)) for span in report.spans if span.track == "left"
    ] == [
        ("correct", 0, 2),
        ("low_wrists", 2, 6),
    ]
    assert report.summary["score"] == pytest.approx(100 * 8 / 12, abs=2)
    assert report.summary["main_fault"] == "low_wrists"
    assert {len(column) for column in report.series.values()} == {len(readings)}


def test_a_hand_in_transit_is_not_judged(studio, watcher):
    room = studio()
    hands_at = lambda t: [room.hand("left", -220), room.hand("right", min(-50 + 700 * t, 230))]  # noqa: E731
    states = [
        (r.values["left_state"], r.values["right_state"]) for r in play(watcher(), room, 1, hands_at, fps=30)
    ]
    assert set(states[5:12]) == {("judged", "moving")}
    assert set(states[20:]) == {("judged", "judged")}


@pytest.mark.parametrize("away", [{"lift": 70}, {"reach_mm": -130}])
def test_a_hand_off_the_keys_is_not_judged(studio, watcher, away):
    room = studio()
    values = watcher()(room.shoot([room.hand("left", -110), room.hand("right", 110, **away)]).frame).values
    assert (values["left_state"], values["right_state"], values["right_posture"]) == (
        "judged",
        "off_keys",
        None,
    )


def test_a_knocked_camera_is_followed_at_once(studio, watcher):
    before, after, watch = studio(), studio(distance_mm=620, tilt_deg=25, turn_deg=40), watcher()
    play(watch, before, 1, lambda _: before.both())
    readings = play(watch, after, 0.5, lambda _: after.both(), start_s=1)
    assert {reading.values["distance_m"] for reading in readings} == {0.62}
    assert {(r.values["left_posture"], r.values["right_posture"]) for r in readings[3:]} == {
        ("correct", "correct")
    }


def test_hands_that_arrive_later_are_found(studio, watcher):
    room = studio(turn_deg=200)
    readings = play(watcher(), room, 1.5, lambda t: room.both() if t > 1 else [])
    assert {reading.values["left_posture"] for reading in readings if reading.time_s > 1.25} == {"correct"}


def test_a_take_without_hands_has_a_reason_and_no_score(studio, watcher):
    watch = watcher()
    play(watch, studio(), 2, lambda _: [], fps=5)
    summary = watch.analyser.finish().summary
    assert summary["score"] is None
    assert "hands were not seen" in summary["no_score_reason"]


def test_an_empty_take_has_no_score(watcher):
    report = watcher().analyser.finish()
    assert (report.summary["score"], report.summary["frames"], report.spans) == (None, 0, [])


def test_a_gap_in_the_recording_counts_for_nothing(studio, watcher):
    room, watch = studio(), watcher()
    play(watch, room, 1, lambda _: room.both("flat_hands", "flat_hands"))
    play(watch, room, 1, lambda _: room.both(), start_s=60)
    summary = watch.analyser.finish().summary
    assert (summary["score"], summary["judged_s"]) == (50, pytest.approx(2, abs=0.01))


def test_trimming_keeps_the_hands_exactly_and_little_else(watcher):
    trim = watcher().trim
    for shot in perform(3, [Passage(1, "correct", "flat_hands")], fps=5):
        trimmed, hands = trim(shot.frame), shot.mask > 0
        assert np.mean(trimmed.depth[hands] == shot.frame.depth[hands]) > 0.995
        assert trimmed.detail.exact.mean() < 3.5 * hands.mean()
        assert trim(trimmed) is trimmed
