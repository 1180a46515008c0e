"""`python -m vision.conducting.palms.rebuild` trains the two networks again, on simulated conductors."""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from vision.conducting.palms.cloud import FINE, Cloud, Floats
from vision.conducting.palms.networks import FOLDER, NEAR_M, PLACER, SEEKER, STEP_M, Network, within_reach
from vision.conducting.palms.trunk import Trunk, find_trunk
from vision.frame import DepthFrame
from vision.simulate.conducting.cameras import in_depth

FIRST_SEED = 1_000_000
"""Tests and benchmarks keep below it."""

_POSES = 2
_HIDDEN = {"seeker": (160, 64), "placer": (256, 128, 128, 64)}


def rebuild(folder: Path, conductors: int, passes: int) -> None:
    rng = np.random.default_rng(0)
    seeker, placer = [], []
    for frame, trunk, palms_m in _stills(conductors, rng):
        seeker.append(_to_seek(Cloud.of(frame), trunk, palms_m, rng))
        placer.append(_to_place(Cloud.of(frame, FINE), trunk, palms_m, rng))
    for network, examples in ((PLACER, placer), (SEEKER, seeker)):
        features, answers = map(np.concatenate, zip(*examples, strict=True))
        _train(network, features, answers, passes, folder)


def _stills(conductors: int, rng: Generator) -> Iterator[tuple[DepthFrame, Trunk, Floats]]:
    """Hands anywhere within reach, mostly from in front. A palm that the camera cannot see is NaN."""
    for seed in range(FIRST_SEED, FIRST_SEED + conductors):
        palms_m = rng.normal((0.2, -0.12, -0.34), (0.2, 0.22, 0.12), (_POSES, 2, 3))
        palms_m[:, 1, 0] *= -1
        palms_m[..., 2] = np.minimum(palms_m[..., 2], np.where(abs(palms_m[..., 0]) < 0.3, -0.19, 0))
        palms_m[rng.random((_POSES, 2)) < 0.12] = np.nan
        turn_deg, rise_deg = np.clip(
            rng.normal(0, (40, 20)) * rng.choice([0.3, 1, 1.5], 2), (-95, -45), (95, 50)
        )
        angles = {"turn_deg": turn_deg, "rise_deg": rise_deg}
        trunk = None
        for shot in in_depth(seed, np.arange(float(_POSES)), palms_m, picture=(320, 240), **angles):
            if trunk := find_trunk(Cloud.of(shot.frame), trunk):
                yield shot.frame, trunk, np.where(shot.seen[:, None], shot.palms_m, np.nan).astype(np.float32)


def _to_seek(cloud: Cloud, trunk: Trunk, palms_m: Floats, rng: Generator) -> tuple[Floats, Floats]:
    points_m = np.vstack([within_reach(cloud, trunk, 1), trunk.chest_m])
    gaps_m = np.nan_to_num(np.linalg.norm(points_m[:, None] - palms_m, axis=2), nan=9)
    # Most of what is within reach is plainly trunk, and teaches little.
    off_trunk = np.hypot(*(points_m - trunk.chest_m)[:, ::2].T) > 0.17
    odds = 0.3 + off_trunk + 3 * (gaps_m.min(axis=1) < 2 * NEAR_M)
    chosen = rng.choice(len(points_m), 24, p=odds / odds.sum())
    return SEEKER.features(cloud, trunk, points_m[chosen]), np.exp(-((gaps_m[chosen] / NEAR_M) ** 2) / 2)


def _to_place(cloud: Cloud, trunk: Trunk, palms_m: Floats, rng: Generator) -> tuple[Floats, Floats]:
    sides = np.repeat(np.flatnonzero(np.isfinite(palms_m[:, 0])), 8)
    errors_m = (rng.normal(0, 1, (len(sides), 3)) * rng.uniform(0.008, 0.035, (len(sides), 1))).astype(
        np.float32
    )
    flips = 2 * sides - 1
    features = PLACER.features(cloud, trunk, palms_m[sides] + errors_m, flips)
    errors_m[:, 0] *= flips
    return features, -errors_m / np.float32(STEP_M)


def _train(network: Network, features: Floats, answers: Floats, passes: int, folder: Path) -> None:
    regressor = MLPRegressor(
        hidden_layer_sizes=_HIDDEN[network.name], batch_size=512, random_state=0, warm_start=True
    )
    weights = None
    for rate, share in ((1.5e-3, 0.5), (5e-4, 0.25), (1.5e-4, 0.15), (4e-5, 0.1)):
        steps = max(round(share * passes), 1)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            regressor.set_params(learning_rate_init=rate, max_iter=steps, n_iter_no_change=passes)
            regressor.fit(features, answers, weights)
        if network is PLACER:
            # Hopeless cases count for less from here on, as under a robust loss.
            weights = 1 / np.hypot(np.linalg.norm(regressor.predict(features) - answers, axis=1), 0.4)
        print(f"{network.name}: {len(features):,} examples, loss {regressor.loss_:.4f}", flush=True)
    network.save(folder, regressor.coefs_, regressor.intercepts_)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=FOLDER)
    parser.add_argument("--conductors", type=int, default=20000)
    parser.add_argument("--passes", type=int, default=26)
    args = parser.parse_args()
    rebuild(args.out, args.conductors, args.passes)
