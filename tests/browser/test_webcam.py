"""The browser's own camera, played by a simulated video, with a real site, worker and landmark models."""

import re

import pytest
from playwright.sync_api import expect

from tests.running_site import eventually, launch_chromium

# A fake camera cannot be pulled out, so the page is told of it as the browser would tell it.
UNPLUG = """() => {
    const [track] = document.getElementById("webcam").srcObject.getTracks();
    track.stop();
    track.dispatchEvent(new Event("ended"));
}"""
NOTE_EVENTS = """
    for (const name of ["started", "stopping"]) {
        const note = () => (sessionStorage.events = `${sessionStorage.events ?? ""}${name} `);
        document.addEventListener(`camit:${name}`, note);
    }
"""


@pytest.fixture
def signed_in(webcam_teacher):
    return webcam_teacher


@pytest.fixture(scope="module")
def browser(playwright, fake_camera):
    return launch_chromium(playwright, *fake_camera)


def begin_take(page, student):
    page.context.grant_permissions(["camera"])
    page.goto(f"{student}live/browser/")
    expect(page.locator("#invitation")).to_be_visible()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#timer")).to_have_text(re.compile("0:(0[2-9]|[1-5])"))


def test_with_no_paired_camera_a_take_is_made_with_the_browsers(page, site, webcam_teacher):
    page.context.grant_permissions(["camera"])
    page.add_init_script(NOTE_EVENTS)
    page.goto(f"{webcam_teacher.add_student('Amara')}live/")
    expect(page.locator("#invitation")).to_contain_text("I need to learn your hands first")
    page.get_by_role("button", name="Camera").click()
    expect(page.get_by_label("Which camera").locator("option")).to_have_count(1)
    expect(page.get_by_role("dialog")).to_contain_text("Beside the keyboard")
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("button", name="Start")).to_be_focused()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#timer")).to_have_text(re.compile("0:(0[2-9]|[1-5])"))
    for width, height in ((375, 667), (740, 360), (1366, 630), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function("() => document.documentElement.scrollHeight <= innerHeight")
        assert page.locator(".stage").bounding_box()["height"] > 100
    page.get_by_role("button", name="Stop").click()

    expect(page.locator("#result")).to_contain_text("No score")
    assert page.evaluate("sessionStorage.events") == "started stopping "
    summary = site.summary(page.url.removeprefix(site.url))
    assert summary["options"]["camera"] == "webcam"
    assert all("finger_bend_deg" in summary["measures"][side] for side in ("left", "right"))
    expect(page.locator(".hand [data-value=finger_bend_deg]").first).to_have_text(re.compile(r"\w+, \d+°"))
    page.locator("#untaught").get_by_role("link").click()
    expect(page).to_have_url(re.compile(r"/live/browser/\?guided=1$"))


def test_a_refused_camera_is_explained_and_can_be_tried_again(page, webcam_teacher):
    page.context.grant_permissions([])
    page.goto(f"{webcam_teacher.add_student('Ben')}live/browser/")
    expect(page.locator("#message")).to_contain_text("I'm not allowed to use the camera")
    expect(page.get_by_role("button", name="Start")).to_be_disabled()
    expect(page.get_by_role("link", name="Upload a video")).to_be_visible()
    page.context.grant_permissions(["camera"])
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("button", name="Start")).to_be_enabled()


def test_a_camera_that_is_unplugged_ends_the_take_and_keeps_it(page, webcam_teacher):
    begin_take(page, webcam_teacher.add_student("Chloe"))
    page.evaluate(UNPLUG)
    expect(page.get_by_text("The take ended early: the camera was unplugged")).to_be_visible()
    expect(page.locator("#result")).to_be_visible()


def test_a_closed_tab_keeps_its_take(page, webcam_teacher):
    student = webcam_teacher.add_student("Dev")
    begin_take(page, student)
    page.close()
    take = eventually(lambda: re.search(r"/takes/[\w-]+/", webcam_teacher.get(student).text))[0]
    webcam_teacher.await_stage(take)
    assert "its page was closed" in webcam_teacher.get(take).text


def test_a_video_is_uploaded_and_its_sides_follow_the_mirror_choice(
    page, site, webcam_teacher, left_hand_video
):
    student = webcam_teacher.add_student("Esme")
    for mirrored, seen, unseen in [(False, "left", "right"), (True, "right", "left")]:
        page.goto(f"{student}upload/")
        page.get_by_label("This video is mirrored").set_checked(mirrored)
        page.set_input_files("[type=file]", left_hand_video)
        # Until it has its replay, the page loads itself again at each step of the work.
        expect(page.locator("video")).to_be_visible()
        expect(page.locator("#untaught")).to_be_visible()
        measures = site.summary(page.url.removeprefix(site.url))["measures"]
        assert measures[seen]
        assert not measures[unseen]
