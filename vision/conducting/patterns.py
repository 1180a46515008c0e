"""The patterns as conducting textbooks draw them.

A pattern's own frame is what a right-handed conductor sees of their hand: x to their right, y up. The
downbeat falls at (0, 0) from a height of 1.
"""

from dataclasses import dataclass

import numpy as np

from vision.measure.arrays import Floats

Point = tuple[float, float]

OTHER = "other"
METRES = ("2/4", "3/4", "4/4", "6/8")


@dataclass(frozen=True)
class Ideal:
    """A pattern to draw, in its own frame."""

    name: str
    line: list[list[float]]
    """[x, y], a closed line from the top of the downstroke."""
    beats: list[list[float]]
    """[x, y] of each beat, the first one first."""


@dataclass(frozen=True)
class Drawing:
    name: str
    beats: tuple[Point, ...]
    crests: tuple[Point, ...] = ()
    """The top of the rebound after each beat. Without any, the strokes are straight."""

    def traced(self, steps: int, sharpness: float = 0.5) -> tuple[Floats, Floats]:
        """One bar from the top, evenly in time, and the steps at which its beats fall.

        `sharpness` goes from a wave through each beat, at 0, to a ball's bounce, at 1.
        """
        count = len(self.beats)
        if not self.crests:
            corners = np.array([self.beats[-1], *self.beats])
            phase = np.linspace(0, count, steps)
            phase -= (1 - sharpness) * np.sin(2 * np.pi * phase) / (2 * np.pi)
            line = np.column_stack([np.interp(phase, np.arange(count + 1), c) for c in corners.T])
            return line, np.arange(1, count + 1) / count * (steps - 1)
        turns = np.array([point for pair in zip(self.beats, self.crests, strict=True) for point in pair])
        phase = np.linspace(-1, 2 * count - 1, steps)
        index, part = np.floor(phase).astype(int), phase % 1
        before, start, end, after = (turns[(index + shift) % len(turns)] for shift in (-1, 0, 1, 2))
        thrown = np.where(index % 2, part**2, 1 - (1 - part) ** 2)
        gone = sharpness * thrown + (1 - sharpness) * np.sin(part * np.pi / 2) ** 2
        # Sideways the hand does not stop at a turn: a Catmull-Rom curve.
        a, b, c, d = before[:, 0], start[:, 0], end[:, 0], after[:, 0]
        x = b + part / 2 * (c - a + part * (2 * a - 5 * b + 4 * c - d + part * (3 * (b - c) + d - a)))
        line = np.column_stack([x, start[:, 1] + (end - start)[:, 1] * gone])
        return line, (np.arange(count) + 0.5) / count * (steps - 1)

    def ideal(self) -> Ideal:
        line, _ = self.traced(24 * len(self.beats) + 1, 0.3)
        return Ideal(self.name, line.round(3).tolist(), [list(beat) for beat in self.beats])


_TOP = (0.03, 1.0)

