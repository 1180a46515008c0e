"""Marked clips, and harder trials made from them, for the benchmark of tracking."""

import csv
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.signal import detrend

from vision.frame import ColourFrame
from vision.movement import api

NEAR_PX = 20


@dataclass(frozen=True)
class Trial:
    name: str
    pictures: list
    """Grey, at 25 a second."""
    boxes: dict
    """x, y, w and h by frame, where marked."""
    first_box: tuple
    hidden: range = range(0)
    """Frames on which the target is wholly covered."""
    doubtful: range = range(0)
    """Those, and the frames on which it is being covered and uncovered. They are not scored."""


def marked(video):
    """A clip with its `STEM.boxes.csv`."""
    frames = [(frame.time_s, frame.grey().copy()) for frame in api.frames(video, threads=1)]
    times_s = np.array([time_s for time_s, _ in frames])
    with video.with_suffix(".boxes.csv").open() as file:
        rows = np.array(list(csv.reader(file))[1:], float)
    boxes = {int(abs(times_s - row[0]).argmin()): tuple(row[1:]) for row in rows}
    return Trial(video.stem, [grey for _, grey in frames], boxes, boxes[0])


def excerpt(trial, rng, every=1):
    """From another frame, forwards or backwards, with a box that is up to a tenth out in place and size."""
    count, step = len(trial.pictures), int(rng.choice([-every, every]))
    start = int(rng.choice([i for i in trial.boxes if (i < 0.6 * count if step > 0 else i > 0.4 * count)]))
    order = list(range(start, count if step > 0 else -1, step))[:400]
    boxes = {new: trial.boxes[old] for new, old in enumerate(order) if old in trial.boxes}
    x, y, w, h = boxes[0]
    across, down, wider, higher = rng.uniform(-0.1, 0.1, 4) * [w / 2, h / 2, w, h]
    first_box = x + across - wider / 2, y + down - higher / 2, w + wider, h + higher
    return Trial(f"{trial.name} {start}{step:+}", [trial.pictures[i] for i in order], boxes, first_box)


def crossed(trial, rng):
    """A bow and a hand-sized patch of the scene keep passing in front of the target."""
    _, _, w, h = trial.first_box
    hand = cv2.resize(
        trial.pictures[0][::-1, ::-1], (int(0.6 * w), int(0.6 * h)), interpolation=cv2.INTER_AREA
    )
    rate, pictures = rng.uniform(0.03, 0.15), []
    for index, (grey, (x, y)) in enumerate(zip(trial.pictures, _path(trial), strict=True)):
        x += 1.2 * w * np.cos(rate * index)
        pictures.append(grey := _covered(grey, hand, x, y + 0.15 * h))
        cv2.line(grey, (int(x), int(y)), (int(x - w), int(y - h)), 220, max(int(w / 20), 1))
    return replace(trial, pictures=pictures)


def blocked(trial, rng):
    """Something slides in, wholly hides the target for a second, and slides away."""
    _, _, w, h = trial.first_box
    start = int(rng.integers(20, len(trial.pictures) // 2))
    hidden, path = range(start, start + 25), _path(trial)
    board = cv2.resize(rng.integers(40, 200, (14, 14), np.uint8), (int(2 * w), int(2 * h)))
    sliding = int(rng.choice([1, 8, 20]))
    pictures = list(trial.pictures)
    for index in range(start - sliding + 1, min(hidden.stop + sliding - 1, len(pictures))):
        aside = 1.5 * w * (index - np.clip(index, start, hidden[-1])) / sliding
        pictures[index] = _covered(pictures[index], board, path[index, 0] + aside, path[index, 1])
    return replace(
        trial, pictures=pictures, hidden=hidden, doubtful=range(start - sliding, hidden.stop + sliding)
    )


def track(trial):
    """The centre on each frame, NaN where it is lost."""
    analyser = api.analyser([api.Region("it", {0: trial.first_box})], ["track"], threads=1)
    for index, grey in enumerate(trial.pictures):
        analyser.feed(ColourFrame(index / 25, grey.shape[::-1], grey=grey.view))
    series = analyser.finish().series
    return np.column_stack([series["it_track_x"], series["it_track_y"]])


def score(trial, centres):
    """The share of marked frames within 20 px, where no answer is wrong, and r of de-trended x and of y."""
    shown = [index for index in trial.boxes if index not in trial.doubtful]
    truth, found = _path(trial)[shown], centres[shown]
    near = np.mean(np.linalg.norm(found - truth, axis=1) <= NEAR_PX)
    known = np.isfinite(found[:, 0])
    if known.sum() < 3:
        return near, 0.0, 0.0
    return near, *(np.corrcoef(detrend(found[known, i]), detrend(truth[known, i]))[0, 1] for i in (0, 1))


def _path(trial):
    indices = sorted(trial.boxes)
    centres = np.array([api.Box(*trial.boxes[index]).centre for index in indices])
    return np.column_stack([np.interp(range(len(trial.pictures)), indices, axis) for axis in centres.T])


def _covered(grey, cover, x, y):
    matrix = np.array([[1, 0, round(x - cover.shape[1] / 2)], [0, 1, round(y - cover.shape[0] / 2)]], float)
    return cv2.warpAffine(cover, matrix, grey.shape[::-1], grey.copy(), borderMode=cv2.BORDER_TRANSPARENT)
