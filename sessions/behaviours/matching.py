"""Which of a survey's groups a teacher's names belong to, by the footage that they have in common."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sessions.behaviours.models import Finding, Footage, Naming

_SAME = 0.8
_MUCH_THE_SAME = 2 / 3
_MOST = 0.5


@dataclass(frozen=True)
class Match:
    """What is known of one group from earlier names."""

    namings: tuple[Naming, ...] = ()
    """Those that it stands for, the largest first. Coarser groups may hold several."""
    is_own: bool = False
    """Its one naming is of this very group, give or take some edges."""
    holds_more: bool = False
    """Most of it was never named."""
    is_offcut: bool = False
    """It is a lesser part of its naming, as finer groups are."""


def match(findings: Sequence[Finding], footage: Sequence[Footage], groups: int) -> list[Match]:
    """Groups and namings are compared only in the recordings that both know."""
    spans = {each.recording: np.reshape(each.spans, (-1, 4)) for each in findings}
    shared_s: dict[Naming, NDArray] = defaultdict(lambda: np.zeros(groups))
    group_s: dict[Naming, NDArray] = defaultdict(lambda: np.zeros(groups))
    named_s: dict[Naming, float] = defaultdict(float)
    for each in footage:
        if (own := spans.get(each.recording)) is not None:
            starts_s, ends_s, numbers = own[:, 0], own[:, 1], own[:, 2].astype(int)
            before_s = _named_before_s(each.stretches, own[:, :2])
            shared_s[each.naming] += np.bincount(numbers, before_s[:, 1] - before_s[:, 0], groups)
            group_s[each.naming] += np.bincount(numbers, ends_s - starts_s, groups)
            named_s[each.naming] += sum(end_s - start_s for start_s, end_s in each.stretches)
    # The newest first, so that it wins a tie.
    namings = sorted((each for each in shared_s if shared_s[each].any()), key=lambda each: -each.pk)
    if not namings:
        return [Match()] * groups
    shared, grouped = (np.array([each[naming] for naming in namings]) for each in (shared_s, group_s))
    named = np.array([[named_s[naming]] for naming in namings])
    fit, of_group, of_name = (
        shared / (grouped + named - shared),
        shared / np.maximum(grouped, 1e-9),
        shared / named,
    )
    at_home = (shared.argmax(axis=1)[:, None] == np.arange(groups)) & (np.maximum(of_group, of_name) >= _MOST)
    return [_match(namings, fit[:, n], of_group[:, n], at_home[:, n]) for n in range(groups)]


def _match(namings: list[Naming], fit: NDArray, of_group: NDArray, at_home: NDArray) -> Match:
    if fit.max() >= _SAME:
        return Match((namings[fit.argmax()],), is_own=True)
    if held := [n for n in np.argsort(-of_group, kind="stable") if at_home[n]]:
        is_own = len(held) == 1 and fit[held[0]] >= _MUCH_THE_SAME
        return Match(tuple(namings[n] for n in held), is_own, holds_more=of_group[held].sum() < _MOST)
    return Match((namings[of_group.argmax()],), is_offcut=True) if of_group.max() >= _MOST else Match()


def _named_before_s(stretches: list[list[float]], times_s: NDArray) -> NDArray:
    """How much of these stretches, which are in order and do not overlap, lies before each time."""
    if not stretches:
        return np.zeros_like(times_s)
    totals_s = np.cumsum([0, *(end_s - start_s for start_s, end_s in stretches)])
    return np.interp(times_s, np.ravel(stretches), np.repeat(totals_s, 2)[1:-1])
