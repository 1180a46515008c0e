"""How well some bars were conducted, in numbers. None is what this recording cannot show."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from vision.conducting.plan import Plan
from vision.conducting.recognition.beats import Stretch
from vision.conducting.recognition.timeline import Timeline
from vision.conducting.recognition.trace import SPARSE_S
from vision.conducting.samples import Samples
from vision.measure.arrays import Floats, Indices

_SLOW, _STACCATO = 0.2, 0.3
"""A beat is staccato if the hand is under the first share of its speed for the second share of the time."""
_PER_BAR = 32


@dataclass(frozen=True)
class Bars:
    """The whole bars of a timeline."""

    firsts: Indices
    lasts: Indices
    places: Indices
    """In the piece, from 0. Bars that were conducted but not recognised are counted too."""
    metres: NDArray[np.str_]
    tempi_bpm: Floats

    @classmethod
    def of(cls, timeline: Timeline, stretches: Sequence[Stretch], first_place: int = 0) -> "Bars":
        firsts, lasts = timeline.bars()
        steps = np.ones(len(firsts), np.int64)
        for bar in np.flatnonzero(firsts[1:] != lasts[:-1] + 1):
            start_s, end_s, next_s = (
                timeline.times_s[firsts[bar]],
                timeline.ends_s[lasts[bar]],
                timeline.times_s[firsts[bar + 1]],
            )
            bars = (next_s - end_s) / (end_s - start_s)
            stretch = stretches[timeline.stretches[firsts[bar]]]
            if not stretch.folded:
                # A pause is no bar, but time in which the hand was moving or out of sight may be.
                trace = stretch.trace
                a, b, c = np.searchsorted(trace.times_s[:-1], [start_s, end_s, next_s])
                moved = (trace.travel[c] - trace.travel[b]) / (trace.travel[b] - trace.travel[a] + 1e-300)
                unseen_s = np.diff(trace.times_s[b : c + 1]) @ trace.unseen[b:c]
                bars = min(bars, moved + unseen_s / (end_s - start_s))
            steps[bar + 1] += round(bars)
        places = np.cumsum(steps) - 1 + first_place
        return cls(firsts, lasts, places, timeline.metres[firsts], timeline.tempi_bpm(firsts, lasts))


def measure(
    stretches: Sequence[Stretch],
    timeline: Timeline,
    bars: Bars,
    samples: Samples,
    hand: int,
    plan: Plan | None,
) -> dict[str, Any]:
    """Of at least one bar."""
    fine = not any(each.folded or each.trace.step_s > SPARSE_S for each in stretches)
    moments_s = np.linspace(timeline.times_s[bars.firsts], timeline.ends_s[bars.lasts], _PER_BAR, axis=1)
    own, other = (_at(moments_s, samples.times_s, samples.palms[:, side, 1]) for side in (hand, 1 - hand))
    height = float(np.median(np.ptp(own, axis=1)))
    found: dict[str, Any] = _against(plan, bars) | {
        "unsteadiness_pct": _unsteadiness(timeline) if fine else None,
        "beat_spread_pct": _spread(stretches, timeline) / (height + 1e-300) if fine else None,
        "size_cm": height if samples.from_camera else None,
        "mirroring_pct": _mirroring(own, other),
        "sway_cm": _sway(samples, moments_s),
    }
    found = {
        name: None if value is None or np.isnan(value) else round(100 * float(value), 1)
        for name, value in found.items()
    }
    return found | _articulation(stretches, timeline, bars, plan, fine)


def _against(plan: Plan | None, bars: Bars) -> dict[str, Any]:
    conducted = bars.places[-1] - bars.places[0] + 1
    if not plan:
        return {
            "right_pattern_pct": len(bars.places) / conducted,
            "tempo_error_pct": None,
            "tempo_off_pct": None,
        }
    asked = np.array([section.metre for section in plan.sections])[plan.places(bars.places)]
    errors = bars.tempi_bpm / plan.tempo_bpm(bars.places) - 1
    errors = errors[~np.isnan(errors)]
    return {
        "right_pattern_pct": (asked == bars.metres).sum() / conducted,
        "tempo_error_pct": errors.mean() if len(errors) else None,
        "tempo_off_pct": abs(errors).mean() if len(errors) else None,
    }


def _unsteadiness(timeline: Timeline) -> float:
    """How much beats differ in length from those round them. The median lets a change of tempo pass."""
    logs = np.log(timeline.lasts_s[~np.isnan(timeline.lasts_s)] + 1e-6)
    return float(np.sqrt(((logs - median_filter(logs, 9, mode="mirror")).clip(-0.3, 0.3) ** 2).mean()))


def _spread(stretches: Sequence[Stretch], timeline: Timeline) -> float:
    """How far a beat usually lands from that beat's own place."""
    places = np.vstack([each.trace.at(each.steps)[:, :2] for each in stretches])
    kinds = np.unique(timeline.metres, return_inverse=True)[1] * 100 + timeline.numbers
    for kind in np.unique(kinds):
        places[kinds == kind] -= np.median(places[kinds == kind], axis=0)
    return float(np.linalg.norm(places[timeline.numbers > 0], axis=1).mean())


