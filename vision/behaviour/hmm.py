"""Step 3: one behaviour's HMM, with Gaussian-mixture outputs sized by BIC; and step 6, its adaptation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from hmmlearn.base import BaseHMM
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from vision.behaviour.features import Steps
from vision.behaviour.series import RATE, Piece
from vision.measure.arrays import Floats, spread_rows

MOST_STATES = 8
_STEPS_A_STATE = 2 * RATE
_MOST_COMPONENTS = 4
_MOST_STEPS = 240 * RATE
"""More than this teaches a model nothing new."""
_ROUNDS = 4
_FLOOR = 0.3
"""Added to every variance, as a share of the mean one, so that no state collapses onto a few steps."""
_ALIKE_STEPS = 2
"""Neighbouring steps share their filters, so this many are one observation to BIC."""
_MAP_FACTOR = 0.5


@dataclass(frozen=True)
class Model:
    """Any state may follow any other: a cycle and a gesture with a beginning and an end are both learned."""

    moves: Floats
    """Shape (states, states)."""
    weights: Floats
    """Shape (states, components)."""
    means: Floats
    """Shape (states, components, dimensions), as are `variances`."""
    variances: Floats
    starts: Floats
    """Shape (states,), as are `ends`: where its pieces start and end."""
    ends: Floats

    def outputs(self, values: NDArray) -> tuple[Floats, Floats]:
        """Log densities, shape (states, steps), and components' shares, shape (states, components, steps)."""
        width, precisions = values.shape[1], 1 / self.variances
        constant = (
            np.log(self.weights) - (np.log(self.variances) + self.means**2 * precisions).sum(axis=2) / 2
        )
        factors = np.concatenate([self.means * precisions, -precisions / 2], axis=2).reshape(-1, 2 * width)
        # In the precision of `values`: single, for decoding, takes half the time.
        logs = (factors.astype(values.dtype) @ np.hstack([values, values**2]).T).reshape(*constant.shape, -1)
        logs += constant[..., None].astype(values.dtype)
        top = logs.max(axis=1)
        shares = np.exp(np.maximum(logs - top[:, None], -60))
        total = shares.sum(axis=1)
        return top + np.log(total), shares / total[:, None]


def broad(values: Steps) -> Model:
    """A single state for all of `values`."""
    one = np.ones((1, 1))
    mean, variance = values.mean(axis=0, dtype=np.float64), values.var(axis=0, dtype=np.float64)
    return Model(one, one, mean[None, None], variance[None, None] + _FLOOR / len(mean), one[0], one[0])


