"""Students who play at once with their browsers' own cameras: `camit serve` and Chromium, on one machine.

    python -m benchmarks.site.live_webcam [--students 2] [--seconds 25] [--view above]

A simulated video is Chromium's camera, at 30 frames a second. A frame is timed from the browser's capture
time to the first animation frame after it is drawn with its verdict. A real camera's exposure and a real
monitor come on top; on the other hand, real students bring their own computers.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.site.live import report
from tests.running_site import PATIENCE_S, Site, Visitor, fake_camera_flags, launch_chromium
from vision.landmarks.weights import ensure_weights
from vision.simulate.piano.pianist import Passage
from vision.simulate.piano.webcam import film

TARGET_MS = 200
_NOTE_DELAYS = """
    window.delays = [];
    document.addEventListener("camit:started", ({ detail: { zeroMs } }) => {
        document.addEventListener("camit:reading", ({ detail: { time_s, marks } }) => {
            const capturedMs = zeroMs + 1000 * time_s;
            requestAnimationFrame(() => delays.push([performance.now() - capturedMs, marks.length]));
        });
    });
"""


def signed_in_page(browser: Browser, teacher: Visitor) -> Page:
    url = teacher.site.url
    context = browser.new_context(base_url=url, permissions=["camera"])
    context.set_default_timeout(PATIENCE_S * 1000)
    teacher.lend_sign_in(context)
    return context.new_page()


def ready_page(browser: Browser, teacher: Visitor, name: str) -> Page:
    page = signed_in_page(browser, teacher)
    page.add_init_script(_NOTE_DELAYS)
    page.goto(f"{teacher.add_student(name)}live/browser/")
    page.wait_for_selector("#invitation")
    return page


def play(site: Site, pages: list[Page], seconds: float) -> None:
    for page in pages:
        page.click("#go")
    before_s = sum(site.server.process.cpu_times()[:2])
    time.sleep(seconds)
    cores = (sum(site.server.process.cpu_times()[:2]) - before_s) / seconds
    notes = [np.array(page.evaluate("delays")).T for page in pages]
    for page in pages:
        page.click("#go")
    for number, (page, (delays_ms, hands)) in enumerate(zip(pages, notes, strict=True), 1):
        page.wait_for_selector("#result")
        summary = site.summary(page.url.removeprefix(site.url))
        p50, p95, most = np.percentile(delays_ms, [50, 95, 100])
        report(
            f"Student {number}: capture to screen", f"p50 {p50:.0f} ms, p95 {p95:.0f} ms, most {most:.0f} ms"
        )
        report(f"Student {number}: looks a second", f"{summary['frames'] / summary['duration_s']:.1f}")
        report(f"Student {number}: both hands seen", f"{np.mean(hands == 2):.0%} of looks")
    worst_ms = max(np.percentile(delays_ms, 95) for delays_ms, _ in notes)
    report("Worst p95", f"{worst_ms:.0f} ms; the target is under {TARGET_MS}")
    report("Share of a core", f"site {cores:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--students", type=int, choices=range(1, 13), default=2, metavar="N")
    parser.add_argument("--seconds", type=float, default=25, help="length of the takes")
    parser.add_argument("--view", choices=["above", "left", "right"], default="above")
    args = parser.parse_args()
    pictures = [still.rgb for still in film(0, [Passage(1.5, "correct", "correct")], 30, viewpoint=args.view)]
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        site = Site(Path(name) / "site", CAMIT_MODELS_DIR=str(ensure_weights()))
        try:
            browser = launch_chromium(playwright, *fake_camera_flags(pictures, Path(name)))
            teacher = site.first_teacher()
            pages = [ready_page(browser, teacher, f"Student {index + 1}") for index in range(args.students)]
            play(site, pages, args.seconds)
        finally:
            site.server.stop()


if __name__ == "__main__":
    main()
