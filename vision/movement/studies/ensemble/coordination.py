"""Coordination between every two regions of a recording."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from vision.errors import CamitError
from vision.measure.arrays import Floats, Indices
from vision.measure.gapped import standardise
from vision.movement.regions import Box
from vision.movement.studies.ensemble import chance
from vision.movement.studies.ensemble.coherence import Coherence, coherence
from vision.movement.studies.ensemble.options import (
    MAX_REGIONS,
    PREFERRED_METHODS,
    WINDOW_S,
    CoordinationOptions,
)
from vision.movement.studies.ensemble.period import period
from vision.movement.studies.ensemble.windows import Packed, correlograms, heights, pack, peaks
from vision.movement.studies.measured import Measured

# Smoothing leaves nothing that this rate cannot hold, and the work grows with its square.
_MAX_RATE_HZ = 31
_LEAD_SHARE = 2 / 3
_LEAST_LEAD_WINDOWS = 3


class _Grid(NamedTuple):
    """The windows and their longest lag, in samples."""

    starts: Indices
    size: int
    reach: int
    rate_hz: float


@dataclass(frozen=True)
class Windows:
    """One pair's. A positive lag means that the first moves first."""

    grams: NDArray[np.float32]
    """r by window and lag."""
    r: Floats
    lag_s: Floats
    chance_r: float
    """What one shifted window in twenty exceeds."""

    @property
    def together(self) -> NDArray[np.bool_]:
        return abs(self.r) > self.chance_r


@dataclass(frozen=True)
class Coordination:
    summary: dict[str, Any]
    """`pairs`, in the order of `windows` and of `coherence`; `regions`; `options`."""
    centres_s: Floats
    lags_s: Floats
    windows: list[Windows]
    coherence: Coherence
    warnings: list[str]


