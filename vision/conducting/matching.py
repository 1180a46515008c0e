"""How far each cycle is from the templates, by dynamic time warping."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.conducting.cycles import ACROSS, STEPS, UP, Cycles
from vision.conducting.patterns import OTHER
from vision.conducting.templates import Template
from vision.conducting.trace import Floats, Indices
from vision.measure import dtw

WORST = 0.75
"""A cycle that costs more is no bar. A cost is the mean squared distance a step, plus the penalties below."""

_BAND = 5
_SHORTLIST_MARGIN, _HOPELESS = 0.5, 1.5
"""Only the nearest template of each kind, compared step for step, is worth warping."""
_EDGE_ON = 0.3
"""For going by height alone, as the paper does, which is all that a flat picture from the side shows."""
_TAUGHT, _LOOKALIKE = -0.03, 0.08
_SPARE, _LACKING = 0.15, 0.1
_OPEN, _TOO_WIDE = 0.025, 1.0


@dataclass(frozen=True)
class Matches:
    """For some cycles, the best way of seeing the best template of each name that is near."""

    cycles: Indices
    views: Indices
    costs: Floats


class Matcher:
    """Each template has three views: as drawn, mirrored, and edge on."""

    def __init__(self, templates: Sequence[Template]) -> None:
        views = [(each, side) for each in templates for side in (1, -1, 0) if side or _shows_edge_on(each)]
        self.templates = [template for template, _ in views]
        self.sides = np.array([side for _, side in views])
        self.beats = np.array([each.beats for each in self.templates])
        self.counted = np.array([each.name != OTHER for each in self.templates])
        """False for the lookalikes."""
        self.names = np.unique([each.name for each in self.templates], return_inverse=True)[1]
        """A number for each name."""
        self._shapes = np.array([each.shape for each in self.templates])
        self._shapes[:, :, ACROSS:] *= self.sides[:, None, None]
        self._penalties = _EDGE_ON * (self.sides == 0) + _TAUGHT * np.array(
            [bool(t.bars) for t in self.templates]
        )
        self.bounces = np.array([each.bounces for each in self.templates])
        kinds = self.names * 4 + self.bounces * 2 + (self.sides == 0)
        self._kinds = [np.flatnonzero(kinds == kind) for kind in np.unique(kinds)]
        self._penalties += _LOOKALIKE * ~self.counted
        self._strictness = np.where(self.counted | self.bounces, 1, 3)
        self._widest = np.array([0.8 + 1.8 * each.width for each in self.templates])

    def match(self, cycles: Cycles, counts: Indices) -> Matches:
        """`counts` are those of `Trace`."""
        shapes = cycles.shapes
        flat, views = shapes.reshape(len(shapes), STEPS * 4), self._shapes.reshape(-1, STEPS * 4)
        squares = np.einsum("csk,csk->ck", shapes, shapes)
        own = squares[:, :ACROSS].sum(axis=1)[:, None] + squares[:, ACROSS:].sum(axis=1)[:, None] * (
            self.sides != 0
        )
        penalties = self._penalties + _OPEN * cycles.openings[:, None] ** 2
        penalties += _TOO_WIDE * np.maximum(cycles.widths[:, None] / self._widest - 1, 0)
        penalties += self._miscounts(*counts[:, :, None])
        rough = (own + (views**2).sum(axis=1) - 2 * flat @ views.T) / STEPS + penalties
        nearest = np.column_stack([kind[rough[:, kind].argmin(axis=1)] for kind in self._kinds]).ravel()
        rows = np.repeat(np.arange(len(shapes)), len(self._kinds))
        limits = np.minimum(rough.min(axis=1) + _SHORTLIST_MARGIN, _HOPELESS)
        worth = (rough[rows, nearest] < limits[rows]) & (penalties[rows, nearest] < WORST)
        rows, nearest = rows[worth], nearest[worth]
        costs = penalties[rows, nearest]
        for view in np.unique(nearest).tolist():
            these, template = self._pair(shapes[rows[nearest == view]], view)
            distances = dtw.distances(these, [template], _BAND)[0][:, 0]
            costs[nearest == view] += self._strictness[view] * distances**2 / STEPS
        order = np.argsort(costs, kind="stable")
        order = order[costs[order] < WORST]
        best = order[np.unique(rows[order] * len(views) + self.names[nearest[order]], return_index=True)[1]]
        return Matches(rows[best], nearest[best], costs[best])

    def beat_steps(self, shape: NDArray[np.float32], view: int) -> Floats:
        """Where in a cycle's shape the warping puts the template's beats."""
        path = dtw.warp(*self._pair(shape, view), _BAND)[1]
        steps = np.bincount(path[:, 1], path[:, 0]) / np.bincount(path[:, 1])
        return np.interp(self.templates[view].beat_steps, np.arange(STEPS), steps)

    def _miscounts(self, bounces: Indices, plain: Indices, strokes: Indices) -> Floats:
        """Warping can hide a whole beat, so the beats are counted as well."""
        spare = np.where(
            self.bounces, plain - self.beats, np.maximum(strokes - self.beats, plain - self.beats // 2)
        )
        lacking = self.beats - np.where(self.bounces, bounces, strokes)
        wrong = _SPARE * np.clip(spare, 0, 2) + _LACKING * np.clip(lacking, 0, 2)
        return np.where(self.counted | self.bounces, wrong, 0)

    def _pair(self, shapes: NDArray[np.float32], view: int) -> tuple[NDArray, NDArray]:
        columns = None if self.sides[view] else ACROSS
        return shapes[..., :columns], self._shapes[view, :, :columns]


def _shows_edge_on(template: Template) -> bool:
    """Height alone tells a pattern only if it bounces, and its upbeat stands out."""
    height = template.shape[:, UP]
    rebounds = height[int(template.beat_steps[0]) : int(template.beat_steps[-1]) + 1]
    return template.bounces and rebounds.max() < height.min() + 0.8 * np.ptp(height)
