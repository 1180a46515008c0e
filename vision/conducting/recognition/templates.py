"""Averaged bars to compare with: the built-in ones, drawn from the textbooks' patterns, and taught ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from vision.conducting.patterns import DRAWINGS, LOOKALIKES, OTHER, Drawing, Ideal
from vision.conducting.recognition.cycles import ACROSS, STEPS, Cycles
from vision.conducting.recognition.trace import between
from vision.measure.arrays import Floats

MOST_BEATS, LONGEST_NAME = 12, 60

_HANDS, _DRAWN_STEPS = 12, 145
"""How many slightly different bars each built-in template is the average of, and how finely each is drawn."""


@dataclass(frozen=True)
class Template:
    name: str
    shape: NDArray[np.float32]
    """As in `Cycles`."""
    beat_steps: Floats
    """Where in the shape each beat falls."""
    bounces: bool
    """Whether a beat is the bottom of a bounce, or else the end of a straight stroke."""
    width: float
    line: Floats
    """Shape (STEPS, 2), in the pattern's own frame."""
    bars: int = 0
    """How many it was taught from; 0 if it is built in."""

    @property
    def beats(self) -> int:
        return len(self.beat_steps)

    @property
    def ideal(self) -> Ideal:
        line = np.vstack([self.line, self.line[:1]])
        return Ideal(self.name, line.round(3).tolist(), between(line, self.beat_steps).round(3).tolist())


def average(name: str, points: Floats, cycles: Cycles, beat_places: Floats, bounces: bool) -> Template:
    """Of some bars of a path, whose beats fall at the steps `beat_places`, of shape (bars, beats)."""
    shapes = cycles.shapes.copy()
    # Which way is "across" is arbitrary in each bar.
    sides = np.where(shapes[:, :, ACROSS] @ shapes[0, :, ACROSS] < 0, -1, 1)
    shapes[:, :, ACROSS:] *= sides[:, None, None]
    beat_steps = np.median(
        [
            np.interp(beats, places, np.arange(STEPS))
            for beats, places in zip(beat_places, cycles.places, strict=True)
        ],
        axis=0,
    )
    line = between(points, cycles.places).mean(axis=0)[:, :2]
    line = (line - between(line, beat_steps[:1])) / np.ptp(line[:, 1])
    # The last beat but one goes outwards, or in two the rebound does.
    outwards = between(line, beat_steps[-2:-1])[0, 0] if len(beat_steps) > 2 else line[:, 0].mean()
    line[:, 0] *= -1 if outwards < 0 else 1
    return Template(name, shapes.mean(axis=0), beat_steps, bounces, float(np.median(cycles.widths)), line)


@cache
def built_in() -> tuple[Template, ...]:
    random = np.random.default_rng(0)
    return tuple(_drawn(each, random) for drawing in (*DRAWINGS, *LOOKALIKES) for each in _manners(drawing))


def joined(taught: Sequence[Template]) -> list[Template]:
    """With the built-in ones. A bar of five is no longer a lookalike once one has been taught."""
    counts = {each.beats for each in taught}
    kept = [each for each in built_in() if not (each.name == OTHER and each.bounces and each.beats in counts)]
    return [*kept, *taught]


def _manners(drawing: Drawing) -> list[Drawing]:
    """As drawn, with little rebound, and with rebounds that come near the upbeat's height, or reach it."""
    if not drawing.crests:
        return [drawing]
    beats, crests = np.array(drawing.beats), np.array(drawing.crests)
    floors, manners = np.maximum(beats[:-1, 1], beats[1:, 1]), [drawing]
    for heights in (0.4 * crests[:-1, 1] + 0.6 * floors, np.maximum(crests[:-1, 1], 0.7), 0.9 + 0 * floors):
        raised = np.column_stack([crests[:, 0], np.append(heights, 1)])
        manners.append(replace(drawing, crests=tuple(map(tuple, raised))))
    return manners


def _drawn(drawing: Drawing, random: np.random.Generator) -> Template:
    lines = []
    for sharpness in np.linspace(0, 1, _HANDS):
        beats, crests = (
            tuple(map(tuple, np.reshape(points, (-1, 2)) + random.normal(0, 0.015, (len(points), 2))))
            for points in (drawing.beats, drawing.crests)
        )
        line, beat_places = Drawing(drawing.name, beats, crests).traced(_DRAWN_STEPS, sharpness)
        lines.append(line)
    points = np.pad(np.vstack(lines), ((0, 0), (0, 1)))
    firsts = np.arange(_HANDS) * _DRAWN_STEPS
    cycles = Cycles.of(points, firsts, firsts + _DRAWN_STEPS - 1)
    return average(drawing.name, points, cycles, firsts[:, None] + beat_places, bool(drawing.crests))
