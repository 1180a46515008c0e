"""What a camera of any kind makes of one frame, before any posture is named."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.results import Value

Floats = NDArray[np.float32]

LANDMARKS = "landmarks"
"""The descriptor of ordinary video. Every other is of depth."""
MEASURED = 4
"""How many values at the end of a hand's features are measures, and not its descriptor."""

PROBLEMS = {
    "no_surface": "the keys were not found",
    "too_tilted": "the camera was tilted too far from straight down",
    "too_far": "the camera was too far from the keys",
    "too_close": "the camera was too close to the keys",
    "too_dark": "the picture was too dark",
    "too_small": "the hands were too small in the picture",
    "cut_off": "part of a hand was outside the picture",
    "other_view": "the camera was not where it was when the postures were taught",
}


@dataclass(frozen=True)
class HandSight:
    state: str
    """One of judged, moving, off_keys, other_view and unseen."""
    measures: dict[str, Value]
    outline: list[list[int]] | None = None
    features: Floats | None = None
    """What a posture model reads; only of a hand that is judged."""


@dataclass(frozen=True)
class Sight:
    values: dict[str, Value]
    """`setup` is "ok" or a key of PROBLEMS."""
    hands: dict[str, HandSight]
    """Both sides, always."""
    mask: NDArray[np.uint8] | None = None
    measured: bool = True
    """False for a frame that was not looked at, which repeats the states of the last that was."""


Watcher = Callable[[Any], Sight]
"""One instance a recording, fed trimmed frames of its own kind in order of time."""
