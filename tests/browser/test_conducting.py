"""A conducting lesson in a browser, with a simulated conductor's path played as the camera."""

import re

from playwright.sync_api import expect

from tests.browser.test_accessibility import faults_of
from tests.conducting_takes import conducted, conducting_exercise, packets
from tests.running_site import eventually

# What flashes by is noted as it comes.
NOTE = """if (location.host) {
  sessionStorage.seen ??= "";
  const note = (text) => sessionStorage.seen.includes(text) || (sessionStorage.seen += `|${text}`);
  const text = (selector) => document.querySelector(selector)?.textContent;
  new MutationObserver(() => {
    note(`beat ${text(".count b")} of ${text(".metre")}`);
    note(text("#message strong"));
    note(text(".against strong"));
    if (document.querySelector(".trail polyline[points*=' ']")) note("trail");
  }).observe(document, { subtree: true, childList: true });
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (atS) {
    note(`${this.frequency.value} Hz`);
    start.call(this, atS);
  };
}"""

# Readings are [time_s, beats, bar]; a bar means conducting. Gives the bar, its metre, and if it is over.
FOLLOW_COURSE = """async (readings) => {
  const folder = document.querySelector("script[src$='conducting/replay.js']").src;
  const { Course } = await import(new URL("course.js", folder));
  const { Plan } = await import(new URL("plan.js", folder));
  const course = new Course(new Plan([{ bars: 4, metre: "3/4" }, { bars: 3, metre: "2/4" }]));
  for (const [time_s, beats, bar] of readings) {
    course.follow({ time_s, values: { beats, bar, state: bar && "conducting" } });
  }
  return [course.bar, course.target?.metre ?? null, course.isOver];
}"""
COURSES = [
    ([[60, 0, None]], [None, "3/4", False]),
    ([[9, 18, 7], [10, 18, None]], [7, "2/4", False]),
    ([[9, 18, 7], [12, 18, None]], [7, "2/4", True]),
    # A held chord trembles.
    ([[9, 18, 7], [10.5, 18, None], [11, 19, 8], [12, 19, None]], [8, "2/4", True]),
    # That was no end, as the beat went on.
    ([[9, 18, 7], [10.5, 18, None], [15, 28, 9], [16, 28, None]], [9, "2/4", False]),
    # Stopped early: it waits longer.
    ([[5, 9, 3], [12, 9, None]], [3, "3/4", False]),
    ([[5, 9, 3], [16, 9, None]], [3, "3/4", True]),
    # The set-up check's last picture, and then the take's first.
    ([[50, 30, 7], [0, 0, None], [20, 0, None]], [None, "3/4", False]),
    # The agent connected again.
    ([[8, 14, 5], [9, 0, None], [12, 5, 2]], [None, None, False]),
]


def await_seen(page, *notes):
    eventually(lambda: all(each in page.evaluate("sessionStorage.seen") for each in notes), notes)


def test_an_exercise_is_conducted_followed_and_replayed(page, teacher, start_agent, tmp_path):
    student = teacher.add_student("Elif")
    query = conducting_exercise(teacher, student, "Waltz into march", [(4, "3/4", 130), (3, "2/4", 130)])
    follow = re.search(r"/follow/[\w-]+/", teacher.submit(f"{student}ensemble/", name="Strings").text)[0]
    performance = conducted((4, "3/4", 150), (3, "2/4", 150), fps=20, idle_s=1.5)
    performance.palms_m[:20] = float("nan")
    (recording := tmp_path / "elif.camit").write_bytes(packets(performance))
    start_agent(teacher, "--play", recording)

    page.context.add_init_script(NOTE)
    follower = page.context.new_page()
    follower.goto(follow)
    page.goto(teacher.live_path(student) + query)
    expect(page.locator("#target")).to_contain_text("4 bars of 3/4 at 130, then 3 bars of 2/4 at 130")
    expect(page.locator(".ideal g")).to_have_count(3)
    page.get_by_role("button", name="Metronome").click()
    # The set-up check plays the recording round and round, so whatever a slow machine misses comes again.
    await_seen(page, "1500 Hz", "I can't see your hand", "trail", "beat 2 of 3/4", "Too fast")
    await_seen(follower, "beat 2 of 3/4")
    page.get_by_role("button", name="Start").click()

    expect(page.locator("#result")).to_contain_text("A little slower")
    expect(follower.locator("#news")).to_have_text("Waiting for the conductor")

    expect(page.locator(".bars > *")).to_have_count(7)
    page.goto(page.locator(".every-bar a").nth(5).evaluate("(link) => link.href"))
    expect(page.locator(".metre")).to_have_text("2/4")
    expect(page.locator(".ideal g")).to_have_count(2)
    expect(page.locator("[data-measure=tempo] .line").last).to_have_text("Target 130")
    assert not list(faults_of(page))
    for readings, expected in COURSES:
        assert page.evaluate(FOLLOW_COURSE, readings) == expected, readings
