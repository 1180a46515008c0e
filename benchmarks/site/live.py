"""The live path, end to end: a real agent, `camit serve` and Chromium, all on this machine.

    python -m benchmarks.site.live [--seconds 30] [--long-minutes 5] [--colour] [--cold]

The frames are simulated beforehand, so that rendering them costs nothing here. A frame counts as captured
when it is due, so a late agent is measured too, and as on screen at the first animation frame after it is
drawn. A real camera's exposure and USB transfer, and a real monitor, come on top.
"""

import argparse
import tempfile
import threading
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from tests.running_site import PASSWORD, PATIENCE_S, Site, Visitor, eventually, launch_chromium
from vision.capture.agent import Agent
from vision.capture.feed import Feed, played
from vision.capture.pairing import Pairing
from vision.catalog import ANALYSES, warm_trimmer
from vision.io.drawing.shading import picture
from vision.simulate.piano.pianist import Passage, perform

FPS = 30
_NOTE_DRAWS = """() => {
    window.draws = [];
    const canvas = document.querySelector("canvas");
    new MutationObserver(() => {
        const timeS = Number(canvas.dataset.timeS);
        if (timeS === 0) draws.length = 0;
        requestAnimationFrame(() => draws.push([timeS, Date.now() / 1000]));
    }).observe(canvas, { attributeFilter: ["data-time-s"] });
}"""
_SEEK = """(timeS) => new Promise((resolve) => {
    const beganMs = performance.now();
    const drawn = new MutationObserver(() => resolve(performance.now() - beganMs));
    drawn.observe(document.querySelector("canvas"), { attributeFilter: ["data-time-s"] });
    document.querySelector("video").currentTime = timeS;
})"""


class Loop:
    """Four seconds of playing, to and fro for ever."""

    def __init__(self, colour: bool) -> None:
        frames = [
            s.frame
            for s in perform(18, [Passage(2, "correct", "correct"), Passage(2, "low_wrists", "correct")])
        ]
        if colour:
            frames = [replace(frame, colour=picture(frame)) for frame in frames]
        self._frames = frames + frames[::-1]
        self.began_s = 0.0

    def frames(self):
        self.began_s = time.time()
        for index, frame in enumerate(cycle(self._frames)):
            yield replace(frame, time_s=index / FPS)


