"""The simulated inputs, each made when it is first asked for."""

import functools
import json
import os
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import cycle, islice
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.loops import loop_video, one_bar
from tests.mocap_files import qualisys
from vision.catalog import ANALYSES
from vision.frame import ColourFrame, DepthFrame
from vision.io.tables.cells import write_table
from vision.io.tables.landmarks import COLUMNS
from vision.io.video.writer import write_pictures
from vision.results import Span
from vision.simulate import behaviour
from vision.simulate.concert.performance import Performance
from vision.simulate.conducting import cameras as conductor
from vision.simulate.conducting import paths as conducting
from vision.simulate.piano import pianist, webcam

SEED, FPS = 9_090_909, 30
HEADS = ("head_1", "head_2")
_POSTURES = ("correct", "low_wrists", "flat_hands")
_LOOP_S = 12
_BEHAVIOURS = ("scales", "chords", "resting", "turning", "stretching")


@dataclass(frozen=True)
class Size:
    take_s: int
    """Of a take or a performance. A minute is usual."""
    lesson_s: int
    """Of a palm's path, a series table or a lesson's video. Ten minutes is usual."""
    students: int
    """In one teacher's studio, each with a hundred takes. Thirty is usual."""


SIZES = {"small": Size(12, 120, 3), "large": Size(600, 6000, 300)}


def _made(name: str) -> Callable[[Callable[["Inputs", Path], None]], property]:
    """Turns a method that writes a file into the path of that file."""

    def decorate(write: Callable[["Inputs", Path], None]) -> property:
        def path_of(inputs: "Inputs") -> Path:
            if not (done := inputs.folder / f"{name}.done").exists():
                write(inputs, inputs.folder / name)
                done.touch()
            return inputs.folder / name

        return property(path_of)

    return decorate


class Inputs:
    """Pictures of pianists and conductors are loops of a few seconds. All else is simulated in full."""

    def __init__(self, folder: Path, size: Size) -> None:
        self.folder, self.size = folder, size
        self.show = Performance(seed=SEED, duration_s=size.take_s)
        folder.mkdir(parents=True, exist_ok=True)

    @_made("depth")
    def piano_depth(self, path: Path) -> None:
        passages = [pianist.Passage(_LOOP_S / 6, each, each) for each in _POSTURES]
        frames = [shot.frame for shot in pianist.perform(SEED, passages, FPS)]
        self._write_frames(frames + frames[::-1], path)
        _write_labels(path / "labels.csv", self.posture_labels())

    @_made("depth.zip")
    def piano_depth_zip(self, path: Path) -> None:
        with zipfile.ZipFile(path, "w") as archive:
            for each in sorted(self.piano_depth.rglob("*.*")):
                archive.write(each, each.relative_to(self.piano_depth))

    @_made("webcam.mp4")
    def piano_video(self, path: Path) -> None:
        passages = [pianist.Passage(_LOOP_S / 6, each, each) for each in _POSTURES]
        pictures = [still.rgb for still in webcam.film(SEED, passages, FPS)]
        self._write_video(pictures + pictures[::-1], path)

    @_made("landmarks.csv")
    def piano_landmarks(self, path: Path) -> None:
        trim, rows = ANALYSES["posture"].trimmer(), []
        for index, rgb in enumerate(islice(pictures_of(self.piano_video), _LOOP_S * FPS)):
            hands = trim(ColourFrame(index / FPS, rgb.shape[1::-1], rgb.view)).landmarks
            rows.append(rows[-1] if hands is None else np.round(hands.joints_px.astype(float).ravel(), 2))
        looped = ([index / FPS, *row] for index, row in enumerate(islice(cycle(rows), self._frames)))
        write_table(path, ["time_s", *COLUMNS["left"], *COLUMNS["right"]], looped)
        _write_labels(path.with_suffix(".labels.csv"), self.posture_labels())

    def posture_labels(self) -> list[Span]:
        order = cycle([*_POSTURES, *_POSTURES[::-1]])
        return [Span(at_s, at_s + 2, "both", next(order)) for at_s in range(0, self.size.take_s, 2)]

    @_made("path.csv")
    def palm_path(self, path: Path) -> None:
        waltz = conducting.perform(SEED, [conducting.Passage(self.size.lesson_s * 2 // 3, "3/4", 120)])
        table = waltz.table()
        write_table(path, ["time_s", *table.names], np.column_stack([table.times_s, table.values]).tolist())
        _write_labels(path.with_suffix(".labels.csv"), waltz.bars)

    @_made("conductor.mp4")
    def conductor_video(self, path: Path) -> None:
        self._write_video(
            [frame.picture() for frame in conductor.in_colour(*one_bar(SEED, 3, 90, FPS))], path
        )

    @_made("conductor")
    def conductor_depth(self, path: Path) -> None:
        self._write_frames(
            [each.frame for each in conductor.in_depth(SEED, *one_bar(SEED, 3, 90, FPS))], path
        )

    @_made("duo.mp4")
    def duo(self, path: Path) -> None:
        self.show.write(path)

    @_made("duo.tsv")
    def duo_markers(self, path: Path) -> None:
        markers = self.show.markers_m(np.arange(-1, self.size.take_s, 0.01))
        path.write_bytes(qualisys(markers, 1000 * np.array([*markers.values()]), 100))

    @functools.cached_property
    def script(self) -> behaviour.Script:
        return behaviour.script(_BEHAVIOURS, self.size.lesson_s // (8 * len(_BEHAVIOURS)), seed=SEED)

    @_made("series.csv")
    def series(self, path: Path) -> None:
        table, spans = behaviour.series(self.script, columns=12, seed=SEED)
        write_table(path, ["time_s", *table.names], np.column_stack([table.times_s, table.values]).tolist())
        _write_labels(path.with_suffix(".labels.csv"), spans[: 3 * len(_BEHAVIOURS)])

    @_made("lesson.mp4")
    def lesson(self, path: Path) -> None:
        behaviour.video(self.script, path, SEED)

    @property
    def _frames(self) -> int:
        return self.size.take_s * FPS

    def _write_frames(self, loop: Sequence[DepthFrame], folder: Path) -> None:
        (folder / "depth").mkdir(parents=True, exist_ok=True)
        (folder / "camera.json").write_text(json.dumps(asdict(loop[0].camera) | {"fps": FPS}))
        paths = [folder / f"depth/{index:06}.png" for index in range(self._frames)]
        for path, frame in zip(paths, loop, strict=False):
            cv2.imwrite(str(path), frame.depth)
        for path, first in zip(paths[len(loop) :], cycle(paths[: len(loop)])):
            os.link(first, path)

    def _write_video(self, loop: Sequence[np.ndarray], path: Path) -> None:
        clip, clip_s = path.with_stem("loop"), len(loop) / FPS
        write_pictures(((index / FPS, rgb) for index, rgb in enumerate(loop)), clip)
        loop_video(clip, clip_s, path, round(self.size.take_s / clip_s))


def pictures_of(video: Path) -> Iterator[np.ndarray]:
    with av.open(str(video)) as container:
        yield from (frame.to_ndarray(format="rgb24") for frame in container.decode(video=0))


def _write_labels(path: Path, spans: Sequence[Span]) -> None:
    rows = ([span.start_s, span.end_s, span.track, span.label] for span in spans)
    write_table(path, ["start_s", "end_s", "track", "label"], rows)
