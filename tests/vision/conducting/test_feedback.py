"""Feedback and score."""

import pytest

from vision.conducting import api
from vision.conducting.api import Plan, Section
from vision.errors import CamitError
from vision.simulate.conducting.paths import Passage, Style, perform

PLAN = Plan((Section(4, "3/4", 160, articulation="legato"),))


def summary(style, passages=(Passage(4, "3/4", 160),), plan=PLAN):  # noqa: B008
    analyser = api.analyser(plan=plan)
    for frame in perform(1, passages, style, idle_s=0.3).frames():
        analyser.feed(frame)
    return analyser.finish().summary


def test_good_conducting_has_no_fault():
    found = summary(Style("round"))
    assert (found["score"], found["main_fault"], found["hand"]) == (100, None, "right")
    assert {item["verdict"] for item in found["feedback"]} == {"good"}
    assert found["measures"]["size_cm"] == pytest.approx(35, abs=3)


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        (Style(unsteady_s=0.045), "unsteady"),
        (Style(scatter=0.14), "wandering"),
        (Style(height_m=0.08, noise_m=0.001), "too_small"),
        (Style(height_m=0.85), "too_large"),
        (Style("clipped"), "not_legato"),
        (Style(mirrors=True), "mirroring"),
        (Style(sway_m=0.06), "swaying"),
    ],
)
def test_names_a_fault_of_the_gesture(style, fault):
    found = summary(style)
    assert fault in [item["fault"] for item in found["feedback"]]
    assert fault in api.FAULTS
    assert found["score"] < 100


@pytest.mark.parametrize(
    ("passage", "fault"),
    [
        (Passage(4, "2/4", 160), "wrong_pattern"),
        (Passage(4, "3/4", 190), "too_fast"),
        (Passage(4, "3/4", 130), "too_slow"),
        (Passage(2, "3/4", 160), "unfinished"),
    ],
)
def test_straying_from_the_plan_costs_most(passage, fault):
    found = summary(Style(), [passage])
    assert found["main_fault"] == fault
    assert found["score"] < 70


def test_a_planned_change_is_no_fault_and_a_table_shows_no_body():
    plan = Plan((Section(4, "4/4", 80), Section(6, "3/4", 130, 100)))
    analyser = api.analyser(plan=Plan.from_json(plan.as_json()))
    analyser.feed(perform(2, [Passage(4, "4/4", 80), Passage(6, "3/4", 133, 98)], Style()).table())
    found = analyser.finish().summary
    assert (found["score"], found["bars"][-1]["target_bpm"]) == (100, 100)
    assert [found["measures"][name] for name in ("size_cm", "mirroring_pct", "sway_cm")] == [None] * 3


def test_a_take_with_no_frames_has_no_score():
    assert api.analyser().finish().summary["no_score_reason"] == "No hand was seen."


@pytest.mark.parametrize("section", [(0, "3/4", 90), (4, "3/4", 900), (4, "3/4", 90, None, "loud")])
def test_refuses_a_section_that_cannot_be_conducted(section):
    with pytest.raises(CamitError):
        Section(*section)
