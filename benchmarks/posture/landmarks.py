"""Hand tracking in real video: what it finds, and what it costs beside MediaPipe Hands.

    python -m venv ../peer && ../peer/bin/pip install mediapipe==0.10.21
    python -m benchmarks.posture.landmarks DATA --peer ../peer/bin/python [--changed] [--video FILE ...]

CPU times include decoding and leave out start-up. The exit status is 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from vision.io.video.reader import VideoReader
from vision.landmarks.tracker import SIDES, Hands, HandTracker

LOOK_EVERY = 2
CLIPS = ("overhead_two_hands.mp4", "oblique_one_hand.mp4", "overhead_no_hands.mp4")
# Frames of overhead_two_hands.mp4, model-labelled from contact sheets. All others show both hands uncrossed.
COVERED = {*range(1255, 1275), *range(1339, 1344)}
CROSSED = range(1275, 1339)


@dataclass(frozen=True)
class Change:
    """Something done to every picture, and the way that the player's right then lies in it."""

    apply: Callable[[np.ndarray], np.ndarray] = np.asarray
    rightward: tuple[float, float] = (1, 0)
    mirrored: bool = False


def askew(rgb: np.ndarray) -> np.ndarray:
    height, width = rgb.shape[:2]
    return cv2.warpAffine(rgb, cv2.getRotationMatrix2D((width / 2, height * 0.6), 40, 1), (width, height))


def dim(rgb: np.ndarray) -> np.ndarray:
    noise = cv2.randn(np.empty(rgb.shape, np.float32), (0, 0, 0), (2, 2, 2))
    return np.clip(rgb * np.float32(0.2) + noise, 0, 255).astype(np.uint8)


CHANGES = {
    "upside down": Change(lambda rgb: cv2.rotate(rgb, cv2.ROTATE_180), (-1, 0)),
    "quarter turn": Change(lambda rgb: cv2.rotate(rgb, cv2.ROTATE_90_CLOCKWISE), (0, 1)),
    "turned 40 degrees": Change(askew, (0.77, -0.64)),
    "mirrored": Change(lambda rgb: cv2.flip(rgb, 1), (-1, 0), mirrored=True),
    "half size": Change(lambda rgb: cv2.resize(rgb, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)),
    "triple size": Change(lambda rgb: cv2.resize(rgb, None, fx=3, fy=3)),
    "a fifth of the light": Change(dim),
}


def track(path: Path, change: Change) -> tuple[list[Hands], float]:
    """The hands at each look, and the CPU seconds spent."""
    tracker = HandTracker(mirrored=change.mirrored)
    start_s = time.process_time()
    pictures = islice(VideoReader(path), 0, None, LOOK_EVERY)
    looks = [tracker.track(picture.time_s, change.apply(picture.rgb())) for picture in pictures]
    return looks, time.process_time() - start_s


def count_hands(looks: list[Hands]) -> np.ndarray:
    return np.array([sum(hands[side] is not None for side in SIDES) for hands in looks])


def check_sides(name: str, looks: list[Hands], change: Change) -> bool:
    shown = [(k * LOOK_EVERY, hands) for k, hands in enumerate(looks) if k * LOOK_EVERY not in COVERED]
    right = swapped = 0
    for frame, hands in shown:
        left_hand, right_hand = hands["left"], hands["right"]
        if left_hand is not None and right_hand is not None:
            in_order = (right_hand - left_hand).mean(axis=0)[:2] @ change.rightward > 0
            right += in_order != (frame in CROSSED)
            swapped += in_order == (frame in CROSSED)
    print(
        f"  {name}: both hands on their sides in {right / len(shown):.1%} of {len(shown)}; {swapped} swapped"
    )
    return right / len(shown) >= 0.95


def check_empty(name: str, looks: list[Hands]) -> bool:
    invented = np.count_nonzero(count_hands(looks))
    print(f"  {name}: a hand in {invented} of {len(looks)} looks")
    return not invented


def compare(path: Path, looks: list[Hands], cpu_s: float, python: str) -> bool:
    command = [python, str(Path(__file__).with_name("landmarks_peer.py")), str(path)]
    peer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    ours, theirs = count_hands(looks), np.array(peer["counts"][::LOOK_EVERY])
    minutes = len(peer["counts"]) / 1800
    for name, counts, spent_s in (("CAMIT", ours, cpu_s), ("MediaPipe", theirs, peer["cpu_s"])):
        print(
            f"  {name:9} {spent_s / minutes:5.1f} CPU s for 1800 frames; "
            f"a hand in {np.mean(counts >= 1):.1%} of looks, two in {np.mean(counts >= 2):.1%}"
        )
    print(f"  CPU ratio {cpu_s / peer['cpu_s']:.2f}")
    return cpu_s <= peer["cpu_s"] / 2 and bool(np.mean(ours >= 1) >= np.mean(theirs >= 1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds piano-video/")
    parser.add_argument("--peer", help="a Python that has mediapipe 0.10.21")
    parser.add_argument("--changed", action="store_true", help="also turn, mirror, scale and dim the clips")
    parser.add_argument("--video", type=Path, nargs="+", default=[], help="more videos to compare on")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    threadpool_limits(1)
    met = []
    for path in [args.data / "piano-video" / name for name in CLIPS] + args.video:
        print(path.name, flush=True)
        for name, change in ({"as filmed": Change()} | (CHANGES if args.changed else {})).items():
            cv2.setRNGSeed(0)
            looks, cpu_s = track(path, change)
            if path.name == CLIPS[0]:
                met.append(check_sides(name, looks, change))
            elif path.name == CLIPS[2]:
                met.append(check_empty(name, looks))
            else:
                shares = (
                    f"{side} {np.mean([hands[side] is not None for hands in looks]):.1%}" for side in SIDES
                )
                print(f"  {name}: {', '.join(shares)}")
            if args.peer and name not in CHANGES:
                met.append(compare(path, looks, cpu_s, args.peer))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
