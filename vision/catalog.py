"""Every analysis, by the name that the command line and the site know it by."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from vision.analyser import Analyser, Trimmer
from vision.posture import api as posture


@dataclass(frozen=True)
class Analysis:
    trimmer: Callable[..., Trimmer]
    analyser: Callable[..., Analyser]
    examples: Callable[..., Any]
    """From one recording's trimmed frames and its labels, to what `train` takes a list of."""
    train: Callable[..., list[str]]
    """Writes a model, and returns messages for the user."""
    warm_up: Callable[[], None]


ANALYSES = {
    "posture": Analysis(posture.trimmer, posture.analyser, posture.examples, posture.train, posture.warm_up),
}
