"""The kernels and the HMMs, each against a plain way of getting the same answer."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from hmmlearn.base import BaseHMM
from hmmlearn.hmm import GMMHMM

from vision.behaviour import decode, hmm, segments
from vision.behaviour.features import Features


def random_model(rng, states):
    even = np.full(states, 1 / states)
    moves, weights = rng.dirichlet([2] * states, states), rng.dirichlet([2, 2], states)
    return hmm.Model(
        moves, weights, rng.normal(size=(states, 2, 3)), rng.uniform(1, 2, (states, 2, 3)), even, even
    )


class Given(BaseHMM):
    """hmmlearn's dense Viterbi, over log densities that are given."""

    def _compute_log_likelihood(self, logs):
        return logs


def best_path_score(moves, logs):
    model = Given(len(moves))
    model.startprob_, model.transmat_ = np.full(len(moves), 1 / len(moves)), moves
    return model.decode(logs)[0]


@pytest.mark.parametrize("seed", range(5))
def test_outputs_are_those_of_hmmlearn(seed):
    rng = np.random.default_rng(seed)
    model, steps, theirs = random_model(rng, 4), rng.normal(size=(20, 3)), GMMHMM(4, 2)
    theirs.weights_, theirs.means_, theirs.covars_ = model.weights, model.means, model.variances
    ours = model.outputs(steps)[0].T - 1.5 * np.log(2 * np.pi)
    assert ours == pytest.approx(theirs._compute_log_likelihood(steps))


@pytest.mark.parametrize("seed", range(5))
def test_scores_are_those_of_dense_models_across_blocks(seed, monkeypatch):
    for name, value in {"_BLOCK": 7, "_WORST": 1e6, "_SEGMENT_HANDICAP": 0.0}.items():
        monkeypatch.setattr(decode, name, value)
    rng = np.random.default_rng(seed)
    # The threshold model's states all prefer to stay, as those of trained models do.
    models = [random_model(rng, n) for n in (2, 5)]
    for model in models:
        model.moves[:] = (model.moves + np.eye(len(model.moves))) / 2
    values, pieces = rng.normal(size=(50, 3)).astype(np.float32), [(0, 20), (25, 50)]
    scores = decode.Lineup(models, Features(values, np.zeros(50))).scores(pieces)
    stay = np.array([*models[0].moves.diagonal(), *models[1].moves.diagonal(), 0.99])
    ergodic = np.where(np.eye(8), stay[:, None], (1 - stay[:, None]) / 7)
    for (start, end), ours in zip(pieces, scores, strict=True):
        logs = np.concatenate([each.outputs(values[start:end])[0] for each in (*models, hmm.broad(values))]).T
        logs -= logs.max(axis=1, keepdims=True)
        dense = [
            best_path_score(models[0].moves, logs[:, :2]) + np.log(2),
            best_path_score(models[1].moves, logs[:, 2:7]) + np.log(5),
            best_path_score(ergodic, logs),
        ]
        assert ours * 3 * (end - start) == pytest.approx(dense)


@pytest.mark.parametrize("seed", range(5))
def test_the_cuts_are_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    steps, costs = rng.normal(size=(12, 2)), rng.uniform(0, 2, 12)

    def loss(cuts):
        pieces = list(pairwise([0, *cuts, 12]))
        allowed = all(2 <= b - a <= 5 for a, b in pieces)
        return (
            sum(steps[a:b].var(axis=0).sum() * (b - a) + costs[a] for a, b in pieces) if allowed else np.inf
        )

    starts, cuts = segments._best_starts(steps, costs, 2, 5), [12]
    while starts[cuts[0]]:
        cuts.insert(0, starts[cuts[0]])
    assert tuple(cuts[:-1]) == min((c for n in range(6) for c in combinations(range(1, 12), n)), key=loss)


def test_bic_adds_components_only_where_they_are_needed():
    rng = np.random.default_rng(0)
    noise = rng.normal(0, 0.3, (1900, 2))
    blobs = noise + 3 * rng.integers(5, size=(1900, 2))
    sizes = [hmm.fit(each, [(0, 1900)]).weights.shape[1] for each in (noise, blobs)]
    assert sizes[0] == 1 < sizes[1]


def test_adaptation_moves_only_the_means_and_half_way():
    prior = hmm.broad(np.random.default_rng(0).normal(size=(500, 2)))
    adapted = hmm.adapt(prior, np.full((300, 2), 4.0), [(0, 300)])
    assert adapted.means == pytest.approx((prior.means + 4) / 2, abs=0.01)
    assert np.array_equal(adapted.variances, prior.variances)


def test_a_state_that_nothing_visits_stays_whole():
    rng = np.random.default_rng(0)
    model = random_model(rng, 3)
    model.means[2] += 1000
    trained = hmm.refit(model, rng.normal(size=(40, 3)), [(0, 40)])
    assert all(np.isfinite(each).all() for each in vars(trained).values())
    assert trained.means[2] == pytest.approx(model.means[2])
