"""Seeking in an hour's replay, with `camit serve` and Chromium on this machine.

    python -m benchmarks.site.replay [--minutes 60] [--seeks 40]

Ten simulated seconds are uploaded and analysed. Their video (with a sound track of noise), readings and
spans are then repeated until they fill the hour. A seek is over when the frame at the new time is drawn with
its outlines, and the charts have followed.
"""

import argparse
import json
import sqlite3
import tempfile
import time
from contextlib import closing
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.loops import loop_video
from sessions.scoring.readings import CHUNK_S, ReadingsWriter, read_readings
from tests.running_site import PATIENCE_S, Site, launch_chromium
from vision.catalog import ANALYSES
from vision.io.formats import open_source
from vision.io.labels import COLUMNS
from vision.io.outputs import read_spans
from vision.io.packets.codec import Encoder
from vision.io.tables.cells import write_table
from vision.io.video.replay import write_video
from vision.io.video.sound import RATE_HZ
from vision.simulate.piano.pianist import Passage, perform

_SEEK = """(timeS) => new Promise((resolve) => {
    const beganMs = performance.now();
    const [stage, chart] = [".stage canvas", ".charts canvas"].map((each) => document.querySelector(each));
    const there = () => [stage.dataset.timeS, chart.dataset.atS].every((s) => Math.abs(s - timeS) < 0.1);
    const look = () => (there() ? resolve(performance.now() - beganMs) : requestAnimationFrame(look));
    const slider = document.querySelector(".timeline input[type=range]");
    slider.value = timeS;
    slider.dispatchEvent(new Event("input"));
    look();
})"""


def record_clip(path: Path) -> None:
    passages = [Passage(CHUNK_S / 2, "correct", "flat_hands"), Passage(CHUNK_S / 2, "low_wrists", "correct")]
    trim, encoder = ANALYSES["posture"].trimmer(), Encoder()
    path.write_bytes(b"".join(encoder.encode(trim(shot.frame)) for shot in perform(18, passages)))


def repeat_video(recording: Path, replay: Path, times: int) -> None:
    noise = np.random.default_rng(0).uniform(-0.1, 0.1, (CHUNK_S, RATE_HZ)).astype(np.float32)
    write_video(open_source(recording), clip := replay.with_name("clip.mp4"), enumerate(noise))
    loop_video(clip, CHUNK_S, replay, times)


def repeat_results(results: Path, times: int) -> int:
    """Returns the number of spans."""
    readings, spans = list(read_readings(results)), read_spans(results / "spans.csv")
    next(results.glob("readings-*")).rename(results / "clip-readings")
    with closing(ReadingsWriter(results)) as writer:
        for start_s in range(0, times * CHUNK_S, CHUNK_S):
            for reading in readings:
                time_s = start_s + reading["time_s"]
                writer.append(time_s, json.dumps(reading | {"time_s": time_s}))
    rows = [
        astuple(replace(span, start_s=start_s + span.start_s, end_s=start_s + min(span.end_s, CHUNK_S)))
        for start_s in range(0, times * CHUNK_S, CHUNK_S)
        for span in spans
    ]
    write_table(results / "spans.csv", [*COLUMNS, "confidence"], rows)
    return len(rows)


def measure(site: Site, minutes: int, seeks: int) -> None:
    teacher, length_s = site.first_teacher(), minutes * 60
    record_clip(clip := site.data_dir / "clip.camit")
    take = teacher.upload(teacher.add_student("Amara"), clip)
    teacher.await_stage(take)
    replay = next(site.results(take).glob("replay-*.mp4"))
    repeat_video(clip, replay, length_s // CHUNK_S)
    spans = repeat_results(replay.parent, length_s // CHUNK_S)
    with closing(sqlite3.connect(site.data_dir / "camit.sqlite3")) as database, database:
        database.execute("UPDATE takes_take SET duration_s = ?", [length_s])
    print(f"{minutes} minutes: {replay.stat().st_size / 10**6:.0f} MB of video, {spans} spans")

    with sync_playwright() as playwright:
        context = launch_chromium(playwright).new_context()
        teacher.lend_sign_in(context)
        page, began_s = context.new_page(), time.perf_counter()
        page.goto(site.url + take)
        page.wait_for_selector(".stage canvas[data-time-s]", timeout=PATIENCE_S * 1000)
        print(f"From opening the page to the first frame: {time.perf_counter() - began_s:.2f} s")
        times_s = np.random.default_rng(0).uniform(0, length_s - 1, seeks).tolist()
        took_ms = [page.evaluate(_SEEK, time_s) for time_s in times_s]
    middle, high, worst = np.percentile(took_ms, [50, 95, 100])
    print(f"{seeks} seeks: median {middle:.0f} ms, 95th percentile {high:.0f} ms, worst {worst:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--seeks", type=int, default=40)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        try:
            measure(site, options.minutes, options.seeks)
        finally:
            site.server.stop()


if __name__ == "__main__":
    main()
