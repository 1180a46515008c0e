"""Steps 4 and 7: the threshold model, and the top-level HMM that it and the behaviours are the states of.

hmmlearn would take these as dense models of hundreds of states, at the square of that for each step. Here a
step costs as much as the behaviours' own moves, and memory does not grow with the number of states.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.behaviour.features import Features, Steps
from vision.behaviour.hmm import MOST_STATES, Model, broad
from vision.behaviour.series import RATE, Piece, steps_of
from vision.measure.arrays import Floats

_BLOCK = 4096
_SWITCH = 0.25 * RATE
"""What a change of behaviour costs in log-likelihood, for each dimension of the features."""
_MID_MOVEMENT = 0.125 * RATE
"""And as much again for each unit of bustle."""
_SCRAP = 2 * RATE
_WORST = 0.6
"""No step counts against a state by more than this for each dimension, beside the state that fits it best."""
_SEGMENT_HANDICAP, _HANDICAP = 0.05, 0.3
"""Of the threshold model, for each step and dimension. With none it wins half of all time by a hair, as
states overlap. Over a whole series it needs more, as it passes from one behaviour to the next for nothing."""
_FAVOUR = 0.05
"""Likewise, for a taught behaviour, whose rivals have learned from the very steps that it competes for."""
_BRIEF = 4 * RATE
"""A taught behaviour that is shorter than this costs less to enter and leave, or it could never pay."""


class Lineup:
    """Some behaviours, and after them the threshold model: all their states in one ergodic HMM.

    The threshold model has one state more, as broad as the whole series. Without it, what is unlike every
    behaviour would go to the least unlike, and a single behaviour would be its own threshold.
    """

    def __init__(self, models: Sequence[Model], features: Features, taught: Sequence[float] = ()) -> None:
        """`taught` is how many steps each of the first few behaviours usually lasts, if they were taught."""
        self._models, self._features = [*models, broad(features.values)], features
        self._width = features.values.shape[1]
        self._firsts = np.cumsum([0, *(len(each.moves) for each in self._models)])
        count = self._firsts[-1]
        self._moves = np.zeros((count, MOST_STATES))
        for first, model in zip(self._firsts, self._models, strict=False):
            self._moves[first : first + len(model.moves), : len(model.moves)] = np.log(model.moves.T)
        stay = np.concatenate([*(each.moves.diagonal() for each in models), [1]]).clip(max=0.99)
        starts = np.concatenate([each.starts / each.starts.max() for each in self._models])
        ends = np.concatenate([each.ends / each.ends.max() for each in self._models])
        self._gates = np.log([starts, ends, stay, (1 - stay) / (count - 1)])
        self._taught = len(taught)
        self._tolls = np.ones(len(self._models))
        self._tolls[: len(taught)] = np.clip(np.divide(taught, _BRIEF), 0.2, 1)

    def __len__(self) -> int:
        """The number of behaviours, which is also the threshold model's own number."""
        return len(self._models) - 1

    def scores(self, pieces: Sequence[Piece]) -> Floats:
        """Log-likelihoods for each step and dimension, shape (pieces, behaviours + 1)."""
        steps = steps_of(pieces)
        edges = np.cumsum([0, *(end - start for start, end in pieces)])
        costs, last = np.full(len(steps), np.inf), np.zeros(len(steps), bool)
        costs[edges[:-1]], last[edges[1:] - 1] = -1, True
        blocks = self._run(self._features.values[steps], costs, _SEGMENT_HANDICAP)
        totals = [ends[last[block]] for block, ends, _ in blocks]
        return np.concatenate(totals) / np.diff(edges)[:, None] / self._width

    def decode(self, stretches: Sequence[Piece]) -> list[tuple[Piece, int]]:
        """The whole series in order, each piece with its behaviour's number or the threshold model's."""
        costs = self._width * (_SWITCH + _MID_MOVEMENT * self._features.bustle.astype(np.float64).clip(0))
        costs *= self._features.reluctance
        costs[[start for start, _ in stretches]] = -1
        winners, began = np.empty((2, len(costs)), np.int64)
        for block, ends, starts in self._run(self._features.values, costs, _HANDICAP):
            winners[block] = ends.argmax(axis=1)
            began[block] = starts[np.arange(len(ends)), winners[block]]
        found, end = [], len(costs)
        while end:
            found.append(((int(began[end - 1]), end), int(winners[end - 1])))
            end = int(began[end - 1])
        breaks = {start for start, _ in stretches}
        return _joined(self._without_scraps(found[::-1], breaks), breaks)

    def _without_scraps(self, decoded: list[tuple[Piece, int]], breaks: set[int]) -> list[tuple[Piece, int]]:
        """The way into one behaviour often looks like a bit of another. It goes to a neighbour."""
        normal, least = range(self._taught, len(self)), _SCRAP * self._features.reluctance
        scraps = [
            n for n, ((start, end), winner) in enumerate(decoded) if end - start < least and winner in normal
        ]
        if not scraps:
            return decoded
        for n, scores in zip(scraps, self.scores([decoded[n][0] for n in scraps]), strict=True):
            piece = decoded[n][0]
            sides = [at for at, edge in zip((n - 1, n + 1), piece, strict=True) if edge not in breaks]
            owners = [decoded[at][1] for at in sides if at < len(decoded) and decoded[at][1] in normal]
            decoded[n] = piece, max(owners, key=scores.__getitem__, default=decoded[n][1])
        return decoded

    def _run(
        self, values: Steps, costs: Floats, handicap: float
    ) -> Iterator[tuple[slice, Floats, NDArray[np.int64]]]:
        count = self._firsts[-1]
        scores, began, best = np.zeros((2, count)), np.zeros((2, count), np.int64), np.zeros(1)
        # Half of a change's cost is paid on leaving one behaviour, and half on entering the next.
        halves = np.column_stack([costs, np.append(costs[1:], 0).clip(0)]) / 2
        for start in range(0, len(values), _BLOCK):
            block = slice(start, start + _BLOCK)
            logs = np.concatenate([model.outputs(values[block])[0] for model in self._models])
            logs = np.ascontiguousarray(
                np.maximum(logs - logs.max(axis=0), -_WORST * self._width).T, np.float64
            )
            logs[:, : self._firsts[self._taught]] += _FAVOUR * self._width
            ends = np.empty((len(logs), len(self._models)))
            starts = np.empty(ends.shape, np.int64)
            shape = (self._firsts, self._moves, self._gates, self._tolls, handicap * self._width)
            _viterbi(logs, halves[block], start, *shape, scores, began, best, ends, starts)
            yield block, ends, starts


