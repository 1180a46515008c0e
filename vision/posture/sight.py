"""What a camera of any kind makes of one frame, before any posture is named."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.frame import Frame
from vision.results import Value

Floats = NDArray[np.float32]

SIDES = ("left", "right")
MEASURED = 4
"""How many values at the end of a hand's features are measures, and not its descriptor."""

PROBLEMS = {
    "no_surface": "the keys were not found",
    "too_tilted": "the camera was tilted too far from straight down",
    "too_far": "the camera was too far from the keys",
    "too_close": "the camera was too close to the keys",
}


@dataclass(frozen=True)
class HandSight:
    state: str
    """One of judged, moving, off_keys and unseen."""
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


Watcher = Callable[[Frame], Sight]
"""One instance a recording, fed trimmed frames in order of time."""
