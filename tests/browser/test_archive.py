"""A researcher's way through a video, and the proof that the browser and the series agree on its frames."""

import csv
import io
import json
import re
import zipfile
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.numbered_videos import FORMS, write_numbered
from tests.running_site import eventually
from vision.io.elan.reader import parse_eaf
from vision.io.video.reader import VideoReader
from vision.io.video.sound import write_sound

AWKWARD = "variable-reordered.mp4 variable.webm anamorphic.mp4 turned.mov late.ts open-groups.mp4"
# Goes to each frame as the page's buttons do. Gives its words for the frame, and the picture, 16 by 16.
LOOK_AT = """async (timesS) => {
  const { player, goToFrame } = await import("/static/frontend/js/archive/frame.js");
  const pen = new OffscreenCanvas(16, 16).getContext("2d", { willReadFrequently: true });
  const seen = [];
  for (const timeS of timesS) {
    const shown = new Promise((done) => player.video.requestVideoFrameCallback(done));
    const there = new Promise((done) => player.video.addEventListener("seeked", done, { once: true }));
    goToFrame(timeS);
    await Promise.all([shown, there]);
    await new Promise((done) => setTimeout(done));
    pen.drawImage(player.root.querySelector(".stage canvas"), 0, 0, 16, 16);
    const greys = [...pen.getImageData(0, 0, 16, 16).data].filter((_, index) => index % 4 === 1);
    seen.push([document.getElementById("frame").textContent, greys]);
  }
  return seen;
}"""


@pytest.fixture
def collection(teacher):
    return teacher.submit("/collections/", title="Concerts").url.removeprefix(teacher.site.url)


def settled(teacher, video):
    """Performers may or may not be looked for with success: the site may have no weights, and no network."""
    eventually(lambda: re.search("propose (done|failed)|measure done", teacher.get(f"{video}progress").text))
    return video


def test_of_many_files_each_plays_with_the_frames_times_and_shape_that_are_measured(
    page, teacher, collection, tmp_path
):
    paths = [write_numbered(tmp_path / name, **FORMS[name]) for name in AWKWARD.split()]
    write_sound([(0, np.zeros(4800, np.float32))], tmp_path / "song.mp4", 1)
    page.goto(collection)
    page.set_input_files("#files", [tmp_path / "song.mp4", *paths])
    expect(page.get_by_role("alert")).to_have_text("“song.mp4” was not added: it has no picture.")
    expect(page.locator("#shelf").get_by_text("Draw its regions")).to_have_count(len(paths))
    pages = {link.inner_text(): link.get_attribute("href") for link in page.locator("#shelf .whole").all()}
    for path in paths:
        ours = list(VideoReader(path))
        small = np.array(
            [cv2.resize(each.rgb(), (16, 16), interpolation=cv2.INTER_AREA)[..., 1].ravel() for each in ours]
        )
        page.goto(settled(teacher, pages[path.stem]))
        expect(page.locator("#frame")).to_have_text("Frame 0, at 0.000 s")
        frames = [29, 15, 16, 7, 22, 1, 0]
        for frame, (words, greys) in zip(
            frames, page.evaluate(LOOK_AT, [ours[n].time_s for n in frames]), strict=True
        ):
            assert words == f"Frame {frame}, at {ours[frame].time_s:.3f} s", path.name
            differences = np.abs(small - np.array(greys, float)).mean(axis=1)
            assert (differences.argmin(), differences.min() < 12) == (frame, True), path.name
        layer, canvas = page.locator(".boxes").bounding_box(), page.locator(".stage canvas")
        assert (int(canvas.get_attribute("width")), int(canvas.get_attribute("height"))) == ours[0].size
        assert layer["width"] / layer["height"] == pytest.approx(np.divide(*ours[0].size), rel=0.01)


def test_from_upload_to_regions_a_correction_and_elan(page, teacher, collection, tmp_path):
    path = write_numbered(tmp_path / "duo.mp4", **FORMS["variable.mp4"] | {"sound": "aac"})
    times_s = [each.time_s for each in VideoReader(path)]
    page.goto(collection)
    page.set_input_files("#files", path)
    expect(page.locator("#frame")).to_have_text("Frame 0, at 0.000 s")
    for frame in (1, 2):
        page.keyboard.press(".")
        expect(page.locator("#frame")).to_contain_text(f"Frame {frame},")
    page.get_by_role("button", name="From this frame").click()

    page.locator(".boxes").scroll_into_view_if_needed()
    layer = page.locator(".boxes").bounding_box()
    for x, y, act in [(16, 40, "down"), (48, 72, "up"), (48, 72, "down"), (56, 80, "up")]:
        page.mouse.move(layer["x"] + x / 128 * layer["width"], layer["y"] + y / 96 * layer["height"], steps=2)
        getattr(page.mouse, act)()
    page.get_by_label("Name").fill("<b>Sitar")
    page.get_by_role("button", name="Add a region").press("Enter")
    page.keyboard.type("Tabla")
    page.get_by_role("application", name="Tabla").focus()
    for key in ("ArrowRight", "ArrowUp", "Shift+ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Measure", exact=True).click()

    expect(page.locator(".lanes")).to_have_attribute("data-shows", "qom 0")
    drawn = {each["name"]: each["boxes"] for each in json.loads(page.locator("#measured").text_content())}
    assert drawn == {
        "<b>Sitar": [{"time_s": times_s[2], "x": 16, "y": 40, "w": 40, "h": 40}],
        "Tabla": [{"time_s": times_s[2], "x": 52, "y": 37, "w": 28, "h": 19}],
    }
    expect(page.locator(".timeline").get_by_title("Variable frame rate").first).to_be_attached()
    axis = page.locator("[data-kind=axis] canvas")
    axis.click(position={"x": axis.bounding_box()["width"] / 2, "y": 5})
    expect(page.locator(".box", has_text="<b>Sitar")).to_be_visible()
    shown_s = float(page.locator(".stage canvas").get_attribute("data-time-s"))
    page.get_by_role("button", name="Adjust Tabla").click()
    page.keyboard.press("ArrowDown")
    left, top, w, h = map(
        int, re.findall(r"\d+", page.get_by_role("application").get_attribute("aria-label"))
    )
    page.get_by_role("button", name="Go on from here").click()
    page.wait_for_function(
        "() => document.getElementById('measured')?.textContent.split('time_s').length === 4"
    )
    expect(page.locator(".lanes")).to_have_attribute("data-shows", "qom 0")

    def downloaded(role, name):
        with page.expect_download() as download:
            page.get_by_role(role, name=name).click()
        return download.value.path().read_bytes()

    rows = list(csv.DictReader(downloaded("link", "Every frame").decode().splitlines()[10:]))
    assert [float(row["time_s"]) for row in rows] == pytest.approx(times_s[2:])
    row = rows[times_s.index(shown_s) - 2]
    assert (float(row["Tabla_track_x"]), float(row["Tabla_track_y"])) == (left + w / 2, top + h / 2)
    files = zipfile.ZipFile(io.BytesIO(downloaded("button", "For ELAN")))
    assert "variable_rate" in {span.label for span in parse_eaf(files.read("duo.eaf"))}
    assert "<b>Sitar" in ElementTree.fromstring(downloaded("button", "SVG")).itertext()