def coordinate(
    measured: Measured, options: CoordinationOptions, progress: Callable[[float], None] = lambda _: None
) -> Coordination:
    options = _settled(measured, options)
    every = math.ceil(measured.rate_hz / _MAX_RATE_HZ)
    rate_hz, signed = measured.rate_hz / every, options.measure != "speed"
    ends = np.searchsorted(measured.times_s, [options.start_s, options.end_s or math.inf])
    kept = slice(ends[0], ends[1], every)
    times_s = measured.times_s[kept]
    window_s = options.window_s or min(
        WINDOW_S, max(round(len(times_s) / rate_hz / 2), 2, 2 * options.max_lag_s)
    )
    options = replace(options, window_s=window_s)
    size, reach = round(window_s * rate_hz), max(round(options.max_lag_s * rate_hz), 2)
    if len(times_s) < size + reach or size < 8:
        raise CamitError(
            f"{len(times_s) / rate_hz:.1f} s at {rate_hz:.3g} samples a second is too little for a window of "
            f"{options.window_s:g} s and a lag of {options.max_lag_s:g} s"
        )
    regions, signals = [], []
    for name in options.regions:
        values = measured.regions[name][options.method]
        movement = measured.smoothed(values) if values.ndim == 1 else measured.velocity(values)
        signals.append(measured.by_shot(_rank_scores, _signal(movement, options.measure))[kept])
        seen = float(np.isfinite(signals[-1]).mean())
        regions.append({"region": name, "known_share": seen, **period(movement[kept], rate_hz)})
        progress(0.1 * len(regions) / len(options.regions))

    pairs, packed = list(combinations(range(len(signals)), 2)), [pack(each) for each in signals]
    hop = max(size // 4, 1)
    starts = np.arange(0, len(times_s) - size - reach + 1, hop)
    grid = _Grid(starts, size, reach, rate_hz)
    apart = max(2 * reach, round(rate_hz))
    shifts = chance.shifts(len(times_s), apart)
    strengths, windows = np.full((len(pairs), len(shifts)), np.nan), []
    for place, (first, second) in enumerate(pairs):
        strengths[place], own = _against_chance(packed[first], packed[second], grid, shifts, signed)
        windows.append(own)
        progress(0.1 + 0.6 * (place + 1) / len(pairs))

    cuts = [
        cut
        for cut in np.searchsorted(times_s, measured.times_s[list(measured.cuts)])
        if 0 < cut < len(times_s)
    ]
    waves = coherence(np.array(signals), pairs, rate_hz, cuts, lambda share: progress(0.7 + 0.3 * share))
    rows = []
    for place, (p, p_all) in enumerate(zip(*chance.p_values(strengths), strict=True)):
        names = [options.regions[each] for each in pairs[place]]
        above = waves.means[place] - waves.chance[place]
        shared = p_all <= chance.LEVEL and (above > 0).any()
        rows.append(
            {
                "first": names[0],
                "second": names[1],
                "r": strengths[place, 0],
                "chance_r": _mean(strengths[place, 1:]),
                "p": p,
                "p_all_pairs": p_all,
                **_verdict(windows[place], p_all, rate_hz, signed),
                "shared_period_s": waves.periods_s[np.nanargmax(above)] if shared else math.nan,
                "boxes_overlap": _overlap(measured, *names),
            }
        )
    warnings = []
    if len(shifts) < chance.LEAST_SHIFTS:
        needed_s = chance.LEAST_SHIFTS * apart / rate_hz
        warnings.append(
            f"This is {len(times_s) / rate_hz:.0f} s of video, too short to tell agreement from chance. "
            f"That needs {needed_s:.0f} s, or less with a shorter longest lag."
        )
    if cuts:
        warnings.append(
            "The video has cuts. After one, a box may hold somebody else: check, or choose one shot."
        )
    summary = {"pairs": rows, "regions": regions, "options": asdict(options), "rate_hz": rate_hz}
    summary |= {
        "start_s": times_s[0],
        "end_s": times_s[-1],
        "hop_s": hop / rate_hz,
        "shifts": len(shifts) - 1,
    }
    centres_s = times_s[0] + (starts + (size + reach / 2) / 2) / rate_hz
    return Coordination(summary, centres_s, np.arange(-reach, reach + 1) / rate_hz, windows, waves, warnings)


def _against_chance(
    first: Packed, second: Packed, grid: _Grid, shifts: Indices, signed: bool
) -> tuple[Floats, Windows]:
    """A pair's mean r at each shift, and its windows at the true timing."""
    starts, size, reach, rate_hz = grid
    # Overlapping windows add power to the test of a short recording, and only time to that of a long one.
    tested = starts[:: 2 if len(starts) < 400 else 4]
    rolled = (np.roll(second, by, axis=1) for by in shifts)
    tops = np.array([heights(correlograms(first, each, tested, size, reach), signed) for each in rolled])
    strengths = np.array([_mean(each) for each in tops])
    enough = np.isfinite(strengths).sum() >= chance.LEAST_SHIFTS
    chance_r = float(np.nanquantile(tops[1:], 1 - chance.LEVEL)) if enough else math.nan
    grams = correlograms(first, second, starts, size, reach)
    r, lags = peaks(grams, signed)
    return strengths, Windows(grams, r, lags / rate_hz, chance_r if signed else max(chance_r, 0))


def _settled(measured: Measured, options: CoordinationOptions) -> CoordinationOptions:
    names = tuple(dict.fromkeys(options.regions or measured.regions))
    for name in names:
        if name not in measured.regions:
            raise CamitError(f"there is no region {name!r}: the regions are {', '.join(measured.regions)}")
    if not 2 <= len(names) <= MAX_REGIONS:
        raise CamitError(f"it takes from 2 to {MAX_REGIONS} regions, and there are {len(names)}")
    # One method for all: each has a delay of its own, which would pass for a lead.
    wanted = [options.method] if options.method else list(PREFERRED_METHODS)
    shared = [method for method in wanted if all(method in measured.regions[name] for name in names)]
    if not shared:
        raise CamitError(f"the regions were not all measured by {options.method or 'one method'}")
    if shared[0] == "difference" and options.measure != "speed":
        raise CamitError(
            "frame differencing has no direction: compare speeds, or measure by flow or tracking"
        )
    return replace(options, regions=names, method=shared[0])


def _signal(movement: Floats, measure: str) -> Floats:
    if movement.ndim == 1:
        return movement
    return np.hypot(*movement.T) if measure == "speed" else movement[:, "xy".index(measure)]


def _rank_scores(values: Floats) -> Floats:
    """Speeds are mostly small, with a few great ones. As they are, one lurch would decide a whole window."""
    return standardise(scipy.stats.rankdata(values, nan_policy="omit"))


def _mean(values: NDArray) -> float:
    return float(np.nanmean(values)) if np.isfinite(values).any() else math.nan


def _verdict(windows: Windows, p: float, rate_hz: float, signed: bool) -> dict[str, Any]:
    """Who leads is asked only of the windows in which the two do move together."""
    known = np.isfinite(windows.r)
    asked = (windows.together if p <= chance.LEVEL else known) & np.isfinite(windows.lag_s)
    lags_s, frame_s = windows.lag_s[asked], 1 / rate_hz
    # Video cannot tell a lead of under half a frame from none.
    first, second = _mean(lags_s > frame_s / 2), _mean(lags_s < -frame_s / 2)
    leader = None
    if p <= chance.LEVEL and len(lags_s) >= _LEAST_LEAD_WINDOWS:
        leader = "first" if first >= _LEAD_SHARE else "second" if second >= _LEAD_SHARE else "neither"
    return {
        "coordinated": None if math.isnan(p) else bool(p <= chance.LEVEL),
        "leader": leader,
        "lag_s": float(np.median(lags_s)) if len(lags_s) else math.nan,
        "first_leads_share": first,
        "second_leads_share": second,
        "opposite_share": _mean(windows.r[asked] < 0) if signed else math.nan,
        "together_share": math.nan if math.isnan(windows.chance_r) else _mean(windows.together[known]),
        "window_chance_r": windows.chance_r,
        "windows": int(known.sum()),
    }


def _overlap(measured: Measured, *names: str) -> bool | None:
    """Two boxes that share pixels, like a head and its body, agree for that reason alone."""
    if not all(name in measured.described for name in names):
        return None
    a, b = (Box(*(measured.described[name]["boxes"][0][side] for side in Box._fields)) for name in names)
    return a.x < b.x + b.w and b.x < a.x + a.w and a.y < b.y + b.h and b.y < a.y + a.h
