"""The player in Chromium, on a take whose frames come at uneven times."""

from dataclasses import replace

import av
import pytest
from playwright.sync_api import expect

from tests.beeps import beeps_s
from vision.catalog import ANALYSES
from vision.io.packets.codec import Encoder

# A headless browser has no microphone. This one hears a beep, a second after Start.
MICROPHONE = """
    navigator.mediaDevices.getUserMedia = async () => {
        const room = new AudioContext();
        const microphone = room.createMediaStreamDestination();
        const hush = new ConstantSourceNode(room, { offset: 0 });
        hush.connect(microphone);
        hush.start();
        document.addEventListener("camit:started", () => {
            const beep = new OscillatorNode(room);
            beep.connect(microphone);
            beep.start(room.currentTime + 1);
            beep.stop(room.currentTime + 1.1);
        });
        return microphone.stream;
    };
"""


@pytest.fixture(scope="module")
def takes(teacher, lesson, tmp_path_factory):
    """Two of one student's. Frames are 0.2 s apart, but for a gap from 6.8 s to 11 s."""
    frames = [*lesson[::3], replace(lesson[-1], time_s=11), replace(lesson[-1], time_s=11.05)]
    trim, encoder = ANALYSES["posture"].trimmer(), Encoder()
    path = tmp_path_factory.mktemp("uneven") / "uneven.camit"
    path.write_bytes(b"".join(encoder.encode(trim(frame)) for frame in frames))
    student = teacher.add_student("Amara")
    takes = [teacher.upload(student, path) for _ in range(2)]
    for take in takes:
        teacher.await_stage(take)
    return takes


def shows(page, time_s, which=0):
    expect(page.locator(".stage canvas").nth(which)).to_have_attribute("data-time-s", str(time_s))


def test_keys_step_by_true_frames_find_faults_and_loop(page, takes):
    page.goto(f"{takes[0]}?t=6.7")
    shows(page, 6.6)
    for key, time_s in [(".", 6.8), (".", 11), (".", 11.05), (",", 11), (",", 6.8)]:
        page.keyboard.press(key)
        shows(page, time_s)
    expect(page.locator("figure[data-measure=wrist_height_mm] b").first).to_contain_text("mm")

    outlined = page.locator(".stage canvas").evaluate("canvas => canvas.toDataURL()")
    page.keyboard.press("o")
    page.wait_for_function("was => document.querySelector('.stage canvas').toDataURL() !== was", arg=outlined)
    page.keyboard.press("p")
    expect(page.locator(".said")).to_contain_text("Left: Low wrist")
    expect(page.locator(".hand[data-side=left]")).to_contain_text("Low wrist")
    page.keyboard.press("s")
    assert page.locator("video").evaluate("video => video.playbackRate") == 0.5

    page.goto(f"{takes[0]}?t=1.01")
    shows(page, 1)
    page.keyboard.press("]")
    expect(page.get_by_role("button", name="Loop")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Space")
    page.wait_for_function("() => document.querySelector('video').currentTime < 0.9")
    page.keyboard.press("?")
    expect(page.get_by_text("Previous or next fault")).to_be_visible()


def test_a_comment_is_pinned_to_its_moment_and_goes_into_the_download(page, takes):
    page.goto(f"{takes[0]}?t=3.01")
    shows(page, 3)
    page.keyboard.press("c")
    page.keyboard.type("Lift, no sinking.\n")
    expect(page.locator(".comment p")).to_contain_text("Lift, no sinking.")
    page.goto(takes[0])
    page.get_by_role("button", name="Go to 0:03").click()
    shows(page, 3)
    with page.expect_download() as download:
        page.get_by_role("button", name="Video with verdicts").click()
    with av.open(str(download.value.path())) as container:
        assert container.streams.video[0].frames == 37
    with page.expect_download() as download:
        page.get_by_role("link", name="Timeline").click()
    assert "left,low_wrists" in download.value.path().read_text()


def test_two_takes_stay_locked_at_the_chosen_moment(page, takes):
    page.goto(takes[0])
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("link", name="Today").last.click()
    first, second = page.get_by_role("slider").all()
    first.fill("1.01")
    second.fill("5.01")
    page.get_by_role("button", name="Lock them here").click()
    page.keyboard.press(".")
    shows(page, 5.2, which=1)
    expect(page.locator("[data-caption=Left]")).to_have_text(["Left: Good posture", "Left: Low wrist"])
    page.reload()
    shows(page, 5, which=1)
    page.keyboard.press("Space")
    page.wait_for_function("() => document.querySelectorAll('video')[1].currentTime > 5.5")


def test_the_microphone_is_heard_in_the_replay(page, teacher, start_agent, lesson_packets, tmp_path):
    page.add_init_script(MICROPHONE)
    (recording := tmp_path / "lesson.camit").write_bytes(b"".join(lesson_packets[:60]))
    start_agent(teacher, "--play", recording)
    page.goto(teacher.live_path(teacher.add_student("Ben")))
    page.get_by_role("button", name="Record sound").click()
    expect(page.get_by_text("Takes are recorded with sound")).to_be_visible()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("button", name="Sound", exact=True)).to_be_visible()
    beeps = beeps_s(teacher.get(page.locator("video").get_attribute("data-src")).content)
    assert len(beeps) == 1
