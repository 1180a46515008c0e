"""The DTW kernel beside the C code of dtaidistance, which must be installed.

python -m benchmarks.conducting.dtw
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from dtaidistance import dtw as peer
from dtaidistance import dtw_ndim as peer_ndim

from benchmarks.scores import print_table
from vision.measure import dtw

CASES = [
    (32, 2, 0),
    (64, 3, 0),
    (64, 3, 16),
    (100, 1, 0),
    (100, 4, 0),
    (100, 15, 0),
    (1000, 1, 0),
    (1000, 3, 100),
]
"""Steps, columns and band."""


def least_cpu_s(work: Callable[[], object]) -> float:
    times_s = []
    for _ in range(5):
        start_s = time.process_time()
        work()
        times_s.append(time.process_time() - start_s)
    return min(times_s)


def race(steps: int, columns: int, band: int) -> list[object]:
    """All pairs of some random walks. The peer gets whichever of its settings is quicker."""
    walks = np.random.default_rng(steps).normal(size=(4000 // steps + 2, steps, columns)).cumsum(axis=1)
    module, given = (peer, walks[..., 0].copy()) if columns == 1 else (peer_ndim, walks)
    theirs = partial(module.distance_matrix, given, window=band or None, parallel=False, use_c=True)
    ours = partial(dtw.distances, walks, band=band)
    np.testing.assert_allclose(ours()[0], theirs(), rtol=1e-9)
    peer_s = min(least_cpu_s(partial(theirs, use_pruning=pruning)) for pruning in (False, True))
    their_pair = partial(module.distance_fast, window=band or None, use_pruning=False)
    peer_singly_s, singly_s = (
        least_cpu_s(lambda pair=pair: [pair(a, b) for a in given[:12] for b in given[-12:]])
        for pair in (their_pair, partial(dtw.distance, band=band))
    )
    return [
        steps,
        columns,
        band or "none",
        f"{peer_s / least_cpu_s(ours):.1f}x",
        f"{peer_singly_s / singly_s:.1f}x",
    ]


if __name__ == "__main__":
    header = ["steps", "columns", "band", "all pairs, with path lengths", "one pair a call"]
    print_table("Speed over dtaidistance's, with equal distances", header, [race(*case) for case in CASES])