DRAWINGS = (
    # The classical shapes, whose beats climb a little towards the upbeat. Pages show these.
    Drawing("2/4", ((0, 0), (0.25, 0.15)), ((0.45, 0.42), _TOP)),
    Drawing("3/4", ((0, 0), (0.6, 0.05), (0.3, 0.2)), ((0.1, 0.35), (0.7, 0.42), _TOP)),
    Drawing(
        "4/4",
        ((0, 0), (-0.5, 0.05), (0.6, 0.05), (0.3, 0.2)),
        ((-0.15, 0.35), (-0.2, 0.4), (0.65, 0.42), _TOP),
    ),
    Drawing(
        "6/8",
        ((0, 0), (-0.3, 0.02), (-0.6, 0.04), (0.4, 0.04), (0.7, 0.08), (0.3, 0.22)),
        ((-0.12, 0.3), (-0.45, 0.26), (-0.2, 0.42), (0.55, 0.28), (0.62, 0.4), _TOP),
    ),
    # Every beat on one level, with the rebound half way to the next.
    Drawing("2/4", ((0, 0), (0.5, 0)), ((0.25, 0.45), (0.2, 1))),
    Drawing("3/4", ((0, 0), (0.7, 0), (0.3, 0)), ((0.35, 0.45), (0.5, 0.45), (0.1, 1))),
    Drawing(
        "4/4", ((0, 0), (-0.6, 0), (0.6, 0), (0.25, 0)), ((-0.3, 0.45), (0, 0.45), (0.45, 0.45), (0.1, 1))
    ),
    # The long way across is thrown higher.
    Drawing(
        "4/4", ((0, 0), (-0.55, 0.03), (0.6, 0.05), (0.3, 0.1)), ((-0.25, 0.5), (0, 0.78), (0.6, 0.55), _TOP)
    ),
    # Every beat near one focal point, with the rebounds drawing the shape.
    Drawing("2/4", ((0, 0), (0.08, 0)), ((0.5, 0.5), (-0.05, 1))),
    Drawing("3/4", ((0, 0), (0.1, 0), (0.08, 0)), ((-0.35, 0.45), (0.55, 0.5), _TOP)),
    Drawing("4/4", ((0, 0), (-0.1, 0), (0.1, 0), (0.08, 0)), ((0.15, 0.45), (-0.5, 0.45), (0.55, 0.5), _TOP)),
    # The upbeat is a small hook, high on the way up.
    Drawing("2/4", ((0, 0), (0.3, 0.4)), ((0.35, 0.52), _TOP)),
    Drawing("3/4", ((0, 0), (0.7, 0.08), (0.3, 0.45)), ((0.3, 0.28), (0.55, 0.55), _TOP)),
    Drawing(
        "4/4",
        ((0, 0), (-0.55, 0.1), (0.65, 0.1), (0.25, 0.45)),
        ((-0.25, 0.28), (0, 0.32), (0.5, 0.55), _TOP),
    ),
    # The Italian six keeps its first three beats low and takes the rest out and up.
    Drawing(
        "6/8",
        ((0, 0), (0.15, 0.02), (0.3, 0.04), (0.75, 0.1), (0.45, 0.25), (0.2, 0.4)),
        ((0.08, 0.28), (0.22, 0.28), (0.45, 0.42), (0.68, 0.48), (0.35, 0.62), _TOP),
    ),
    # The first diagrams of a primer: an arrow for each beat.
    Drawing("2/4", ((0, 0), (0, 1))),
    Drawing("3/4", ((0, 0), (0.75, 0.05), (0, 1))),
    Drawing("3/4", ((0, 0), (0.75, 0.3), (0, 1))),
    Drawing("4/4", ((0, 0), (-0.55, 0.05), (0.6, 0.1), (0, 1))),
    Drawing("4/4", ((0, 0), (-0.55, 0.25), (0.6, 0.05), (0, 1))),
    Drawing("4/4", ((0, 0), (-0.55, 0.4), (0.55, 0.4), (0, 1))),
    Drawing("6/8", ((0, 0), (-0.3, 0.03), (-0.6, 0.06), (0.4, 0.08), (0.75, 0.12), (0, 1))),
)

IDEALS = {drawing.name: drawing.ideal() for drawing in DRAWINGS[: len(METRES)]}

_ROUND = np.arange(1, 13) * np.pi / 6

LOOKALIKES = (
    # What is nearer to one of these than to any pattern is no metre: stirring, and bars of five.
    Drawing(OTHER, tuple(zip(np.sin(_ROUND) / 2, np.cos(_ROUND) / 2, strict=True))),
    Drawing(OTHER, tuple(zip(np.sin(_ROUND) / 4, np.cos(_ROUND) / 2, strict=True))),
    Drawing(
        OTHER,
        ((0, 0), (-0.5, 0.02), (0.35, 0.04), (0.7, 0.08), (0.3, 0.2)),
        ((-0.2, 0.35), (-0.15, 0.42), (0.55, 0.35), (0.62, 0.42), _TOP),
    ),
    Drawing(
        OTHER,
        ((0, 0), (-0.3, 0.02), (-0.6, 0.04), (0.6, 0.08), (0.3, 0.2)),
        ((-0.12, 0.35), (-0.45, 0.35), (-0.15, 0.42), (0.62, 0.42), _TOP),
    ),
)
