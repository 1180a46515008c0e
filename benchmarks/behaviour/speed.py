"""CPU time: of the 33-minute recording, of ten times that, and beside CLaP's on the motion capture.

python -m venv ../peer && ../peer/bin/pip install claspy==0.2.8
python -m benchmarks.behaviour.speed DATA [--peer ../peer/bin/python]
"""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.behaviour.takes import Take, parser_for, read_takes
from benchmarks.scores import print_table
from vision.behaviour import api

MOST_S, MOST_GROWTH, LEAST_SPEED_UP = 30, 12, 2


def timed(take: Take) -> tuple[float, api.Discovery]:
    start_s = time.process_time()
    with threadpool_limits(1):
        found = api.discover([take.table])
    return time.process_time() - start_s, found


def repeated(take: Take, count: int) -> Take:
    """Each copy with noise of its own, so that no two segments are the same."""
    values = np.tile(take.table.values, (count, 1))
    values += np.random.default_rng(0).normal(size=values.shape) * values.std(axis=0) / 20
    return take.changed(times_s=np.arange(len(values)) * np.diff(take.table.times_s).mean(), values=values)


def beside_peer(python: str, data: Path, takes: list[Take]) -> bool:
    paths = [str(data / "behaviour" / f"{take.name}.csv") for take in takes]
    one_thread = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "NUMBA")}
    command = [python, str(Path(__file__).with_name("peer.py")), *paths]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, env=os.environ | one_thread)
    first, *theirs = json.loads(done.stdout)
    rows = []
    for take, peer in zip(takes, theirs, strict=True):
        cpu_s, found = timed(take)
        scores = [take.ari(each) for each in (take.labels(found.spans[0]), np.array(peer["states"]))]
        rows.append([take.name, *scores, cpu_s, peer["cpu_s"], peer["cpu_s"] / cpu_s])
    print_table("Beside CLaP", ["take", "ARI", "CLaP's", "CPU s", "CLaP's", "times as fast"], rows)
    print(f"  CLaP's first run, which compiles: {first['cpu_s']:.1f} s")
    return min(row[-1] for row in rows) >= LEAST_SPEED_UP


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--peer", help="a Python that has claspy")
    args = parser.parse_args()
    mocap, gestures = read_takes(args.data)
    start_s = time.process_time()
    api.warm_up()
    print(f"Imports, and compiling or loading the kernels: {time.process_time() - start_s:.1f} s")
    (once_s, found), (_, again) = timed(gestures), timed(gestures)
    long_s, long = timed(repeated(gestures, 10))
    rows = [["once", once_s, len(found.behaviours)], ["ten times", long_s, len(long.behaviours)]]
    print_table(f"{gestures.table.time_s / 60:.0f} minutes", ["length", "CPU s", "behaviours"], rows)
    print(f"  Growth {long_s / once_s:.1f} times; the same seed gives the same result: {found == again}")
    print(f"  Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB (on Linux)")
    met = once_s < MOST_S and long_s <= MOST_GROWTH * once_s and found == again
    return int(not ((not args.peer or beside_peer(args.peer, args.data, mocap)) and met))


if __name__ == "__main__":
    sys.exit(main())
