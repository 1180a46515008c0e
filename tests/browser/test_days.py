"""A teacher's day and a student's day in Chromium, with a real agent, site and worker."""

import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.running_site import PASSWORD, ROOT, Visitor

EXERCISE = "<a href='/'>Scales</a> & %{x}"
EARLIER_TAKES = f"""
from tests.made_up_takes import add_take
student = Student.objects.get(name="Imani")
assignment = student.assignments.get()
add_take(student, 20, 95, model_name="depth version 1", seen_by_teacher=True)
add_take(student, 12, 96, assignment=assignment, seen_by_teacher=True)
add_take(student, 9, 80, camera="webcam", model_name="webcam version 1", seen_by_teacher=True)
assert assignment.exercise.name == {EXERCISE!r}
"""


def assign(page, exercise, kind, goal):
    page.get_by_label("Exercise", exact=True).fill(exercise)
    page.get_by_label(kind).check()
    page.get_by_label("Goal", exact=True).fill(str(goal))
    page.get_by_role("button", name="Assign").click()
    expect(page.get_by_role("button", name=f"End {exercise}")).to_be_visible()


def test_a_teachers_day(page, site, teacher, lesson_packets, tmp_path):
    student = teacher.add_student("Imani")
    page.goto(student)
    page.get_by_role("link", name="Assignments").click()
    assign(page, EXERCISE, "Minutes a day", 10)
    environment = site.environment
    subprocess.run(
        [sys.executable, "manage.py", "shell", "-c", EARLIER_TAKES], cwd=ROOT, env=environment, check=True
    )
    recording = tmp_path / "at home.camit"
    recording.write_bytes(b"".join(lesson_packets[:70]))
    take = teacher.upload(student, recording)
    teacher.await_stage(take)

    page.goto("/")
    row = page.get_by_role("row", name="Imani")
    expect(row).to_contain_text(re.compile(r"Score down by \d+.*1 day.*Low wrist.*1 new", re.S))
    row.get_by_role("link", name="Imani", exact=True).click()
    page.get_by_role("link", name="History").click()
    expect(page.locator("#scores .scatterlayer .point")).to_have_count(4)
    expect(page.locator("#scores")).to_contain_text("Judging changed")
    expect(page.locator("#wrist_height_mm .scatterlayer .point")).to_have_count(6)
    expect(page.locator("#wrist_height_pct .scatterlayer .point")).to_have_count(2)
    expect(page.locator("#postures-left")).to_contain_text("Low wrist")
    expect(page.locator("#calendar image")).to_be_visible()
    expect(page.locator("#by-exercise")).to_contain_text(EXERCISE[:19])
    expect(page.locator(".chart a, .modebar-btn")).to_have_count(0)
    assert page.evaluate("document.getElementById('scores')._context.showSendToCloud") is False

    # Plotly lays a rectangle of its own over the points, and acts on the point that was last hovered over.
    newest = page.locator("#scores .scatterlayer .trace").nth(1).locator(".point").last
    newest.hover(force=True)
    expect(page.locator("#scores .hovertext")).to_contain_text("Free play")
    newest.click(force=True)
    page.wait_for_url(site.url + take)
    expect(page.locator("#result")).to_contain_text(re.compile(r"Down \d+ on last time \(96\)"))
    page.get_by_label("Your comment").fill("Lift that wrist")
    page.get_by_role("button", name="Pin it").click()
    page.wait_for_url(re.compile("t="))

    page.goto("/")
    expect(row).not_to_contain_text("new")
    page.goto(f"{student}history/")
    page.get_by_role("link", name="Report to print").click()
    page.emulate_media(media="print")
    expect(page.locator("#scores .scatterlayer .point")).to_have_count(4)
    expect(page.get_by_text("Lift that wrist")).to_be_visible()
    expect(page.get_by_role("button", name="Print")).to_be_hidden()


def test_a_students_day(page, site, teacher, start_agent, lesson_packets, tmp_path):
    student = teacher.add_student("Jun", username="jun", password=PASSWORD)
    page.goto(f"{student}assignments/")
    assign(page, "Minuet", "Score to reach", 10)
    assign(page, "Arpeggios", "Minutes a day", 5)
    recording = tmp_path / "playing.camit"
    recording.write_bytes(b"".join(lesson_packets[:70]))
    start_agent(Visitor(site).sign_in("jun"), "--play", recording)

    page.context.clear_cookies()
    page.goto("/")
    page.get_by_label("Sign-in name").fill("jun")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Start Minuet").click()
    expect(page.locator("#message")).to_contain_text("Ready when you are")
    page.keyboard.press("Space")
    expect(page.locator("#result")).to_contain_text("Keep your left wrist up")
    expect(page.locator("#today li").first).to_contain_text("Done for today")
    take = page.url.removeprefix(site.url)
    teacher.await_stage(take)
    teacher.submit(f"{take}comments/add", time_s=3, text="Watch your wrist here")

    page.goto("/")
    expect(page.get_by_role("link", name="Start Arpeggios")).to_be_visible()
    expect(page.locator(".figures")).to_contain_text(re.compile(r"Streak\s+1 day.*Personal best", re.S))
    page.get_by_role("link", name="Watch your wrist here").click()
    expect(page.locator("#player canvas").first).to_have_attribute("data-time-s", "3")
