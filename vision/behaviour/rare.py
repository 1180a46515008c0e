"""Step 6: behaviours that somebody has marked a few times."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vision.behaviour import hmm
from vision.behaviour.clusters import SAME
from vision.behaviour.decode import Lineup
from vision.behaviour.features import Features, Steps
from vision.behaviour.normal import Kind
from vision.behaviour.profiles import differences, profile_of, profiles_of
from vision.behaviour.series import Piece, steps_of
from vision.measure.arrays import spread_rows

_TWIN = 0.18
"""A normal behaviour, or one state of it, whose profile is this near a taught one's is the same thing."""
_HOME, _HOME_SHARE = 0.6, 0.3
"""So is a behaviour that is only this near, if it holds that share of the examples."""
_ENOUGH_STEPS = 4000


def with_taught(
    examples: Sequence[list[Piece]],
    normal: Sequence[Kind],
    features: Features,
    kernel: Steps,
    stretches: Sequence[Piece],
) -> Lineup:
    """A behaviour for each list of examples, and after them the normal ones that are something else."""
    values, usual = features.values, [float(np.median(np.diff(own))) for own in examples]
    profiles = np.array([profile_of(kernel, own) for own in examples])
    taught = [adapted(own, normal, values) for own in examples]
    rivals = [model for kind in normal if (model := _rival(kind, examples, profiles, values, kernel))]
    # As in step 5, each then learns from what it accepts, but only from what is like its examples.
    decoded = Lineup(taught + rivals, features, usual).decode(stretches)
    for number, own in enumerate(examples):
        if won := [piece for piece, winner in decoded if winner == number]:
            alike = differences(profiles_of(kernel, won), profiles[number, None])[:, 0] < SAME
            taught[number] = hmm.refit(taught[number], values, own + [won[n] for n in np.flatnonzero(alike)])
    return Lineup(taught + rivals, features, usual)


def adapted(examples: list[Piece], normal: Sequence[Kind], values: Steps) -> hmm.Model:
    """Made of the normal behaviours' states that best cover the examples, and adapted to them.

    The paper adapts one normal behaviour, but what is rare is often a little of several.
    """
    models = [*(kind.model for kind in normal), hmm.broad(values)]
    states = [hmm.only(model, [n]) for model in models for n in range(len(model.moves))]
    steps = values[_some_steps(examples)]
    logs = np.concatenate([model.outputs(steps)[0] for model in models])
    chosen, best = set(), logs.min(axis=0)
    for _ in range(hmm.MOST_STATES):
        chosen.add(state := int(np.maximum(logs, best).sum(axis=1).argmax()))
        best = np.maximum(best, logs[state])
    return hmm.adapt(hmm.gathered([states[n] for n in sorted(chosen)]), values, examples)


def _rival(
    kind: Kind, examples: Sequence[list[Piece]], profiles: NDArray, values: Steps, kernel: Steps
) -> hmm.Model | None:
    """The model, less whatever it has learned of the taught behaviours.

    It has met their unmarked moments as well, and would win them from a model that has met three.
    """
    apart = differences(profile_of(kernel, kind.pieces)[None], profiles)[0]
    shares = np.array([np.isin(steps_of(own), steps_of(kind.pieces)).mean() for own in examples])
    if np.any((apart < _TWIN) | ((apart < _HOME) & (shares > _HOME_SHARE))):
        return None
    steps = _some_steps(kind.pieces)
    states = kind.model.outputs(values[steps])[0].argmax(axis=0)
    own = np.array([kernel[steps[states == state]].mean(axis=0) for state in np.unique(states)])
    kept = np.unique(states)[differences(own, profiles).min(axis=1) > _TWIN]
    return hmm.only(kind.model, kept.tolist()) if len(kept) else None


def _some_steps(pieces: Sequence[Piece]) -> NDArray[np.int64]:
    steps = steps_of(pieces)
    return steps[spread_rows(len(steps), _ENOUGH_STEPS)]
