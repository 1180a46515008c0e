"""The command's peak memory on a simulated performance at 360x288, looped to a minute and to two hours.

python -m benchmarks.movement.memory [--minutes N] [--method M]…
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import av

from vision.simulate.concert.performance import Performance

SHOW = Performance(duration_s=10, size=(360, 288), noise=0)


def looped(clip, path, minutes):
    with av.open(path, "w") as new:
        for turn in range(round(minutes * 60 / SHOW.duration_s)):
            with av.open(clip) as old:
                if not turn:
                    stream = new.add_stream_from_template(old.streams.video[0])
                for packet in old.demux(video=0):
                    if packet.size:
                        packet.pts = packet.dts = packet.pts + round(
                            turn * SHOW.duration_s / packet.time_base
                        )
                        packet.stream = stream
                        new.mux(packet)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--minutes", type=float, default=120)
    parser.add_argument("--method", action="append", default=[])
    args = parser.parse_args()
    options = [f"--method={method}" for method in args.method]
    options += [f"--region={name}={','.join(map(str, SHOW.box(name)))}" for name in ("head_1", "head_2")]
    with tempfile.TemporaryDirectory() as folder:
        clip, video = Path(folder, "clip.mp4"), Path(folder, "long.mkv")
        SHOW.write(clip, sound=False)
        # The first run may have to compile the kernels.
        for minutes in (1 / 6, 1, args.minutes):
            looped(clip, video, minutes)
            command = [
                sys.executable,
                "-m",
                "camit_site",
                "analyse",
                "movement",
                video,
                "--out",
                folder,
                *options,
            ]
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
            cpu_s = usage.ru_utime + usage.ru_stime
            print(
                f"{minutes:5.1f} minutes: status {status}, {usage.ru_maxrss / 1024:.0f} MB, {cpu_s:.0f} CPU s"
            )


if __name__ == "__main__":
    main()
