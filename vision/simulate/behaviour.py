"""Simulated recordings whose behaviours are known: a series, and a small video."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import TableFrame
from vision.io.video.writer import write_pictures
from vision.results import Span

Script = Sequence[tuple[str, float]]
"""Each passage's label and its seconds. A label is any word, and always moves in the same way."""

AIMLESS = ("noise", "random walk", "drift", "wander", "fidgeting")
_VIDEO_PX = (320, 240)


def script(labels: Sequence[str], rounds: int = 4, seconds: float = 8, seed: int = 0) -> Script:
    """Every label once a round, for about `seconds`, in an order that changes and never repeats one."""
    rng, order = np.random.default_rng(seed), [""]
    for _ in range(rounds):
        turn = [labels[each] for each in rng.permutation(len(labels))]
        order += turn[::-1] if turn[0] == order[-1] else turn
    return [(label, round(seconds * rng.uniform(0.75, 1.25), 1)) for label in order[1:]]


def spans_of(passages: Script) -> list[Span]:
    ends_s = np.cumsum([0, *(seconds for _, seconds in passages)]).round(6).tolist()
    return [Span(ends_s[n], ends_s[n + 1], "behaviour", label) for n, (label, _) in enumerate(passages)]


def series(
    passages: Script, columns: int = 6, rate_hz: float = 30, noise: float = 0.1, seed: int = 0
) -> tuple[TableFrame, list[Span]]:
    """Cyclic movements about a posture, each passage at a slightly different pace and size."""
    rng, spans = np.random.default_rng(seed), spans_of(passages)
    times_s = np.arange(round(spans[-1].end_s * rate_hz)) / rate_hz
    values = rng.normal(0, noise, (len(times_s), columns))
    for span in spans:
        own = _manner(span.label)
        rows = slice(*np.searchsorted(times_s, [span.start_s, span.end_s]))
        pace_hz = own.uniform(0.6, 1.8) * rng.uniform(0.92, 1.08)
        phase = 2 * np.pi * (pace_hz * times_s[rows, None] + rng.random())
        values[rows] += own.normal(0, 0.7, columns)
        for harmonic in (1, 2):
            size = own.uniform(0, 1, columns) / harmonic**2 * rng.uniform(0.92, 1.08)
            values[rows] += size * np.sin(harmonic * phase + own.uniform(0, 2 * np.pi, columns))
    return TableFrame(tuple(f"c{n}" for n in range(columns)), times_s, values), spans


def aimless(manner: str, seconds: float, columns: int = 6, seed: int = 0) -> TableFrame:
    """A series in which nothing comes again, in one of the manners of `AIMLESS`."""
    rng, times_s = np.random.default_rng(seed), np.arange(round(15 * seconds)) / 15

    def smooth(rows: float, count: int = columns) -> NDArray:
        values = cv2.GaussianBlur(rng.normal(size=(len(times_s), count)), (1, 0), 0, sigmaY=rows)
        return values / values.std()

    noise = rng.normal(size=(len(times_s), columns))
    values = {
        "noise": noise,
        "random walk": noise.cumsum(axis=0),
        "drift": noise + 3 * times_s[:, None],
        "wander": smooth(8) + 0.2 * noise,
        "fidgeting": smooth(3) * np.exp(0.5 * smooth(15) + 0.8 * smooth(15, 1)) + 0.03 * noise,
    }[manner]
    return TableFrame(tuple(f"c{n}" for n in range(columns)), times_s, values)


def pictures(passages: Script, fps: float = 12.5, seed: int = 0) -> Iterator[tuple[float, NDArray[np.uint8]]]:
    """Times and RGB pictures of a figure whose hands move in each label's own way."""
    table, _ = series(passages, 4, fps, 0.01, seed)
    room = np.full((*_VIDEO_PX[::-1], 3), (214, 206, 190), np.uint8)
    cv2.rectangle(room, (125, 95), (195, 240), (60, 84, 130), -1)
    cv2.circle(room, (160, 65), 27, (170, 120, 90), -1, cv2.LINE_AA)
    for time_s, row in zip(table.times_s.tolist(), np.tanh(table.values / 1.5), strict=True):
        picture = room.copy()
        for side, (x, y) in zip((-1, 1), row.reshape(2, 2), strict=True):
            hand = (round(160 + side * 80 + 65 * x), round(125 + 100 * y))
            cv2.line(picture, (160 + side * 32, 105), hand, (44, 62, 100), 14, cv2.LINE_AA)
            cv2.circle(picture, hand, 13, (170, 120, 90), -1, cv2.LINE_AA)
        yield time_s, picture


def video(passages: Script, path: Path, seed: int = 0) -> list[Span]:
    """Write `pictures` as an MP4."""
    write_pictures(pictures(passages, seed=seed), path)
    return spans_of(passages)


def _manner(label: str) -> np.random.Generator:
    return np.random.default_rng(list(label.encode()))
