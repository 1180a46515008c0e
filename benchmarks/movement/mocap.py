"""The comparison with motion capture, on simulated performances that are rendered, encoded and measured.

python -m benchmarks.movement.mocap [--seed N] [--trials N] [--trouble] [--data FOLDER]
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from vision.io.outputs import write_report
from vision.measure.gapped import resample
from vision.movement import api as movement
from vision.movement.studies.measured import Measured, read_results
from vision.movement.studies.mocap.capture import Capture, gather
from vision.movement.studies.mocap.comparison import Pairing, compare
from vision.movement.studies.mocap.files import read_capture
from vision.movement.studies.mocap.tables import SCORES, agreement_rows, median_rows
from vision.movement.studies.mocap.view import Viewpoint
from vision.simulate.concert.performance import Performance


def measure(show: Performance, folder: Path) -> None:
    """One box serves all three methods, as on the site."""
    show.write(video := folder / "show.mp4", sound=False)
    regions = [
        movement.Region(name, {0: show.box(name, margin=0.1)}, "head" if "head" in name else "upper_body")
        for name in show.names
    ]
    analyser = movement.analyser(regions, threads=1)
    for frame in movement.frames(video, threads=1):
        analyser.feed(frame)
    write_report(analyser.finish(), folder)


def capture(show: Performance, lag_s: float, rng: np.random.Generator) -> Capture:
    """At 100 or 120 Hz, with 0.2 mm of noise and a gap of 0.3 s, starting up to 5 s off the video."""
    times_s = np.arange(rng.uniform(-5, 5), show.duration_s + 2, 1 / rng.choice([100, 120]))
    paths = np.stack(list(show.markers_m(times_s).values()), axis=1)
    paths += rng.normal(0, 2e-4, paths.shape)
    for marker, start in enumerate(rng.integers(len(times_s), size=paths.shape[1])):
        paths[start : start + 30, marker] = np.nan
    return gather("Simulated", show.names, times_s + lag_s, paths, "m")


def real_paths(data: Path, seed: int) -> None:
    """Real markers, seen by a simulated lens 3 m away with 0.3 px of noise. No picture is made."""
    rng = np.random.default_rng(seed)
    for name in ("qualisys.tsv", "vicon.c3d", "vicon.csv"):
        found, errors, scores = read_capture(data / "mocap" / name), [], []
        spreads = np.nan_to_num(np.nanstd(found.positions, axis=1).sum(axis=1))
        for marker in np.array(found.names)[np.argsort(-spreads)[:10]]:
            lag_s, view = rng.uniform(-1, 1), Viewpoint("z", rng.uniform(-180, 180), rng.uniform(0, 20))
            times_s = np.arange(found.times_s[0] + 1, found.times_s[-1] - 1, 0.04)
            path = resample(found.times_s, found.path(marker), times_s + lag_s)
            path -= np.nanmean(path, axis=0)
            away = np.cross(*view.project(np.eye(3)).T)
            seen = 800 * view.project(path) / (3000 + path @ away)[:, None] + rng.normal(
                0, 0.3, (len(path), 2)
            )
            summary = compare(
                Measured(times_s, {"it": {"track": seen}}), found, [Pairing("it", marker)]
            ).summary
            errors.append(abs(summary["lag_s"] - lag_s) * 25)
            scores.append(summary["pairs"][0]["methods"]["track"]["r_overall"])
        print(
            f"{name}: lag {np.median(errors):.2f} frames off, worst {max(errors):.2f};",
            f"r {np.median(scores):.3f}, least {min(scores):.3f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--trials", type=int, default=6)
    parser.add_argument(
        "--trouble", action="store_true", help="with bows, changing light and repeated frames"
    )
    parser.add_argument("--keep", type=Path, help="a folder in which measurements are kept for the next run")
    parser.add_argument("--data", type=Path, help="the folder of real recordings: use its markers instead")
    args = parser.parse_args()
    if args.data:
        return real_paths(args.data, args.seed)
    rows, errors = [], []
    for seed in range(args.seed, args.seed + args.trials):
        rng = np.random.default_rng(seed)
        show = Performance(seed, 2, 30, yaw_deg=rng.uniform(-180, 180), period_s=rng.uniform(1.5, 3))
        if args.trouble:
            show = replace(show, bows=True, dimming=0.3, repeat_every=6)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(args.keep or scratch, f"{seed}{'-trouble' * args.trouble}")
            if not (folder / "summary.json").exists():
                folder.mkdir(parents=True, exist_ok=True)
                measure(show, folder)
            measured = read_results(folder)
        lag_s = rng.uniform(-10, 10)
        found = compare(measured, capture(show, lag_s, rng), [Pairing(name, name) for name in show.names])
        errors.append(abs(found.summary["lag_s"] - lag_s) * show.fps)
        rows += agreement_rows(found.summary | {"capture": ""})
        print(f"seed {seed}: the lag is {errors[-1]:.2f} frames off", *found.warnings, flush=True)
    print(f"Worst lag: {max(errors):.2f} frames. Median r (least r): overall, x and y if any, speed")
    for row in median_rows(rows):
        cases = [case for case in rows if (case["kind"], case["method"]) == (row["kind"], row["method"])]
        scores = [name for name in SCORES if row[f"median_{name}"] is not None]
        cells = (f"{row[f'median_{name}']:.3f} ({min(case[name] for case in cases):.3f})" for name in scores)
        print(f"  {row['kind']:10} {row['method']:10}", *cells)


if __name__ == "__main__":
    main()
