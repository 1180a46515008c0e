"""Step 5: the normal behaviours grow from their clusters, and then settle on what the decoder gives them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from vision.behaviour import hmm
from vision.behaviour.decode import Lineup
from vision.behaviour.features import Features
from vision.behaviour.series import RATE, Piece

_MOST_ROUNDS = 10
_LEAST = 2.5 * RATE
"""A behaviour that wins less than this in all was only the passage from one to another."""
_EDGE, _FEW_PASSAGES = RATE, 3


@dataclass(frozen=True)
class Kind:
    """A normal behaviour while it is being learned."""

    model: hmm.Model
    pieces: list[Piece]


def normal_kinds(
    clusters: Sequence[list[Piece]],
    segments: Sequence[Piece],
    features: Features,
    stretches: Sequence[Piece],
    progress: Callable[[float], None],
) -> tuple[list[Kind], list[Piece]]:
    """The behaviours, and the segments that none of them accepted."""
    kinds: list[Kind] = []
    for pieces in clusters:
        progress(0.3 * len(kinds) / len(clusters))
        kinds.append(Kind(hmm.fit(features.values, _cores(pieces)), pieces))
    waiting = sorted(set(segments).difference(*clusters))
    kinds, refused = _grown(kinds, waiting, features, lambda done: progress(0.3 + 0.6 * done))
    progress(0.9)
    return _settled(kinds, features, stretches), refused


def _grown(
    kinds: list[Kind], waiting: list[Piece], features: Features, progress: Callable[[float], None]
) -> tuple[list[Kind], list[Piece]]:
    """Each takes in the likeliest fifth of what it accepts, and is trained again, until nothing is accepted.

    A fifth is of the most that it ever accepted at once. A fifth of what remains would take thirty rounds.
    """
    fifths = [0] * len(kinds)
    for done in range(_MOST_ROUNDS):
        if not waiting:
            break
        scores = Lineup([kind.model for kind in kinds], features).scores(waiting)
        winners, margins = scores.argmax(axis=1), scores.max(axis=1) - scores[:, -1]
        taken: set[Piece] = set()
        for number, kind in enumerate(kinds):
            accepted = np.flatnonzero(winners == number)
            fifths[number] = max(fifths[number], math.ceil(len(accepted) / 5))
            if new := [waiting[n] for n in accepted[np.argsort(-margins[accepted])][: fifths[number]]]:
                kinds[number] = _refitted(kind, sorted(kind.pieces + new), features)
                taken.update(new)
            progress((done + number / len(kinds)) / _MOST_ROUNDS)
        if not taken:
            break
        waiting = [piece for piece in waiting if piece not in taken]
    return kinds, waiting


def _settled(kinds: list[Kind], features: Features, stretches: Sequence[Piece]) -> list[Kind]:
    """Trained on the pieces that the decoder gives them, whose edges are better than those of segments."""
    decoded = Lineup([kind.model for kind in kinds], features).decode(stretches)
    won = [[piece for piece, winner in decoded if winner == number] for number in range(len(kinds))]
    found = [
        _refitted(kind, pieces, features)
        for kind, pieces in zip(kinds, won, strict=True)
        if np.diff(pieces).sum() >= _LEAST * features.reluctance
    ]
    return found or kinds


def _refitted(kind: Kind, pieces: list[Piece], features: Features) -> Kind:
    return Kind(hmm.refit(kind.model, features.values, _cores(pieces)), pieces)


def _cores(pieces: Sequence[Piece]) -> list[Piece]:
    """The passages that the pieces make up, less their edges.

    A model of a few passages learns their edges by heart, right or wrong, and the decoder then never moves
    them. Among many passages the errors even out, and the edges show how the behaviour starts and ends.
    """
    passages: list[Piece] = []
    for start, end in pieces:
        passages.append((passages.pop()[0] if passages and passages[-1][1] == start else start, end))
    edge = _EDGE * min(_FEW_PASSAGES / len(passages), 1)
    return [(start + (cut := round(min(edge, (end - start) / 5))), end - cut) for start, end in passages]
