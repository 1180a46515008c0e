"""The movement analysis's speed beside bare decoding and the Musical Gestures Toolbox, at 720x576.

python -m benchmarks.movement.speed DATA [--peer PYTHON]

PYTHON has `musicalgestures` installed, and `ffmpeg` must be on the path for it.
"""

import argparse
import subprocess
import tempfile
import time
from itertools import islice
from pathlib import Path

import av
import numpy as np
from threadpoolctl import threadpool_limits

from vision.io.outputs import write_report
from vision.movement import api

HEADS = [api.Region("left", {0: (135, 230, 105, 125)}), api.Region("right", {0: (400, 240, 110, 130)})]
ROUNDS = 5
PEER_FLOW_FRAMES = 50


def resized(source, path, frames=None):
    with av.open(source) as old, av.open(path, "w") as new:
        stream = new.add_stream("libx264", 25, width=720, height=576, options={"crf": "20", "threads": "1"})
        for index, frame in enumerate(islice(old.decode(video=0), frames)):
            frame = av.VideoFrame.from_ndarray(frame.to_ndarray(width=720, height=576), "yuv420p")
            frame.pts = index
            new.mux(stream.encode(frame))
        new.mux(stream.encode())
    return index + 1


def decode(path):
    with av.open(path) as container:
        container.streams.video[0].codec_context.thread_count = 1
        for _ in container.decode(video=0):
            pass


def analyse(path, regions, methods, threads=1):
    analyser = api.analyser(regions, methods, threads=threads)
    for frame in api.frames(path, threads=threads):
        analyser.feed(frame)
    write_report(analyser.finish(), path.parent / "results")


def seconds(jobs, clock):
    """Each job's time in each round. They take turns, so that a busy moment slows them alike."""
    times = {name: [] for name in jobs}
    for _ in range(ROUNDS + 1):
        for name, job in jobs.items():
            started = clock()
            job()
            times[name].append(clock() - started)
    return {name: np.array(each[1:]) for name, each in times.items()}


def peer_s(python, path, job):
    command = [python, Path(__file__).with_name("peer.py"), path, job]
    return float(subprocess.run(command, capture_output=True, check=True, text=True).stdout.split()[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", type=Path, metavar="PYTHON")
    args = parser.parse_args()
    source = args.data / "performance/raga_ensemble.mp4"
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        clip, short = Path(folder, "clip.mp4"), Path(folder, "short.mp4")
        frames = resized(source, clip)
        jobs = {
            "decoding alone": lambda: decode(clip),
            "difference, whole picture": lambda: analyse(clip, [], ["difference"]),
            "difference, two heads": lambda: analyse(clip, HEADS, ["difference"]),
            "flow, two heads": lambda: analyse(clip, HEADS, ["flow"]),
            "all three, two heads": lambda: analyse(clip, HEADS, []),
        }
        times = seconds(jobs, time.process_time)
        rates = {name: frames / np.median(each) for name, each in times.items()}
        for name, each in times.items():
            cost = np.median(each / times["decoding alone"])
            print(f"{name:28} {rates[name]:5.0f} frames a CPU second, {cost:.2f}x the cost of decoding")
        if args.peer:
            resized(source, short, PEER_FLOW_FRAMES)
            for ours, job, rate in (
                ("difference, whole picture", "qom", frames / peer_s(args.peer, clip, "qom")),
                ("difference, whole picture", "all", frames / peer_s(args.peer, clip, "all")),
                ("flow, two heads", "flow", PEER_FLOW_FRAMES / peer_s(args.peer, short, "flow")),
            ):
                print(
                    f"toolbox's {job:18} {rate:5.1f} frames a CPU second; {ours} is {rates[ours] / rate:.1f}x"
                )
        for methods in (["difference"], api.METHODS):
            jobs = {n: lambda n=n, methods=methods: analyse(clip, HEADS, methods, n) for n in (1, 2)}
            walls = seconds(jobs, time.perf_counter)
            gain = np.median(walls[1] / walls[2])
            print(f"{', '.join(methods)}: two threads are {gain:.2f}x as quick by the clock")


if __name__ == "__main__":
    main()
