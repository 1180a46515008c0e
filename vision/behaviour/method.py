"""The method from end to end: each step is a module of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from vision.behaviour.clusters import normal_clusters
from vision.behaviour.decode import Lineup
from vision.behaviour.features import Steps, features_of, with_levels
from vision.behaviour.findings import Discovery, Moment, Progress, summarise
from vision.behaviour.levels import level_clusters, levels_of
from vision.behaviour.normal import normal_kinds
from vision.behaviour.profiles import differences, kernel_features, profile_of, profiles_of
from vision.behaviour.rare import with_taught
from vision.behaviour.rhythm import has_rhythm, keeps_one_pace
from vision.behaviour.segments import segments_of
from vision.behaviour.series import RATE, Piece, Series, even_series, steps_of
from vision.behaviour.unusual import UNUSUAL, decoded_owners, one_offs, strangeness
from vision.errors import InputError
from vision.frame import TableFrame
from vision.measure.arrays import runs

_MOST_TAUGHT = 60
_FINER_CUTS = 0.5
"""Each step of finer grain multiplies the cost of a cut by this."""


@dataclass(frozen=True)
class _Outcome:
    series: Series
    kernel: Steps
    examples: dict[str, list[Piece]]
    owners: NDArray[np.int64]
    """Each step's behaviour, or `UNUSUAL`. The taught ones are the first."""
    warnings: list[str]

    def pieces(self, owners: NDArray[np.int64]) -> dict[int, list[Piece]]:
        found: dict[int, list[Piece]] = {}
        for piece in runs(owners, self.series.edges):
            found.setdefault(int(owners[piece[0]]), []).append(piece)
        return found

    def moments(self, pieces: list[Piece], label: str, like: list[Piece]) -> list[Moment]:
        """Each as sure as its profile is near that of `like`."""
        apart = differences(profiles_of(self.kernel, pieces), profile_of(self.kernel, like)[None])[:, 0]
        return [
            self.series.moment(p, label, max(1 - d, 0.01))
            for p, d in zip(pieces, apart.tolist(), strict=True)
        ]


def discover(
    recordings: Sequence[TableFrame],
    grain: int,
    taught: Sequence[Moment],
    seed: int,
    progress: Progress,
    reported: int | None = None,
) -> Discovery:
    """If only the first few recordings are `reported`, the rest are there to be learned from."""
    outcome = _work(recordings, grain, taught, seed, progress)
    pieces, labels = outcome.pieces(outcome.owners), list(outcome.examples)
    strange, moments = pieces.pop(UNUSUAL, []), []
    for owner, own in pieces.items():
        # No taught label can be like this one.
        label = labels[owner] if owner < len(labels) else "?" * max(map(len, labels), default=0) + str(owner)
        moments += outcome.moments(own, label, outcome.examples.get(label, own))
    unusual = []
    for piece, apart in zip(
        strange, strangeness(outcome.kernel, strange, list(pieces.values())), strict=True
    ):
        unusual.append(outcome.series.moment(piece, "unusual", min(apart, 1)))
    measured_s = [0.0] * len(recordings)
    for stretch in outcome.series.stretches:
        measured_s[stretch.recording] += stretch.end_s - stretch.start_s
    del measured_s[reported or len(recordings) :]
    if not any(measured_s):
        raise InputError("it has no unbroken second of measurements to find behaviours in")
    moments, unusual = ([m for m in each if m.recording < len(measured_s)] for each in (moments, unusual))
    moments.sort(key=lambda each: (each.recording, each.start_s))
    return summarise(
        moments, unusual, measured_s, labels, outcome.warnings + _unmeasured(recordings, measured_s)
    )


def more_like(
    examples: Sequence[Moment], recordings: Sequence[TableFrame], seed: int, progress: Progress
) -> list[Moment]:
    if not examples:
        return []
    outcome = _work(recordings, 0, examples, seed, progress)
    if not outcome.examples:
        raise InputError("nothing was measured in the marked moments")
    marked = steps_of([piece for own in outcome.examples.values() for piece in own])
    owners, found = outcome.owners.copy(), []
    owners[marked] = UNUSUAL
    pieces, beside = outcome.pieces(owners), {*(marked + 1).tolist(), *marked.tolist()}
    for owner, (label, own) in enumerate(outcome.examples.items()):
        # What runs on a little beyond a mark is that same moment, and a scrap is none.
        usual = float(np.median(np.diff(own)))
        apart, joined = min(usual / 3, RATE), max(usual, RATE)
        if new := [
            p for p in pieces.get(owner, []) if p[1] - p[0] > (apart if beside.isdisjoint(p) else joined)
        ]:
            found += outcome.moments(new, label, own)
    return sorted(found, key=lambda each: -each.confidence)


def examples_in(series: Series, taught: Sequence[Moment]) -> tuple[dict[str, list[Piece]], list[str]]:
    """By label, and a warning for each label that has none."""
    found: dict[str, list[Piece]] = {}
    for moment in taught:
        found.setdefault(moment.label, []).extend(series.pieces_of(moment))
    if len(found) > _MOST_TAUGHT:
        raise InputError(f"{len(found)} behaviours are marked, and the limit is {_MOST_TAUGHT}")
    empty = [
        f"{label!r} was left out: nothing was measured in its time." for label in found if not found[label]
    ]
    return {label: own for label, own in found.items() if own}, empty


def _work(
    recordings: Sequence[TableFrame], grain: int, taught: Sequence[Moment], seed: int, progress: Progress
) -> _Outcome:
    progress(0)
    series = even_series(recordings)
    examples, warnings = examples_in(series, taught)
    progress(0.1)
    features = replace(features_of(series), reluctance=_FINER_CUTS ** max(grain, 0))
    progress(0.15)
    rhythmic = has_rhythm(series)
    if not rhythmic and keeps_one_pace(series):
        levels = levels_of(series)
        features = with_levels(features, levels)
        kernel = kernel_features(features.values)
        segments = segments_of(kernel, features, runs(levels, series.edges))
        clusters = level_clusters(kernel, segments, levels, grain)
    else:
        kernel = kernel_features(features.values)
        segments = segments_of(kernel, features, series.pieces)
        progress(0.25)
        clusters = normal_clusters(kernel, segments, grain, seed, rhythmic)
    kinds, refused = normal_kinds(
        clusters, segments, features, series.pieces, lambda d: progress(0.3 + 0.55 * d)
    )
    if examples:
        lineup = with_taught(list(examples.values()), kinds, features, kernel, series.pieces)
    else:
        lineup = Lineup([kind.model for kind in kinds], features)
    progress(0.95)
    owners = decoded_owners(lineup, series, kernel, kinds, refused, len(examples))
    for owner, own in enumerate(examples.values()):
        owners[steps_of(own)] = owner
    owners[np.isin(owners, one_offs(owners, len(examples), features.reluctance))] = UNUSUAL
    progress(1)
    return _Outcome(series, kernel, examples, owners, series.warnings + warnings)


def _unmeasured(recordings: Sequence[TableFrame], measured_s: Sequence[float]) -> list[str]:
    warnings = []
    if empty := measured_s.count(0):
        warnings.append(f"{empty} of the {len(measured_s)} recordings had too little to find behaviours in.")
    lengths_s = [np.ptp(each.times_s) - own for each, own in zip(recordings, measured_s, strict=False) if own]
    if (gaps_s := sum(max(each, 0) for each in lengths_s)) >= 1:
        warnings.append(f"Nothing was measured for {gaps_s:.0f} s, and that time has no behaviour.")
    return warnings
