"""Ensemble coordination on simulated series: false alarms, power, the lead, the period, and the cost.

python -m benchmarks.movement.ensemble [--seed N] [--trials N] [--long] [--data FOLDER]
"""

import argparse
import resource
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from vision.movement.studies.ensemble.coordination import coordinate
from vision.movement.studies.ensemble.options import CoordinationOptions
from vision.movement.studies.measured import Measured, read_tables
from vision.simulate.concert.performance import Performance

RATE_HZ = 25
Mover = Callable[[np.random.Generator, int], np.ndarray]


def smooth(rng: np.random.Generator, samples: int, sigma_s: float = 0.3, columns: int = 2) -> np.ndarray:
    values = gaussian_filter1d(rng.normal(size=(samples, columns)), sigma_s * RATE_HZ, axis=0)
    return values / values.std()


def swaying(rng: np.random.Generator, samples: int) -> np.ndarray:
    """All at one tempo, each wandering from it in their own way."""
    phase = np.pi * np.arange(samples) / RATE_HZ + np.cumsum(rng.normal(0, 0.08, samples)) + rng.uniform(0, 7)
    return np.sin(phase)[:, None] * [1, 0.3] + 0.1 * smooth(rng, samples)


def in_bursts(rng: np.random.Generator, samples: int) -> np.ndarray:
    return smooth(rng, samples) * np.exp(1.5 * smooth(rng, samples, 2, 1))


def growing(rng: np.random.Generator, samples: int) -> np.ndarray:
    """Everybody gets livelier towards the end."""
    return smooth(rng, samples) * np.linspace(0.2, 2, samples)[:, None]


def with_gaps(rng: np.random.Generator, samples: int) -> np.ndarray:
    """Everybody is lost at the same times, and each at some of their own."""
    lost = (np.arange(samples) % 400 < 60) | (smooth(rng, samples, 0.3, 1)[:, 0] > 1.5)
    return np.where(lost[:, None], np.nan, smooth(rng, samples))


def measured(paths: list[np.ndarray]) -> Measured:
    regions = {str(number): {"track": path} for number, path in enumerate(paths)}
    return Measured(np.arange(len(paths[0])) / RATE_HZ, regions)


def false_alarms(seed: int, trials: int) -> None:
    print(
        "Four independent movers for 60 s: pairs with p <= 0.05; recordings with any pair called coordinated"
    )
    movers: list[Mover] = [smooth, swaying, in_bursts, growing, with_gaps]
    for mover in movers:
        rng, alone, among, periodic = np.random.default_rng(seed), [], [], []
        for _ in range(trials):
            summary = coordinate(
                measured([mover(rng, 60 * RATE_HZ) for _ in range(4)]), CoordinationOptions()
            ).summary
            alone += [pair["p"] <= 0.05 for pair in summary["pairs"]]
            among.append(any(pair["coordinated"] for pair in summary["pairs"]))
            periodic += [np.isfinite(region["period_s"]) for region in summary["regions"]]
        print(
            f"  {mover.__name__:10} {np.mean(alone):6.1%} {np.mean(among):6.1%}",
            f"{np.mean(periodic):.0%} periodic",
        )


def leads(seed: int, trials: int) -> None:
    print(
        "Simulated duos for 120 s: called coordinated; right leader; wrong; median error of lag and of period"
    )
    for together in (0.9, 0.7, 0.5):
        rng, rows = np.random.default_rng(seed), []
        for trial in range(trials):
            follow_s, period_s = rng.choice([-1, 1]) * rng.uniform(0.06, 0.2), rng.uniform(1.6, 3)
            show = Performance(seed + trial, 2, 120, follow_s=follow_s, together=together, period_s=period_s)
            paths = [show.path_px(name, show.times_s) for name in ("head_1", "head_2")]
            summary = coordinate(
                measured([path + rng.normal(0, 0.3, path.shape) for path in paths]), CoordinationOptions()
            ).summary
            pair, (right, wrong) = summary["pairs"][0], ("first", "second")[:: int(np.sign(follow_s))]
            errors = abs(pair["lag_s"] - follow_s), abs(summary["regions"][0]["period_s"] / period_s - 1)
            rows.append([pair["coordinated"], pair["leader"] == right, pair["leader"] == wrong, *errors])
        shares, (lag_s, period) = np.mean(rows, axis=0)[:3], np.nanmedian(rows, axis=0)[3:]
        print(
            f"  {together:.0%} in common:",
            *(f"{share:5.0%}" for share in shares),
            f"{lag_s * 1000:.0f} ms {period:.1%}",
        )


def cost(seed: int) -> None:
    rng = np.random.default_rng(seed)
    coordinate(measured([smooth(rng, 500) for _ in range(2)]), CoordinationOptions())
    for minutes in (30, 120):
        many, start_s = (
            measured([with_gaps(rng, minutes * 60 * RATE_HZ) for _ in range(12)]),
            time.process_time(),
        )
        coordinate(many, CoordinationOptions())
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"12 regions, {minutes} min: {time.process_time() - start_s:.1f} CPU s, {peak_mb:.0f} MB at most"
        )


def real(data: Path) -> None:
    duo = read_tables([data / "performance" / f"raga_{player}_pose.csv" for player in ("sitar", "tabla")])
    regions = tuple(
        f"raga_{player}_pose_{joint}" for player in ("sitar", "tabla") for joint in ("nose", "neck")
    )
    summary = coordinate(duo, CoordinationOptions(regions)).summary
    for row in summary["pairs"] + summary["regions"]:
        print(
            {
                name: round(float(value), 2) if isinstance(value, float) else value
                for name, value in row.items()
            }
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--long", action="store_true", help="time two hours of a dozen regions instead")
    parser.add_argument("--data", type=Path, help="the folder of real recordings")
    args = parser.parse_args()
    if args.long:
        return cost(args.seed)
    false_alarms(args.seed, args.trials)
    leads(args.seed, args.trials)
    if args.data:
        real(args.data)


if __name__ == "__main__":
    main()
