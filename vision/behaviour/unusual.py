"""What fits no behaviour: a moment that happens once, or a segment that is unlike all of them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vision.behaviour.decode import Lineup
from vision.behaviour.features import Steps
from vision.behaviour.normal import Kind
from vision.behaviour.profiles import differences, profile_of, profiles_of
from vision.behaviour.series import RATE, Piece, Series
from vision.measure.arrays import runs

UNUSUAL = -1
_MOMENT, _MOMENT_SHARE, _LONGEST_MOMENT = 3.5 * RATE, 0.04, 15 * RATE
"""What happens once is a moment if it is shorter than the first, or than both the others."""
_SELDOM = 0.25
"""Where more of the time than this goes to what happens once, happening once is not unusual."""
_STRANGE = 0.65
"""A segment that no behaviour took in is unusual if its profile is this far from that of each."""


def decoded_owners(
    lineup: Lineup, series: Series, kernel: Steps, kinds: Sequence[Kind], refused: list[Piece], taught: int
) -> NDArray[np.int64]:
    """Each step's behaviour, or `UNUSUAL`."""
    owners = np.empty(len(kernel), np.int64)
    for (start, end), winner in lineup.decode(series.pieces):
        owners[start:end] = winner if winner < len(lineup) else UNUSUAL
    # A state that is wide enough for its behaviour also takes, say, stillness for slow movement.
    for (start, end), apart in zip(
        refused, strangeness(kernel, refused, [k.pieces for k in kinds]), strict=True
    ):
        if apart > _STRANGE and not np.isin(owners[start:end], range(taught)).any():
            owners[start:end] = UNUSUAL
    return owners


def one_offs(owners: NDArray[np.int64], taught: int, scale: float) -> list[int]:
    """The found behaviours that are only a moment. An activity that goes on for a while needs no repeat."""
    turns = [(int(owners[start]), end - start) for start, end in runs(owners)]
    counts, longest = Counter(owner for owner, _ in turns), max(turns, key=lambda turn: turn[1])[0]
    once = {owner: steps for owner, steps in turns if counts[owner] == 1 and taught <= owner != longest}
    if sum(once.values()) > _SELDOM * len(owners):
        return []
    brief = scale * max(_MOMENT, min(_MOMENT_SHARE * len(owners), _LONGEST_MOMENT))
    return [owner for owner, steps in once.items() if steps < brief]


def strangeness(kernel: Steps, pieces: list[Piece], behaviours: Sequence[list[Piece]]) -> list[float]:
    if not pieces or not behaviours:
        return [1.0] * len(pieces)
    usual = np.array([profile_of(kernel, own) for own in behaviours])
    return differences(profiles_of(kernel, pieces), usual).min(axis=1).tolist()
