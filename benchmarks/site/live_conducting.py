"""A student conducts at the browser's own camera while a player follows: `camit serve` and Chromium.

    python -m benchmarks.site.live_conducting [--seconds 25] [--bpm 120]

A simulated conductor is Chromium's camera, at 30 frames a second. A beat is timed from the moment at which
the analysis places it to the first animation frame after each page has changed. A real camera's exposure and
a real monitor come on top; on the other hand, real players bring their own computers.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.loops import one_bar
from benchmarks.site.live import report
from benchmarks.site.live_webcam import signed_in_page
from tests.running_site import Site, fake_camera_flags, launch_chromium
from vision.landmarks.weights import ensure_weights
from vision.simulate.conducting.cameras import in_colour

TARGET_MS, FPS = 150, 30
_NOTE_CONDUCTOR = """
    window.notes = [];
    document.addEventListener("camit:started", ({ detail: { zeroMs } }) => {
        document.addEventListener("camit:reading", ({ detail: { time_s, values } }) => {
            const at = (s) => performance.timeOrigin + zeroMs + 1000 * s;
            const [seenMs, fellMs] = [time_s, values.beat_s].map(at);
            const now = () => performance.timeOrigin + performance.now();
            requestAnimationFrame(() => notes.push([now(), seenMs, fellMs, values.beats, values.beat ?? 0]));
        });
    });
"""
_NOTE_FOLLOWER = """() => {
    window.notes = [];
    const count = document.querySelector(".count b");
    const note = (number) => () => notes.push([performance.timeOrigin + performance.now(), number]);
    const onChange = () => requestAnimationFrame(note(Number(count.textContent) || 0));
    new MutationObserver(onChange).observe(count, { childList: true });
}"""


def conduct(site: Site, page: Page, follower: Page, seconds: float) -> None:
    page.click("#go[aria-disabled=false]")
    before_s = sum(site.server.process.cpu_times()[:2])
    time.sleep(seconds)
    used_s = sum(site.server.process.cpu_times()[:2]) - before_s
    shown_ms, seen_ms, fell_ms, beats, numbers = np.array(page.evaluate("notes"), float).T
    followed = follower.evaluate("notes")
    page.click("#go")
    page.wait_for_selector("#result")
    summary = site.summary(page.url.removeprefix(site.url))
    report("The take", f"{summary['metre']} at {summary['tempo_bpm']}")
    report("Frames looked at a second", f"{summary['frames'] / summary['duration_s']:.1f} of {FPS}")
    report(
        "The site's CPU time", f"{1000 * used_s / len(shown_ms):.1f} ms a frame; {1000 / FPS:.1f} is one core"
    )
    falls = np.flatnonzero((np.diff(beats) > 0) & (numbers[1:] > 0)) + 1
    after = np.array(
        [next((ms for ms, n in followed if n == numbers[i] and ms > seen_ms[i]), np.inf) for i in falls]
    )
    for name, delays_ms in {
        "Capture to screen": shown_ms - seen_ms,
        "Beat to the conductor's screen": (shown_ms - fell_ms)[falls],
        "Beat to the follower's screen": after - fell_ms[falls],
    }.items():
        p50, p95 = np.percentile(delays_ms, [50, 95]) if len(delays_ms) else (np.nan, np.nan)
        report(name, f"p50 {p50:.0f} ms, p95 {p95:.0f} ms, of {len(delays_ms)}")
    report("Target for a beat", f"{TARGET_MS} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=25, help="length of the take")
    parser.add_argument("--bpm", type=int, choices=[60, 90, 120, 150, 180, 200], default=120)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        site = Site(Path(name) / "site", CAMIT_MODELS_DIR=str(ensure_weights()))
        try:
            pictures = [frame.picture() for frame in in_colour(*one_bar(0, 4, args.bpm, FPS))]
            camera = fake_camera_flags(pictures, Path(name), to_and_fro=False)
            browser, teacher = launch_chromium(playwright, *camera), site.first_teacher()
            student = teacher.add_student("Elif")
            page, follower = signed_in_page(browser, teacher), signed_in_page(browser, teacher)
            ensemble = teacher.submit(f"{student}ensemble/", name="Strings").text
            follower.goto(re.findall(r"/follow/[\w-]+/", ensemble)[0])
            follower.evaluate(_NOTE_FOLLOWER)
            page.add_init_script(_NOTE_CONDUCTOR)
            page.goto(f"{student}live/browser/?kind=conducting")
            conduct(site, page, follower, args.seconds)
        finally:
            site.server.stop()


if __name__ == "__main__":
    main()
