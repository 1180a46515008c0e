"""Live takes, with each frame sent once the last has been answered, so that every frame's delay is known."""

import json
import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.timing.bench import Bench
from benchmarks.timing.inputs import FPS, pictures_of
from tests.running_site import LivePage, Visitor
from tests.webcam_footage import browser_packet
from vision.capture.agent import Agent
from vision.capture.feed import Feed
from vision.capture.pairing import Pairing
from vision.catalog import warm_trimmer
from vision.frame import Frame
from vision.io.formats import open_source

_LOOP_FRAMES = 12 * FPS


def from_agent(bench: Bench, feature: str, student: str, folder: Path, kind: str) -> str:
    """A delay includes the agent's work. The CPU time and the memory are the site's alone."""
    with bench.on_site(f"{feature}: live", "socket", "analyse") as figure:
        take, delays_s = play(bench.teacher, student, folder, kind, bench.inputs.size.take_s * FPS)
        figure.wall_s, figure.note = sum(delays_s), spread(delays_s)
    bench.await_runs()
    return take


def play(teacher: Visitor, student: str, folder: Path, kind: str, count: int) -> tuple[str, list[float]]:
    """The take, and the seconds from each frame's capture to the page. The last figure is Stop to score."""
    loop = list(islice(open_source(folder), _LOOP_FRAMES))
    started, shown = threading.Event(), threading.Semaphore(0)

    def frames() -> Iterator[Frame]:
        is_take = started.is_set()
        for index, frame in enumerate(islice(cycle(loop), count if is_take else None)):
            # The set-up check goes at a camera's pace.
            shown.acquire(timeout=None if is_take else 1 / FPS)
            yield replace(frame, time_s=index / FPS)

    pairing = Pairing(f"{teacher.site.url}/", teacher.camera_token())
    agent = Agent(pairing, Feed(frames, rewinds=True), warm_trimmer, teacher.site.data_dir / "spool")
    threading.Thread(target=agent.run, daemon=True).start()
    with teacher.page_socket(f"{teacher.live_path(student)}?kind={kind}") as socket:
        page, delays_s = LivePage(socket), []
        page.watch(1)
        started.set()
        take = page.start(kind=kind)
        time.sleep(0.5)
        for index in range(count):
            began_s = time.perf_counter()
            page.readings.clear()
            shown.release()
            page.until(lambda due=index: page.readings and round(page.readings[-1]["time_s"] * FPS) == due)
            delays_s.append(time.perf_counter() - began_s)
        began_s = time.perf_counter()
        page.await_end()
        delays_s.append(time.perf_counter() - began_s)
    agent.leave()
    return take, delays_s


def from_browser(bench: Bench, feature: str, student: str, video: Path, kind: str, fps: int) -> None:
    loop = list(islice(pictures_of(video), 0, _LOOP_FRAMES, FPS // fps))
    with bench.teacher.page_socket(f"{student}live/browser/?kind={kind}") as socket:

        def answer(check) -> None:
            while not check(json.loads(socket.recv())):
                pass

        def timed(message: str | bytes, check) -> float:
            began_s = time.perf_counter()
            socket.send(message)
            answer(check)
            return time.perf_counter() - began_s

        answer(lambda status: status["ready"])
        timed(json.dumps({"type": "start"}), lambda status: status["take"])
        with bench.on_site(f"{feature}: live", "socket", "analyse") as figure:
            delays_s = [
                timed(browser_packet(index / fps, rgb), lambda message: message["type"] == "answer")
                for index, rgb in enumerate(islice(cycle(loop), bench.inputs.size.take_s * fps))
            ]
            stop = {"type": "stop", "sent": len(delays_s), "dropped": 0, "unplugged": False}
            delays_s.append(timed(json.dumps(stop), lambda status: status["take"]["ended"]))
            figure.wall_s, figure.note = sum(delays_s), spread(delays_s)
    bench.await_runs()


def spread(delays_s: list[float]) -> str:
    usual_ms, worst_ms = np.percentile(delays_s[:-1], [50, 100]) * 1000
    return f"a frame {usual_ms:.0f} ms, worst {worst_ms:.0f}; score {delays_s[-1]:.1f} s"
