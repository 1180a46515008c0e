import re

from playwright.sync_api import expect

from tests.surveys import simulated_table
from vision.simulate import behaviour

SCRIPT = behaviour.script(["scales", "chords", "waving"], rounds=3, seconds=6)


def upload(page, student, file):
    page.goto(student)
    page.get_by_role("link", name="Behaviours").click()
    page.get_by_role("link", name="Upload a lesson or a table").click()
    page.set_input_files("[type=file]", file)
    expect(page.get_by_role("link", name="See the behaviours")).to_be_visible()


def plays_in_place(clip):
    canvas = clip.locator("canvas")
    expect(canvas).to_have_attribute("data-time-s", re.compile(r"\d"))
    clip.get_by_role("button").click()
    for _ in range(2):
        expect(canvas).not_to_have_attribute("data-time-s", canvas.get_attribute("data-time-s"))
    start_s, end_s = (float(clip.get_attribute(f"data-{edge}-s")) for edge in ("start", "end"))
    assert start_s - 0.2 <= float(canvas.get_attribute("data-time-s")) <= end_s


def test_a_teacher_names_what_a_lesson_shows_and_sees_it_in_the_player(page, teacher, tmp_path):
    behaviour.video(SCRIPT, video := tmp_path / "lesson.mp4")
    upload(page, teacher.add_student("Amara"), video)
    page.get_by_role("link", name="See the behaviours").click()
    card = page.locator("#behaviour-0")
    plays_in_place(card.locator(".clip").first)
    card.get_by_label("A name for").click()
    page.keyboard.type("Scales\n")
    expect(card.get_by_role("heading")).to_have_text("Scales")
    card.locator("figcaption a").first.click()
    expect(page.locator("#now")).to_contain_text("Scales")
    expect(page.get_by_label("End, in seconds")).to_have_value(re.compile(r"\d"))


def test_two_marks_in_a_table_find_the_third(page, teacher):
    data, true = simulated_table(SCRIPT, start_s=100)
    upload(page, teacher.add_student("Ben"), {"name": "arm.csv", "mimeType": "text/csv", "buffer": data})
    *marked, third = [each for each in true if each.label == "waving"]
    for count, span in enumerate(marked, 1):
        expect(page.locator("#player canvas")).to_have_attribute("data-time-s", re.compile(r"\d"))
        for words, time_s in (("Starts here", span.start_s), ("Ends here", span.end_s)):
            page.get_by_role("slider").fill(f"{100 + time_s:g}")
            page.get_by_role("button", name=words).click()
        page.get_by_label("What is it?").fill("Waving")
        page.get_by_role("button", name="Mark it").click()
        expect(page.get_by_text(f"Waving: {count} mark")).to_be_visible()
    page.get_by_role("button", name="Find more like Waving").click()
    plays_in_place(hit := page.locator("#hits .clip").first)
    middle_s = sum(float(hit.get_attribute(f"data-{edge}-s")) for edge in ("start", "end")) / 2 - 100
    assert third.start_s < middle_s < third.end_s
