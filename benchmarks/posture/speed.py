"""What the posture analysis costs: `python -m benchmarks.posture.speed [DATA_FOLDER]`, on one thread."""

import argparse
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from benchmarks.posture import takes
from benchmarks.posture.baseline import Baseline
from benchmarks.scores import print_table
from vision.frame import DepthFrame
from vision.io.formats import open_source
from vision.io.packets.codec import Encoder
from vision.posture import api
from vision.posture.teach.learn import OVERSAMPLERS
from vision.simulate.piano.pianist import Passage, perform

_UNSEEN = 3_000_000


def cpu_ms(work: Callable[[DepthFrame], object], frames: Iterable[DepthFrame]) -> np.ndarray:
    times = []
    for frame in frames:
        started = time.process_time()
        work(frame)
        times.append(1000 * (time.process_time() - started))
    return np.array(times)


def looped(frames: list[DepthFrame], count: int) -> Iterable[DepthFrame]:
    """Forwards and backwards through the frames, as a 30 fps take."""
    return (replace(f, time_s=i / 30) for i, f in enumerate(islice(cycle(frames + frames[::-1]), count)))


def side_by_side(name: str, frames: list[DepthFrame], baseline: Baseline) -> list[object]:
    """Twenty seconds of playing, surveys and all, against the baseline on every tenth of the frames."""
    trim, analyser, encoder = api.trimmer(), api.analyser(), Encoder()
    ours = cpu_ms(lambda frame: analyser.feed(trim(frame)), looped(frames, 600))
    theirs = cpu_ms(baseline.verdicts, frames[::10] * (5 if len(frames) < 10 else 1)).mean()
    depth_mb = np.mean([len(encoder.encode(frame)) for frame in map(api.trimmer(), frames)]) * 1800 / 1e6
    camera, seen = frames[0].camera, analyser.finish().series["distance_m"]
    return [
        name,
        f"{np.nanmedian(seen):.2f} m, {1000 * camera.depth_unit_m:g} mm",
        f"{np.mean(frames[0].depth > 0):.0%}",
        f"{theirs:.0f}",
        f"{ours.mean():.2f}",
        f"{np.percentile(ours, 95):.2f}",
        f"{theirs / ours.mean():.0f}",
        f"{depth_mb:.1f}",
    ]


def frame_to_verdict(count: int, data: Path | None) -> None:
    lessons = (perform(_UNSEEN + 100 + n, takes.LESSON, fps=3, camera_turn_deg=0) for n in range(6))
    baseline = Baseline([shot for lesson in lessons for shot in lesson])
    baseline.verdicts(next(perform(_UNSEEN, takes.LESSON)).frame)
    rows = []
    for n in range(count):
        frames = [shot.frame for shot in perform(_UNSEEN + n, [Passage(2, "correct", "low_wrists")])]
        rows.append(side_by_side(f"simulated {n}", frames, baseline))
    theirs, ours, depth_mb = np.array([[row[3], row[4], row[7]] for row in rows], float).mean(axis=0)
    rows.append(
        [
            "simulated, mean",
            "",
            "",
            f"{theirs:.0f}",
            f"{ours:.2f}",
            "",
            f"{theirs / ours:.0f}",
            f"{depth_mb:.1f}",
        ]
    )
    for name in ("hand_on_table", "piano_one_frame") if data else ():
        rows.append(side_by_side(name, list(open_source(data / "depth" / name)), baseline))
    header = ["640x480", "distance, unit", "valid", "baseline ms", "ours ms", "p95", "ratio", "depth MB/min"]
    print_table("Frame to verdict, CPU time", header, rows)


def training() -> None:
    passages = [Passage(40, "correct", "correct"), Passage(20, "low_wrists", "flat_hands")] * 2
    frames = list(takes.recorded(_UNSEEN, passages, 0, fps=30))
    started = time.process_time()
    examples = api.examples(frames, takes.labels(passages))
    rows = [["reading them from the recording", time.process_time() - started, ""]]
    for oversampler in OVERSAMPLERS:
        with tempfile.TemporaryDirectory() as folder:
            tracemalloc.start()
            started = time.process_time()
            api.train([examples], Path(folder) / "model.npz", oversampler)
            rows.append(
                [oversampler, time.process_time() - started, tracemalloc.get_traced_memory()[1] // 2**20]
            )
            tracemalloc.stop()
    print_table(f"Training on {len(examples.labels)} examples", ["step", "CPU s", "peak MB of arrays"], rows)


def an_hour() -> None:
    frames = [shot.frame for shot in perform(_UNSEEN, takes.practice(0, 6))]
    trim, analyser, rows = api.trimmer(), api.analyser(), []
    for index, frame in enumerate(looped(frames, 3600 * 30), 1):
        analyser.feed(trim(frame))
        if index / 1800 in (1, 15, 30, 60):
            rows.append([index // 1800, psutil.Process().memory_info().rss // 2**20])
    started = time.process_time()
    analyser.finish()
    print_table(f"An hour's take (finishing: {time.process_time() - started:.2f} s)", ["minute", "MB"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="a folder with the real recordings in depth/")
    parser.add_argument("--scenes", type=int, default=12)
    parser.add_argument("--hour", action="store_true", help="also follow memory over an hour's frames")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        started = time.process_time()
        api.warm_up()
        print(f"Loading or compiling the kernels: {time.process_time() - started:.1f} s")
        frame_to_verdict(arguments.scenes, arguments.data)
        training()
        if arguments.hour:
            an_hour()