def _joined(decoded: list[tuple[Piece, int]], breaks: set[int]) -> list[tuple[Piece, int]]:
    joined: list[tuple[Piece, int]] = []
    for (start, end), winner in decoded:
        if start not in breaks and joined[-1][1] == winner:
            start = joined.pop()[0][0]
        joined.append(((start, end), winner))
    return joined


@njit(cache=True, nogil=True)
def _viterbi(
    logs: NDArray,
    costs: NDArray,
    offset: int,
    firsts: NDArray,
    moves: NDArray,
    gates: NDArray,
    tolls: NDArray,
    handicap: float,
    scores: NDArray,
    began: NDArray,
    best: NDArray,
    ends: NDArray,
    starts: NDArray,
) -> None:
    """Token passing. Fills `ends` and `starts`: each model's best score if it ends at a step, and its start.

    `scores`, `began` and `best` carry the search from block to block; row 0 is for the behaviours' states,
    and row 1 for their copies in the threshold model. `costs` are of entering at a step and of leaving after
    it, times each model's toll. One below 0 starts the search afresh.
    """
    count, last = logs.shape[1], len(firsts) - 2
    old, old_began = np.empty(count), np.empty(count, np.int64)
    for step in range(len(logs)):
        now, afresh = offset + step, costs[step, 0] < 0
        for at in range(count):
            old[at], old_began[at] = -np.inf if afresh else scores[0, at], began[0, at]
        for model in range(last):
            first, ends[step, model] = firsts[model], -np.inf
            entry = 0.0 if afresh else best[0] - tolls[model] * costs[step, 0]
            for at in range(first, firsts[model + 1]):
                score, since = entry + gates[0, at], now
                for before in range(first, firsts[model + 1]):
                    if old[before] + moves[at, before - first] > score:
                        score, since = old[before] + moves[at, before - first], old_began[before]
                scores[0, at], began[0, at] = score + logs[step, at], since
                if scores[0, at] + gates[1, at] > ends[step, model]:
                    ends[step, model], starts[step, model] = scores[0, at] + gates[1, at], since
        # Every state of the threshold model leaves for all others alike, so only the best leaver matters.
        entry = 0.0 if afresh else best[0] - tolls[last] * costs[step, 0]
        arrival, arrival_began, ends[step, last] = entry - np.log(count), now, -np.inf
        for at in range(count):
            if not afresh and scores[1, at] + gates[3, at] > arrival:
                arrival, arrival_began = scores[1, at] + gates[3, at], began[1, at]
        for at in range(count):
            scores[1, at] += gates[2, at]
            if afresh or arrival > scores[1, at]:
                scores[1, at], began[1, at] = arrival, arrival_began
            scores[1, at] += logs[step, at] - handicap
            if scores[1, at] > ends[step, last]:
                ends[step, last], starts[step, last] = scores[1, at], began[1, at]
        best[0] = -np.inf
        for model in range(last + 1):
            ends[step, model] -= tolls[model] * costs[step, 1]
            best[0] = max(best[0], ends[step, model])
