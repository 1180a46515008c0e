"""The command's peak memory on a simulated performance at 360x288, looped to a minute and to two hours.

python -m benchmarks.movement.memory [--minutes N] [--method M]…
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.loops import loop_video
from vision.simulate.concert.performance import Performance

SHOW = Performance(duration_s=10, size=(360, 288), noise=0)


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
            loop_video(clip, SHOW.duration_s, video, round(minutes * 60 / SHOW.duration_s))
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
