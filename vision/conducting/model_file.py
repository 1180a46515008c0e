"""Taught templates as a file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vision.conducting.recognition.cycles import STEPS
from vision.conducting.recognition.templates import MOST_BEATS, Template
from vision.errors import InputError
from vision.io.models import read_model, write_model

MOST_TEMPLATES = 200

_KIND, _VERSION = "conducting", 1
_STORED = {"name": (), "shape": (STEPS, 4), "bounces": (), "width": (), "line": (STEPS, 2), "bars": ()}


def save(templates: Sequence[Template], path: Path) -> None:
    if len(templates) > MOST_TEMPLATES:
        raise InputError(f"a model holds at most {MOST_TEMPLATES} patterns: train on fewer recordings")
    arrays = {name: np.array([getattr(each, name) for each in templates]) for name in _STORED}
    steps = [np.pad(each.beat_steps, (0, MOST_BEATS - each.beats), constant_values=-1) for each in templates]
    write_model(path, _KIND, _VERSION, arrays | {"beat_steps": np.array(steps)})


def load(path: Path) -> list[Template]:
    arrays = read_model(path, _KIND, _VERSION)
    count = np.size(arrays.get("name", ()))
    sound = 0 < count <= MOST_TEMPLATES and all(
        name in arrays
        and arrays[name].shape == (count, *shape)
        and (name == "name" or (arrays[name].dtype.kind in "bif" and (abs(arrays[name]) < 1e6).all()))
        for name, shape in (_STORED | {"beat_steps": (MOST_BEATS,)}).items()
    )
    if not sound or (arrays["beat_steps"][:, :2] < 0).any() or (arrays["beat_steps"] >= STEPS).any():
        raise InputError("this conducting model is damaged")
    if any(steps[0] > steps[steps >= 0][-1] for steps in arrays["beat_steps"]):
        raise InputError("this conducting model is damaged: its beats are out of order")
    columns = (arrays[name] for name in (*_STORED, "beat_steps"))
    return [
        Template(
            str(name),
            shape.astype(np.float32),
            steps[steps >= 0],
            bool(bounces),
            float(width),
            line,
            int(bars),
        )
        for name, shape, bounces, width, line, bars, steps in zip(*columns, strict=True)
    ]
