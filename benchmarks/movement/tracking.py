"""Head tracking beside OpenCV's KCF and CSRT.

python -m benchmarks.movement.tracking DATA [--seed N] [--trials N] [--csrt] [VIDEO…]

The marked clips are tracked whole, from their files; then in harder trials made from them. In each VIDEO
and in the ensemble clip, the face detector stands in for marks.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.movement import trials
from vision.movement import api

DETECT_EVERY = 50


def stock(create, pictures, box):
    tracker, centres = create(), []
    for bgr in pictures:
        if centres:
            found, now = tracker.update(bgr)
        else:
            tracker.init(bgr, now := [round(side) for side in box])
            found = True
        centres.append(api.Box(*now).centre if found else (np.nan, np.nan))
    return np.array(centres)


def ours(video, boxes):
    regions = [api.Region(str(index), {0: box}) for index, box in enumerate(boxes)]
    analyser = api.analyser(regions, ["track"], threads=1)
    for frame in api.frames(video, threads=1):
        analyser.feed(frame)
    series = analyser.finish().series
    return [np.column_stack([series[f"{each.name}_track_{axis}"] for axis in "xy"]) for each in regions]


def colour(video):
    return (cv2.cvtColor(frame.picture(), cv2.COLOR_RGB2BGR) for frame in api.frames(video, threads=1))


def whole(video, clip, peers):
    jobs = {"CAMIT": lambda: ours(video, [clip.first_box])[0]}
    jobs |= {name: lambda c=create: stock(c, colour(video), clip.first_box) for name, create in peers.items()}
    for name, job in jobs.items():
        started = time.process_time()
        centres = job()
        rate = len(centres) / (time.process_time() - started)
        near, r_x, r_y = trials.score(clip, centres)
        lost = np.isnan(centres[:, 0]).sum()
        print(
            f"{clip.name:9} {name:6} {near:.1%} near, r {r_x:.3f} {r_y:.3f}, {lost} lost, {rate:.0f} frames/s"
        )


def harder(clips, peers, seed):
    rng = np.random.default_rng(seed)
    kinds = {
        "another start": lambda clip: trials.excerpt(clip, rng),
        "twice as fast": lambda clip: trials.excerpt(clip, rng, 2),
        "hand and bow": lambda clip: trials.crossed(trials.excerpt(clip, rng), rng),
        "wholly hidden": lambda clip: trials.blocked(trials.excerpt(clip, rng), rng),
    }
    for kind, make in kinds.items():
        scores = {name: [] for name in ("CAMIT", *peers)}
        for trial in (make(clip) for clip in clips):
            for name, each in scores.items():
                pictures = (cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR) for grey in trial.pictures)
                centres = (
                    stock(peers[name], pictures, trial.first_box) if name in peers else trials.track(trial)
                )
                said = np.isnan(centres[trial.hidden, 0]).mean() if trial.hidden else np.nan
                each.append((*trials.score(trial, centres), said))
        for name, each in scores.items():
            near, r_x, r_y, said = np.transpose(each)
            hidden = "" if np.isnan(said[0]) else f", said lost on {said.mean():.0%} of hidden frames"
            shares = f"{near.mean():4.0%} near (median {np.median(near):.0%})"
            print(f"{kind:14} {name:6} {shares}, r {np.median([r_x, r_y]):.3f}{hidden}")


def detected(video, peers):
    """Marks come from the proposals on every fiftieth frame, and belong to the nearest first head."""
    heads = {
        index: [each.boxes[0] for each in api.propose_regions(frame.picture()) if each.kind == "head"]
        for index, frame in enumerate(api.frames(video, threads=1))
        if index % DETECT_EVERY == 0
    }
    firsts = heads.pop(0)
    tracks = {"CAMIT": ours(video, firsts)}
    tracks |= {name: [stock(create, colour(video), box) for box in firsts] for name, create in peers.items()}
    for name, centres in tracks.items():
        misses_px = [
            np.linalg.norm(centres[np.argmin([abs(first.x - box.x) for first in firsts])][index] - box.centre)
            for index, boxes in heads.items()
            for box in boxes
        ]
        near = np.mean(np.array(misses_px) <= trials.NEAR_PX)
        print(f"{video.stem:14} {name:6} {near:4.0%} of {len(misses_px)} detected heads near")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("videos", nargs="*", type=Path)
    parser.add_argument(
        "--seed", type=int, default=1, help="of the trials; 0 is what the tracker was tuned on"
    )
    parser.add_argument("--csrt", action="store_true", help="also run CSRT, which is slow")
    parser.add_argument("--trials", type=int, default=2, help="of each kind, from each clip")
    args = parser.parse_args()
    peers = {"KCF": cv2.TrackerKCF.create} | ({"CSRT": cv2.TrackerCSRT.create} if args.csrt else {})
    clips = {video: trials.marked(video) for video in sorted(args.data.glob("heads/*.mp4"))}
    with threadpool_limits(1):
        # This also loads the kernels, and holds OpenCV to one thread.
        first = next(iter(clips.values()))
        trials.track(replace(first, pictures=first.pictures[:30]))
        for video, clip in clips.items():
            whole(video, clip, peers)
        harder(list(clips.values()) * args.trials, peers, args.seed)
        for video in [args.data / "performance/raga_ensemble.mp4", *args.videos]:
            detected(video, peers)


if __name__ == "__main__":
    main()
