"""Every analysis, by the name that the command line and the site know it by."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from vision.analyser import Analyser, Trimmer
from vision.behaviour import api as behaviour
from vision.conducting import api as conducting
from vision.frame import Camera, DepthFrame
from vision.io.drawing.shading import picture
from vision.io.formats import Reader
from vision.io.packets.codec import Encoder, decode
from vision.io.source import Source
from vision.io.tables.landmarks import LandmarkSource
from vision.io.tables.series import SeriesSource
from vision.io.video.source import VideoSource
from vision.movement import api as movement
from vision.posture import api as posture


@dataclass(frozen=True)
class Teaching:
    examples: Callable[..., Any]
    """From one recording's trimmed frames and its labels, to what `train` takes a list of."""
    train: Callable[..., list[str]]
    """Writes a model, and returns messages for the user."""
    labels: Sequence[str] = ()
    """Those that are built in, as they are spelt."""


@dataclass(frozen=True)
class Analysis:
    trimmer: Callable[..., Trimmer]
    analyser: Callable[..., Analyser]
    warm_up: Callable[[], None]
    table: Reader
    """Reads those inputs that are tables."""
    teaching: Teaching | None = None
    video: Callable[..., Source] = VideoSource
    """Reads those that are videos. It is given any options that it shares with the analyser."""


ANALYSES = {
    "posture": Analysis(
        posture.trimmer,
        posture.analyser,
        posture.warm_up,
        LandmarkSource,
        Teaching(posture.examples, posture.train, [each.label for each in posture.BUILT_IN]),
    ),
    "conducting": Analysis(
        conducting.trimmer,
        conducting.analyser,
        conducting.warm_up,
        conducting.table,
        Teaching(conducting.examples, conducting.train, conducting.METRES),
    ),
    "movement": Analysis(
        movement.trimmer, movement.analyser, movement.warm_up, movement.table, video=movement.frames
    ),
    "behaviour": Analysis(
        behaviour.trimmer,
        behaviour.analyser,
        behaviour.warm_up,
        SeriesSource,
        Teaching(behaviour.examples, behaviour.train),
    ),
}


@cache
def warm_up(kind: str) -> None:
    """Compile or load every kernel that a depth frame meets between the camera and the screen."""
    ANALYSES[kind].warm_up()
    wall = DepthFrame(0.0, Camera(64, 48, 60.0, 60.0, 32.0, 24.0, 0.001), np.full((48, 64), 700, np.uint16))
    if (frame := ANALYSES[kind].trimmer()(wall)).trimmed:
        picture(decode(Encoder().encode(frame)))


def warm_trimmer(kind: str) -> Trimmer:
    """For a depth camera, whose first frames must not wait for kernels to be compiled."""
    warm_up(kind)
    return ANALYSES[kind].trimmer()