class Bench:
    def __init__(self, site: Site, page, folder: Path) -> None:
        self.site, self.page, self.folder = site, page, folder
        self.processes = site.server.process, psutil.Process()
        self.teacher = site.first_teacher()
        self.student = self.teacher.add_student("Bench")
        page.set_default_timeout(PATIENCE_S * 1000)
        page.goto(site.url)
        page.fill("[name=username]", "clara")
        page.fill("[name=password]", PASSWORD)
        page.click("button.primary")

    def start_take(self, feed: Feed) -> Agent:
        pairing = Pairing(f"{self.site.url}/", self.teacher.camera_token())
        agent = Agent(pairing, feed, warm_trimmer, self.folder / "spool")
        threading.Thread(target=agent.run, daemon=True).start()
        self.page.goto(self.site.url + self.teacher.live_path(self.student))
        self.page.wait_for_selector("text=Ready when you are")
        self.page.evaluate(_NOTE_DRAWS)
        self.page.click("#go")
        self.page.wait_for_selector("#go >> text=Stop")
        return agent

    def score(self) -> str:
        self.page.wait_for_selector("#result")
        return self.page.url.removeprefix(self.site.url)

    def real_time(self, loop: Loop, seconds: float) -> Path:
        agent = self.start_take(played(loop.frames))
        before_s = [sum(process.cpu_times()[:2]) for process in self.processes]
        time.sleep(seconds)
        cores = [
            (sum(each.cpu_times()[:2]) - s) / seconds
            for each, s in zip(self.processes, before_s, strict=True)
        ]
        times_s, shown_s = np.array(self.page.evaluate("draws")).T
        delays_ms = 1000 * (shown_s - loop.began_s - times_s)
        stopped_s = time.monotonic()
        self.page.evaluate("document.getElementById('go').click()")
        take = self.score()
        report("Stop to score on screen", f"{time.monotonic() - stopped_s:.2f} s")
        self.page.wait_for_selector("#player")
        summary = self.site.summary(take)
        report("Stop to replay", f"{time.monotonic() - stopped_s:.1f} s for {summary['duration_s']:.0f} s")
        agent.leave()
        p50, p95, most = np.percentile(delays_ms, [50, 95, 100])
        report("Capture to screen", f"p50 {p50:.0f} ms, p95 {p95:.0f} ms, most {most:.0f} ms")
        due = round(times_s[-1] * FPS) + 1
        report("Frames not drawn", f"{due - len(times_s)} of {due}")
        report(
            "Frames not recorded",
            f"{round(summary['duration_s'] * FPS) - summary['frames']} of {summary['frames']}",
        )
        report("Share of a core", f"site {cores[0]:.0%}, agent {cores[1]:.0%}")
        recording = self.site.folder(take) / "recording.camit"
        report("Recording", f"{recording.stat().st_size / 1e6 * 60 / summary['duration_s']:.1f} MB a minute")
        return recording

    def upload(self, recording: Path) -> None:
        self.page.goto(f"{self.site.url}{self.student}upload/")
        began_s = time.monotonic()
        self.page.set_input_files("[type=file]", recording)
        take = self.score()
        duration_s = self.site.summary(take)["duration_s"]
        report("Upload to score on screen", f"{time.monotonic() - began_s:.1f} s for {duration_s:.0f} s")
        self.page.wait_for_selector("#player")

    def long_take(self, loop: Loop, minutes: float) -> None:
        """As fast as the machine goes, so that an hour takes less than one."""
        count = round(minutes * 60 * FPS)
        agent = self.start_take(Feed(lambda: (each for each in islice(loop.frames(), count)), rewinds=True))
        samples_mb = []
        while "/takes/" not in self.page.url:
            samples_mb.append([process.memory_info().rss / 1e6 for process in self.processes])
            self.page.wait_for_timeout(500)
        agent.leave()
        for name, sizes_mb in zip(("site", "agent"), np.array(samples_mb).T, strict=True):
            early_mb, last_mb = sizes_mb[len(sizes_mb) // 5], sizes_mb[-1]
            report(
                f"Memory of the {name}", f"{early_mb:.0f} MB early on, {last_mb:.0f} MB at {minutes:g} min"
            )
        self.seek(minutes * 60)

    def seek(self, duration_s: float) -> None:
        self.page.wait_for_selector("#player canvas[data-time-s]", timeout=1000 * (duration_s + PATIENCE_S))
        waits_ms = [self.page.evaluate(_SEEK, share * duration_s) for share in (0.9, 0.2, 0.6, 0.05, 0.99)]
        report("Seek to picture and outlines", f"most {max(waits_ms):.0f} ms")


def first_answer(folder: Path, cold: bool) -> None:
    began_s = time.monotonic()
    site = Site(folder / "demo", "--demo", **({"NUMBA_CACHE_DIR": str(folder / "kernels")} if cold else {}))
    try:
        visitor = Visitor(site)
        eventually(lambda: visitor.get("/healthz").ok)
        report(
            f"--demo to /healthz{', nothing compiled' if cold else ''}", f"{time.monotonic() - began_s:.1f} s"
        )
        eventually(lambda: any(site.data_dir.glob("takes/*/results-*/summary.json")))
        report("--demo to its first take", f"{time.monotonic() - began_s:.1f} s")
    finally:
        site.server.stop()


def report(name: str, figure: str) -> None:
    print(f"{name:<40}{figure}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=30, help="length of the real-time take")
    parser.add_argument("--long-minutes", type=float, default=5, help="length of the long take; 0 skips it")
    parser.add_argument("--colour", action="store_true", help="give the frames a colour picture")
    parser.add_argument("--cold", action="store_true", help="start the demo with no compiled kernels")
    args = parser.parse_args()
    ANALYSES["posture"].warm_up()
    loop = Loop(args.colour)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        first_answer(folder, args.cold)
        site = Site(folder / "site")
        try:
            bench = Bench(site, launch_chromium(playwright).new_page(), folder)
            bench.upload(bench.real_time(loop, args.seconds))
            if args.long_minutes:
                bench.long_take(loop, args.long_minutes)
        finally:
            site.server.stop()


if __name__ == "__main__":
    main()
