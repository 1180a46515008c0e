"""Teaching by example in Chromium, with a real agent, site and workers."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_lesson import LOCAL, listen
from vision.catalog import ANALYSES
from vision.io.packets.codec import Encoder
from vision.simulate.piano.pianist import Passage, perform

POSTURES = ["correct", "low_wrists", "flat_hands"]
STEP_S = 4
# The page's own plan, hurried: three postures of four seconds each.
HURRY = f"""
    document.addEventListener("readystatechange", () => {{
        const plan = document.getElementById("guided-steps");
        if (plan) plan.textContent = JSON.stringify(JSON.parse(plan.textContent).slice(0, 3).map(
            (step) => ({{ ...step, ask_s: 0, start_s: 1.5, end_s: {STEP_S} }})
        ));
    }}, {{ once: true }});
"""


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """Each change comes a second after it is asked for."""
    passages = [Passage(1, "correct", "correct"), *(Passage(STEP_S, each, each) for each in POSTURES)]
    passages.append(Passage(2, POSTURES[-1], POSTURES[-1]))
    trim, encoder = ANALYSES["posture"].trimmer(), Encoder()
    path = tmp_path_factory.mktemp("teaching") / "postures.camit"
    path.write_bytes(b"".join(encoder.encode(trim(shot.frame)) for shot in perform(18, passages, 8)))
    return path


def test_a_guided_minute_ends_with_a_model_in_use(page, teacher, recording, start_agent):
    heard = listen(page, LOCAL)
    page.add_init_script(HURRY)
    student = teacher.add_student("Imre")
    start_agent(teacher, "--play", recording)
    page.goto(f"{student}teach/")
    page.get_by_role("link", name="Start a guided minute").click()
    expect(page.locator("#go")).to_have_attribute("aria-disabled", "false")
    page.locator("#go").click()
    expect(page.locator("#message")).to_contain_text("Now low wrists")
    expect(page.locator("#guided-result")).to_contain_text("Version 1 is in use")
    assert re.findall(r"Local: ([^.]*)", heard()) == [
        "Show me good posture",
        "Now low wrists",
        "Now flat hands",
        "Thank you",
    ]


def test_labelling_a_replay_and_answering_questions(page, teacher, recording):
    student = teacher.add_student("Noor")
    take = teacher.upload(student, recording)
    teacher.await_stage(take)
    page.goto(f"{take}?t=7")
    news = page.locator("#labelling .news")
    expect(page.locator(".hand[data-side=left]")).to_contain_text("Low wrist")
    page.keyboard.press("3")
    page.get_by_text("Is CAMIT wrong?").click()
    page.get_by_role("button", name="Left hand: High wrist").click()
    expect(page.locator(".strip > span")).to_have_attribute("data-posture", "high_wrists")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".strip > span")).to_have_count(0)

    strip = page.locator(".strip[data-side=right]")
    width = strip.bounding_box()["width"]
    strip.drag_to(strip, source_position={"x": 2, "y": 9}, target_position={"x": width * 0.3, "y": 9})
    page.keyboard.press("1")
    expect(strip.locator("span")).to_have_attribute("data-posture", "correct")

    page.goto(f"{take}?t=5.6#labelling")
    expect(page.locator(".hand[data-side=left]")).to_contain_text("Low wrist")
    page.keyboard.down("2")
    page.get_by_role("button", name="Play the replay").click()
    page.wait_for_function("() => document.querySelector('video').currentTime > 7")
    page.keyboard.up("2")
    expect(page.locator(".strip[data-side=left] span")).to_have_attribute("data-posture", "low_wrists")
    expect(news).to_contain_text("ready but not in use")

    page.goto(f"{student}questions/")
    for number, clip in enumerate(teacher.get(f"{student}questions/batch").json()["questions"], 1):
        expect(page.locator("#count")).to_contain_text(f"{number} of")
        expect(page.locator("h1")).to_have_text(f"How is the {clip['side']} hand?")
        expect(page.locator("canvas")).to_have_attribute("data-time-s", re.compile(r"\d"))
        page.keyboard.press(
            "s" if number == 1 else "123"[min(max(int(clip["start_s"] - 0.5) // STEP_S, 0), 2)]
        )
    expect(page.locator("h1")).not_to_contain_text("Learning")
    expect(page.locator("#count")).to_contain_text("1 of")
    page.get_by_role("link", name="Finish").click()
    expect(page.get_by_role("listitem").filter(has_text="6 examples").first).to_be_visible()
