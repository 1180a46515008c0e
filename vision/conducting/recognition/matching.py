"""How far each cycle is from the templates, by dynamic time warping."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.conducting.patterns import OTHER
from vision.conducting.recognition.cycles import ACROSS, STEPS, UP, Cycles
from vision.conducting.recognition.templates import Template
from vision.measure import dtw
from vision.measure.arrays import Floats, Indices

WORST = 0.75
"""A cycle that costs more is no bar. A cost is the mean squared distance a step, plus the penalties below."""

_BAND = 5
_MARGIN, _HOPELESS = 0.4, 1.4
"""Warping is tried on each kind's nearest template, step for step, if that is near enough the best."""
_EDGE_ON = 0.3
"""For going by height alone, as the paper does, which is all that a flat picture from the side shows."""
_TAUGHT, _LOOKALIKE = -0.05, 0.08
_SPARE, _LACKING = 0.15, 0.1
"""For a bounce or stroke too many, and for a third of the bar's beats not shown."""
_OPEN, _TOO_WIDE = 0.025, 1.0


@dataclass(frozen=True)
class Matches:
    """For some cycles, the best view of each name and manner of stroke that is near."""

    cycles: Indices
    views: Indices
    costs: Floats


class Matcher:
    """Each template has up to three views: as drawn, mirrored, and edge on. Arrays have a row for each."""

    def __init__(self, templates: Sequence[Template]) -> None:
        views = [(each, side) for each in templates for side in (1, -1, 0) if side or _shows_edge_on(each)]
        self.templates = [template for template, _ in views]
        self.sides = np.array([side for _, side in views])
        self.beats = np.array([each.beats for each in self.templates])
        self.bounces = np.array([each.bounces for each in self.templates])
        self.counted = np.array([each.name != OTHER for each in self.templates])
        """False for the lookalikes."""
        self.stirs = ~(self.counted | self.bounces)
        self.up_and_down = ~self.bounces & (self.beats == 2)
        """The plainest pattern, which any single bounce resembles."""
        self.names = np.unique([each.name for each in self.templates], return_inverse=True)[1]
        """A number for each name."""
        self.manners = 2 * self.names + self.bounces
        self._shapes = np.array([each.shape for each in self.templates])
        self._shapes[:, :, ACROSS:] *= self.sides[:, None, None]
        taught = np.array([each.bars > 0 for each in self.templates])
        # Straight patterns are too like one another for a taught one to be favoured much.
        favour = _TAUGHT * taught * np.where(self.bounces, 1, 0.4)
        self._penalties = _EDGE_ON * (self.sides == 0) + favour + _LOOKALIKE * ~self.counted
        self._widest = np.array([0.8 + 1.8 * each.width for each in self.templates])
        kinds = np.column_stack([self.names, self.beats, self.bounces, self.sides == 0, taught])
        self._kinds = [np.flatnonzero((kinds == kind).all(axis=1)) for kind in np.unique(kinds, axis=0)]

    def match(self, cycles: Cycles, counts: Indices) -> Matches:
        """`counts` are those of `Trace`."""
        views, costs = self.by_kind(cycles, counts, _MARGIN)
        rows, views, costs = np.nonzero(costs < WORST)[0], views[costs < WORST], costs[costs < WORST]
        order = np.argsort(costs, kind="stable")
        best = order[
            np.unique((2 * rows * len(self.names) + self.manners[views])[order], return_index=True)[1]
        ]
        return Matches(rows[best], views[best], costs[best])

    def by_kind(self, cycles: Cycles, counts: Indices, margin: float = _HOPELESS) -> tuple[Indices, Floats]:
        """The nearest view of each name and manner of stroke, and its cost: each of shape (cycles, kinds)."""
        views, rough = self._nearest(cycles.shapes)
        costs = self._penalties[views] + self._miscounts(views, *counts[:, :, None])
        costs += _OPEN * (1 + 3 * self.up_and_down[views]) * cycles.openings[:, None] ** 2
        costs += _TOO_WIDE * np.maximum(cycles.widths[:, None] / self._widest[views] - 1, 0)
        rough += costs
        worth = (rough < np.minimum(rough.min(axis=1, keepdims=True) + margin, _HOPELESS)) & (costs < WORST)
        for view in np.unique(views[worth]).tolist():
            rows, kinds = np.nonzero(worth & (views == view))
            these, template = self._pair(cycles.shapes[rows], view)
            distances = dtw.distances(list(these.astype(float)), [template], _BAND)[0][:, 0]
            # Everything is a little like a circle, so only what is very like one counts as stirring.
            costs[rows, kinds] += (3 if self.stirs[view] else 1) * distances**2 / STEPS
        return views, np.where(worth, costs, WORST).clip(max=WORST)

    def beat_steps(self, shape: NDArray[np.float32], view: int) -> Floats:
        """Where in a cycle's shape the warping puts the template's beats."""
        path = dtw.warp(*self._pair(shape, view), _BAND)[1]
        steps = np.bincount(path[:, 1], path[:, 0]) / np.bincount(path[:, 1])
        return np.interp(self.templates[view].beat_steps, np.arange(STEPS), steps)

    def _nearest(self, shapes: NDArray[np.float32]) -> tuple[Indices, Floats]:
        """Each cycle's nearest view of each kind, without warping, and its mean squared distance."""
        flat, views = shapes.reshape(len(shapes), STEPS * 4), self._shapes.reshape(-1, STEPS * 4)
        apart = (views**2).sum(axis=1) - 2 * flat @ views.T
        nearest = np.column_stack([kind[apart[:, kind].argmin(axis=1)] for kind in self._kinds])
        whole, height = (
            np.einsum("csk,csk->c", part, part)[:, None] for part in (shapes, shapes[..., :ACROSS])
        )
        own = np.where(self.sides[nearest], whole, height)
        return nearest, (np.take_along_axis(apart, nearest, axis=1) + own).astype(float) / STEPS

    def _miscounts(self, views: Indices, bounces: Indices, plain: Indices, strokes: Indices) -> Floats:
        """Warping can hide a whole beat, so the beats are counted as well."""
        beats, bouncing = self.beats[views], self.bounces[views]
        spare = np.where(bouncing, plain - beats, np.maximum(strokes - beats, plain - beats // 2))
        lacking = 3 - 3 * np.where(bouncing, (bounces + plain) / 2, strokes) / beats
        return (_SPARE * spare.clip(0, 2) + _LACKING * lacking.clip(0, 2)) * ~self.stirs[views]

    def _pair(self, shapes: NDArray[np.float32], view: int) -> tuple[NDArray, NDArray]:
        columns = None if self.sides[view] else ACROSS
        return shapes[..., :columns], self._shapes[view, :, :columns]


def _shows_edge_on(template: Template) -> bool:
    """Height alone tells a pattern only if it bounces, and its upbeat stands out."""
    height = template.shape[:, UP]
    rebounds = height[int(template.beat_steps[0]) : int(template.beat_steps[-1]) + 1]
    return template.bounces and rebounds.max() < height.min() + 0.8 * np.ptp(height)
