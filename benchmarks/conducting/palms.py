"""Finding a conductor's palms: `python -m benchmarks.conducting.palms DATA_FOLDER`.

The depth video is simulated, of conductors that the networks were not trained on. The colour video is real.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.scores import print_table
from vision.conducting import api
from vision.io.formats import open_source
from vision.io.packets.codec import Encoder
from vision.simulate.conducting.cameras import in_depth
from vision.simulate.conducting.paths import Passage, perform

ANGLES = [(0, 0), (45, 0), (-45, 0), (90, 0), (-90, 0), (0, 45), (0, -45)]
METRES = ["2/4", "3/4", "4/4", "6/8"]


def from_angle(turn_deg: int, rise_deg: int, seeds: range) -> list[object]:
    errors_m, cpu_s = [], []
    for seed in seeds:
        take = perform(seed, [Passage(1, METRES[seed % 4], 100)], fps=5, idle_s=0)
        trim = api.trimmer()
        paths = take.times_s, take.palms_m, take.shoulders_m
        for shot in in_depth(seed, *paths, turn_deg=turn_deg, rise_deg=rise_deg):
            start_s = time.process_time()
            pose = trim(shot.frame).pose
            cpu_s.append(time.process_time() - start_s)
            errors_m.append((pose.palms_m - shot.palms_m)[take.hand])
    errors, across = np.linalg.norm(errors_m, axis=1), np.linalg.norm(np.array(errors_m)[:, :2], axis=1)
    shares = [
        np.mean(errors < 0.03),
        np.mean(across < 0.03),
        np.mean(np.isnan(errors)),
        np.mean(errors > 0.1),
    ]
    cost = f"{np.nanmedian(errors) * 100:.1f}", f"{np.median(cpu_s) * 1000:.1f}"
    return [turn_deg, rise_deg, len(errors), *(f"{share:.1%}" for share in shares), *cost]


def webcam(path: Path) -> list[object]:
    """Everything that a live frame costs: decoding, the body model, the packet and the analysis."""
    trim, encoder, analyser, seen = api.trimmer(), Encoder(), api.analyser(), []
    api.warm_up()
    start_s = time.process_time()
    for frame in map(trim, open_source(path)):
        encoder.encode(frame)
        analyser.feed(frame)
        seen.append(frame.pose is not None and np.isfinite(frame.pose.palms_px).all())
    return [path.name, len(seen), f"{np.mean(seen):.1%}", round(len(seen) / (time.process_time() - start_s))]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--first-seed", type=int, default=5000)
    parser.add_argument("--conductors", type=int, default=30)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.conductors)
    header = [
        "turn",
        "rise",
        "frames",
        "within 3 cm",
        "across the picture",
        "not seen",
        "over 10 cm",
        "median cm",
        "ms",
    ]
    print_table(
        "The conducting palm in simulated depth", header, (from_angle(*each, seeds) for each in ANGLES)
    )
    header = ["video", "frames", "both palms seen", "frames a CPU second"]
    print_table("A real conductor in colour", header, [webcam(args.data / "conducting" / "podium.mp4")])