def fit(values: Steps, pieces: Sequence[Piece]) -> Model:
    """A new model, whose mixtures grow for as long as BIC falls."""
    steps, edges = _joined(values, pieces)
    some = steps[spread_rows(len(steps), 400)]
    count = int(np.clip(len(steps) // _STEPS_A_STATE, 2, MOST_STATES))
    groups = fcluster(linkage(some, "ward"), count, "maxclust") if len(some) > 1 else np.ones(1)
    best, least = None, np.inf
    model = gathered([broad(some[groups == group]) for group in np.unique(groups)])
    for _ in range(_MOST_COMPONENTS):
        model, log_likelihood = _Trainer(model, edges).run(steps)
        parameters = model.moves.size + model.weights.size + 2 * model.means.size
        bic = -log_likelihood / _ALIKE_STEPS + parameters / 2 * np.log(len(steps) / _ALIKE_STEPS + 1)
        if bic >= least:
            break
        best, least, model = model, bic, _split(model)
    assert best
    return best


def refit(model: Model, values: Steps, pieces: Sequence[Piece]) -> Model:
    """More rounds of EM, from where the model is."""
    steps, edges = _joined(values, pieces)
    return _Trainer(model, edges).run(steps)[0]


def adapt(prior: Model, values: Steps, pieces: Sequence[Piece]) -> Model:
    """The means go half way to those of a few examples. Weights and variances stay as they were."""
    steps, edges = _joined(values, pieces)
    return _Trainer(prior, edges, adapting=True).run(steps)[0]


def only(model: Model, states: list[int]) -> Model:
    """The model without its other states."""
    moves = model.moves[np.ix_(states, states)]
    rest = (model.weights, model.means, model.variances, model.starts, model.ends)
    return Model(moves / moves.sum(axis=1, keepdims=True), *(each[states] for each in rest))


def gathered(states: Sequence[Model]) -> Model:
    """Models of one state each, as one model. Smaller mixtures are padded with components of no weight."""
    most, count = max(each.weights.size for each in states), len(states)
    repeats = [np.arange(most) % each.weights.size for each in states]
    weights = np.array(
        [np.pad(s.weights[0], (0, most - s.weights.size), constant_values=1e-9) for s in states]
    )
    means = np.array([each.means[0, own] for each, own in zip(states, repeats, strict=True)])
    variances = np.array([each.variances[0, own] for each, own in zip(states, repeats, strict=True)])
    even = np.full(count, 1 / count)
    return Model((np.eye(count) + even) / 2, weights, means, variances, even, even)


def _joined(values: Steps, pieces: Sequence[Piece]) -> tuple[Floats, NDArray[np.int64]]:
    """End to end, as one sequence, so that the model also learns to go round again."""
    total = sum(end - start for start, end in pieces)
    kept = [pieces[n] for n in spread_rows(len(pieces), max(len(pieces) * _MOST_STEPS // total, 1))]
    parts = [values[start : min(end, start + _MOST_STEPS)] for start, end in kept]
    return np.concatenate(parts, dtype=np.float64), np.cumsum([0, *map(len, parts)])


def _split(model: Model) -> Model:
    """Each state's heaviest component becomes two, along its widest axis."""
    states, heaviest = np.arange(len(model.weights)), model.weights.argmax(axis=1)
    weights, means, variances = model.weights.copy(), model.means.copy(), model.variances[states, heaviest]
    shift = np.sqrt(variances) * (variances == variances.max(axis=1, keepdims=True)) / 2
    weights[states, heaviest] /= 2
    means[states, heaviest] -= shift
    return replace(
        model,
        weights=np.column_stack([weights, weights[states, heaviest]]),
        means=np.concatenate([means, (means[states, heaviest] + 2 * shift)[:, None]], axis=1),
        variances=np.concatenate([model.variances, variances[:, None]], axis=1),
    )


class _Trainer(BaseHMM):
    """hmmlearn's Baum-Welch with our outputs. Its GMMHMM is slow, and gives NaN for an empty state."""

    def __init__(self, model: Model, edges: NDArray[np.int64], adapting: bool = False) -> None:
        count = len(model.moves)
        # A prior on every move keeps each state within reach, so that no step has probability 0.
        super().__init__(
            count,
            transmat_prior=1 + 0.3 / count,
            n_iter=1,
            params="t",
            init_params="",
            implementation="scaling",
        )
        self.model, self.edges, self.adapting = model, edges, adapting
        self.startprob_, self.transmat_, self._prior = np.full(count, 1 / count), model.moves, model

    def run(self, steps: Floats) -> tuple[Model, float]:
        """The model, and the log-likelihood before its last round."""
        # A round at a time, as hmmlearn logs a warning when a floor or a prior lowers the likelihood.
        for _ in range(_ROUNDS):
            self.fit(steps)
        return self.model, self.monitor_.history[-1] + self._scale

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        return {"t": 0}

    def _compute_likelihood(self, steps: Floats) -> Floats:
        logs, self._shares = self.model.outputs(steps)
        top = logs.max(axis=0)
        self._scale = float(top.sum())
        return np.ascontiguousarray(np.exp(np.maximum(logs - top, -60)).T)

    def _accumulate_sufficient_statistics(
        self, stats: dict[str, Any], steps: Floats, lattice: Floats, posteriors: Floats, *lattices: Floats
    ) -> None:
        super()._accumulate_sufficient_statistics(stats, steps, lattice, posteriors, *lattices)
        shares = self._shares * posteriors.T[:, None]
        stats.update(counts=shares.sum(axis=2), sums=shares @ steps, squares=shares @ steps**2)
        # A few pieces say little about where a behaviour starts, so some more are taken to start anywhere.
        anywhere = 2 * posteriors.mean(axis=0) + 1e-3
        stats.update(starts=posteriors[self.edges[:-1]].sum(axis=0) + anywhere)
        stats.update(ends=posteriors[self.edges[1:] - 1].sum(axis=0) + anywhere)

    def _do_mstep(self, stats: dict[str, Any]) -> None:
        super()._do_mstep(stats)
        # Each component counts one step at its old place too, so an empty one stays where it is.
        old, counts = self._prior if self.adapting else self.model, stats["counts"][..., None] + 1
        means = (stats["sums"] + old.means) / counts
        if self.adapting:
            new = replace(old, means=_MAP_FACTOR * old.means + (1 - _MAP_FACTOR) * means)
        else:
            spread = (stats["squares"] + old.means**2 + old.variances) / counts - means**2
            weights = counts[..., 0] / counts.sum(axis=1)
            new = replace(old, weights=weights, means=means, variances=spread + _FLOOR / means.shape[2])
        starts, ends = (stats[name] / stats[name].sum() for name in ("starts", "ends"))
        self.model = replace(new, moves=self.transmat_, starts=starts, ends=ends)
