"""A lesson in Chromium, with a real agent, site and worker."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.running_site import PASSWORD, Camit
from vision.catalog import ANALYSES
from vision.io.packets.codec import Encoder
from vision.simulate.piano.pianist import Passage, perform

# A headless browser has no voices and no speaker, so both are listened to here.
LISTEN = """
    const note = (what) => sessionStorage.setItem("heard", (sessionStorage.getItem("heard") ?? "") + what);
    speechSynthesis.getVoices = () => VOICES;
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.speak = ({ text, voice }) => note(`${voice.name}: ${text}`);
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { note("tone"); start.call(this, when); };
"""
REMOTE = '{ name: "Cloud", lang: "en-US", localService: false, default: true }'
LOCAL = '{ name: "Local", lang: "en-GB", localService: true }'


def listen(page, *voices):
    page.add_init_script(LISTEN.replace("VOICES", f"[{', '.join(voices)}]"))
    return lambda: page.evaluate("sessionStorage.getItem('heard')")


def test_from_agent_to_cue_to_replay(page, site, lesson_zip, tmp_path):
    heard = listen(page, REMOTE, LOCAL)
    page.goto("/cameras/")
    page.get_by_role("button", name="Pair a camera").click()
    line = page.locator("pre").inner_text().split()
    agent = Camit(tmp_path, *line[1:], "--name", "Studio piano", "--play", lesson_zip)
    try:
        expect(page.get_by_role("listitem").filter(has_text="Studio piano")).to_contain_text("Connected")
        page.goto("/students/add/")
        page.get_by_label("Name", exact=True).fill("Amara")
        page.get_by_label("has agreed to recording").check()
        page.get_by_role("button", name="Add student").click()
        page.get_by_role("link", name="Play").click()
        expect(page.locator("#message")).to_contain_text("Ready when you are")
        page.keyboard.press("Space")
        expect(page.locator("#result")).to_contain_text("Keep your left wrist up")
    finally:
        agent.stop()
    assert heard() == "Local: Keep your left wrist up"

    left, right = page.locator(".hand[data-side=left]"), page.locator(".hand[data-side=right]")
    page.get_by_role("slider").fill("1")
    expect(left).to_contain_text("Good posture")
    page.get_by_role("slider").fill("6.02")
    expect(page.locator(".stage canvas")).to_have_attribute("data-time-s", "6")
    expect(left).to_contain_text(re.compile(r"Low wrist\s+Wrist height\d+\smm"))
    expect(right).to_contain_text("Good posture")
    expect(page.locator(".track[data-side=left] [data-posture=low_wrists]")).to_be_visible()
    page.get_by_role("slider").fill("0")
    page.get_by_role("button", name="Show me").click()
    assert page.locator("video").evaluate("video => video.currentTime") > 1
    page.wait_for_function("() => document.querySelector('video').ended")


@pytest.mark.parametrize(("muted", "sound"), [(False, "tone"), (True, None)])
def test_with_no_voice_on_the_device_a_cue_is_text_and_a_tone(
    page, teacher, start_agent, tmp_path, muted, sound
):
    heard = listen(page, REMOTE)
    trim, encoder = ANALYSES["posture"].trimmer(), Encoder()
    shots = perform(18, [Passage(6, None, "low_wrists")], fps=10)
    recording = tmp_path / "one hand.camit"
    recording.write_bytes(b"".join(encoder.encode(trim(shot.frame)) for shot in shots))
    start_agent(teacher, "--play", recording)
    page.goto(teacher.live_path(teacher.add_student("Ben")))
    expect(page.get_by_text("I can't see your left hand")).to_be_visible()
    if muted:
        page.get_by_role("button", name="Mute").click()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#message")).to_have_text("Keep your right wrist up")
    assert heard() == sound


def test_the_page_says_what_is_wrong_with_the_set_up(page, teacher, start_agent, lesson, tmp_path):
    trim, encoder = ANALYSES["posture"].trimmer(), Encoder()
    recording = tmp_path / "blind.camit"
    recording.write_bytes(
        b"".join(encoder.encode(trim(replace(each, depth=each.depth * 0))) for each in lesson[:30])
    )
    agent = start_agent(teacher, "--play", recording)
    page.goto(teacher.live_path(teacher.add_student("Chloe")))
    expect(page.locator("#message")).to_contain_text("I can't find the keys")
    agent.stop()
    expect(page.locator("#message")).to_contain_text("The camera isn't connected")
    expect(page.get_by_role("link", name="Use this computer's camera")).to_be_visible()
    expect(page.get_by_role("button", name="Start")).to_be_disabled()


def test_a_take_outlives_a_restart_of_the_site(page, own_site, start_agent):
    site = own_site()
    teacher = site.first_teacher()
    start_agent(teacher, "--simulate")
    page.goto(site.url + teacher.live_path(teacher.add_student("Dev")))
    page.get_by_label("Sign-in name").fill("clara")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#timer")).not_to_be_empty()
    site.server.stop()
    expect(page.locator("#message")).to_contain_text("lost touch with the site")
    site.start()
    expect(page.locator("#curtain")).to_be_hidden()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#result")).to_contain_text("Good posture for")