def _articulation(
    stretches: Sequence[Stretch], timeline: Timeline, bars: Bars, plan: Plan | None, fine: bool
) -> dict[str, Any]:
    if not fine:
        return {"articulation": None, "articulation_asked": None, "right_articulation_pct": None}
    shares = []
    for each in stretches:
        speeds = np.linalg.norm(
            np.diff(each.trace.at(np.linspace(each.steps[:-1], each.steps[1:], 17)), axis=0), axis=2
        )
        slow = (speeds * speeds.sum(axis=0) < _SLOW * (speeds**2).sum(axis=0)).mean(axis=0)
        shares.append(np.append(slow, slow[-1]))
    totals = np.append(0, np.cumsum(np.concatenate(shares)))
    staccato = (totals[bars.lasts + 1] - totals[bars.firsts]) / timeline.counts[bars.firsts] > _STACCATO
    given = np.where(staccato, "staccato", "legato")
    asked = np.full(len(given), "")
    if plan:
        asked = np.array([section.articulation or "" for section in plan.sections])[plan.places(bars.places)]
    wanted, missed = asked[asked != ""].tolist(), asked[(asked != "") & (asked != given)].tolist()
    return {
        "articulation": "staccato" if staccato.mean() > 0.5 else "legato",
        "articulation_asked": mode(missed or wanted) if wanted else None,
        "right_articulation_pct": round(100 - 100 * len(missed) / len(wanted), 1) if wanted else None,
    }


def _mirroring(own: Floats, other: Floats) -> float | None:
    """The share of bars in which the other hand goes up and down with this one, and nearly half as far."""
    if np.isnan(other).all():
        return None
    own, other = (each - each.mean(axis=1, keepdims=True) for each in (own, other))
    both, mine, its = (own * other).sum(axis=1), (own**2).sum(axis=1), (other**2).sum(axis=1)
    return float(((both > 0.7 * np.sqrt(mine * its)) & (its > 0.4**2 * mine)).mean())


def _sway(samples: Samples, moments_s: Floats) -> float:
    """How far the shoulders travel from side to side within two bars."""
    middle = _at(moments_s, samples.times_s, samples.shoulders[:, :, 0].mean(axis=1))
    pairs = np.hstack([middle[:-1], middle[1:]]) if len(middle) > 1 else middle
    return float(np.median(np.diff(np.percentile(pairs, [5, 95], axis=1), axis=0)))


def _at(moments_s: Floats, times_s: Floats, values: Floats) -> Floats:
    known = ~np.isnan(values)
    return np.interp(moments_s, times_s[known], values[known]) if known.any() else moments_s * np.nan
