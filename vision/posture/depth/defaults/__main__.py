"""Rebuild the default models from simulation: `python -m vision.posture.depth.defaults`."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from vision.posture.depth.defaults import FOLDER, POSTURE_MODEL, calibrate, grow, save_eyes
from vision.posture.depth.eyes import Eyes
from vision.posture.depth.segment.features import FEATURES
from vision.posture.depth.segment.forest import Forest
from vision.posture.sight import Floats
from vision.simulate.piano.stills import still

# Each stage has frames of its own. Seeds from a million up are never trained on.
_PILOT_SEEDS, _FOREST_SEEDS, _NETWORK_SEEDS = 0, 100_000, 200_000
_BATCH = 100


def rebuild(folder: Path, features: str = "context", scale: float = 1.0, jobs: int = 2) -> None:
    """`scale` multiplies the number of simulated frames."""
    started = time.monotonic()

    def done(what: str) -> None:
        print(f"{time.monotonic() - started:5.0f} s  {what}", flush=True)

    offsets_mm = FEATURES[features]()
    pilot = _forest(offsets_mm, None, _PILOT_SEEDS, round(2000 * scale), 2, jobs)
    done("a pilot forest, to find the hard pixels")
    forest = _forest(offsets_mm, pilot, _FOREST_SEEDS, round(16_000 * scale), 6, jobs)
    done("the forest")
    found = _each_still(
        partial(calibrate.specimens, forest=forest), _NETWORK_SEEDS, round(28_000 * scale), jobs
    )
    specimens = [specimen for some in found for specimen in some]
    eyes = Eyes(forest, calibrate.fit_identity(specimens), calibrate.fit_gauge(specimens))
    save_eyes(eyes, folder)
    done("the networks that identify and measure hands")
    calibrate.fit_postures(specimens, eyes.gauge).save(folder / POSTURE_MODEL.name)
    done(f"the posture model; all are in {folder}")


def _forest(
    offsets_mm: Floats, pilot: Forest | None, first_seed: int, frames: int, trees: int, jobs: int
) -> Forest:
    sampled = _each_still(
        partial(grow.sample_pixels, offsets_mm=offsets_mm, pilot=pilot), first_seed, frames, jobs
    )
    samples = (
        np.concatenate([table for table, _ in sampled]),
        np.concatenate([votes for _, votes in sampled]),
    )
    del sampled
    growing = (delayed(grow.grow_tree)(samples, 1.6 / trees, 3 * frames, seed) for seed in range(trees))
    return Forest.from_trees(offsets_mm, Parallel(jobs, prefer="threads")(growing))


def _each_still(read: Callable[..., Any], first_seed: int, frames: int, jobs: int) -> list[Any]:
    seeds = range(first_seed, first_seed + frames)
    batches = Parallel(jobs)(delayed(_batch)(read, seeds[i : i + _BATCH]) for i in range(0, frames, _BATCH))
    return [result for batch in batches for result in batch]


def _batch(read: Callable[..., Any], seeds: range) -> list[Any]:
    return [read(still(seed), rng=np.random.default_rng(seed)) for seed in seeds]


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m vision.posture.depth.defaults", description=__doc__)
    parser.add_argument(
        "--out", type=Path, default=FOLDER, help="folder for the models (default: the package's)"
    )
    parser.add_argument(
        "--features", choices=FEATURES, default="context", help="depth-context or depth-image"
    )
    parser.add_argument("--scale", type=float, default=1.0, help="share of the usual number of frames")
    parser.add_argument("--jobs", type=int, default=2, help="processor cores to use; each takes about 3 GB")
    arguments = parser.parse_args()
    rebuild(arguments.out, arguments.features, arguments.scale, arguments.jobs)
