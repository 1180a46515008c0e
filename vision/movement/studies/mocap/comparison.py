"""The paper's comparison of movement measured in a video with that of a marker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from vision.errors import CamitError
from vision.measure.arrays import Floats
from vision.measure.gapped import change, pearson, resample, standardise
from vision.movement.studies.measured import MAX_GRID_CELLS, Measured
from vision.movement.studies.mocap.capture import Capture
from vision.movement.studies.mocap.lag import counted, fine_lag, rough_lag
from vision.movement.studies.mocap.view import Viewpoint, fit_view

BANDWIDTH_S = 1.0
MAX_BANDWIDTH_S = 10
# R's `ksmooth` puts the kernel's quartiles at a quarter of the bandwidth on either side.
_SIGMA_PER_BANDWIDTH = 0.3706506
_LAG_REACH_S = 1.0
_LEAST_OVERLAP_S = 2.0
_CHANCE_OVERLAP_S = 15.0
"""Among all lags, less than this of any movement fits some stretch of any other."""
_WEAK_R = 0.6


@dataclass(frozen=True)
class Pairing:
    region: str
    marker: str
    view: Viewpoint | None = None
    """None is to have it fitted."""


@dataclass(frozen=True)
class Comparison:
    summary: dict[str, Any]
    """`lag_s`, to add to a time of the video for the capture's; `lags`, by series; `pairs`; `options`."""
    times_s: Floats
    curves: dict[tuple[str, str, str], Floats]
    """By region, method and `overall`, `x` or `y`: the video's series and the marker's, shape (n, 2)."""
    paths: dict[str, Floats]
    """By region: the marker's x, y and z, then x and y in the picture, shape (n, 5). For trying views on."""
    warnings: list[str]


def compare(
    measured: Measured,
    capture: Capture,
    pairings: Sequence[Pairing],
    lag_s: float | None = None,
    bandwidth_s: float = BANDWIDTH_S,
    progress: Callable[[float], None] = lambda _: None,
) -> Comparison:
    """With no `lag_s`, it is found. A `bandwidth_s` of 0 smooths nothing."""
    _check(measured, pairings, bandwidth_s)
    paths = [capture.path(pairing.marker) for pairing in pairings]
    options = {"lag_s": lag_s, "bandwidth_s": bandwidth_s}
    lags: list[dict[str, Any]] = []
    warnings = list(capture.warnings)
    if lag_s is None:
        lag_s, lags = _find_lag(measured, capture.times_s, paths, pairings, warnings, progress)
    both_s = np.clip(capture.times_s[[0, -1]] - lag_s, *measured.times_s[[0, -1]])
    if not both_s[1] - both_s[0] >= _LEAST_OVERLAP_S:
        raise CamitError(
            f"with a lag of {lag_s:.2f} s, the two recordings share under {_LEAST_OVERLAP_S:g} s"
        )
    if lags and (shared_s := both_s[1] - both_s[0]) < _CHANCE_OVERLAP_S:
        warnings.append(
            f"At this lag the recordings share only {shared_s:.1f} s. So little can agree by chance, even "
            "with another performance. Check that they belong together, or give the lag."
        )
    if measured.cuts:
        warnings.append(
            "The video has cuts, and one view cannot suit two cameras. Measure one shot at a time."
        )
    pairs, aligned = [], {}
    curves: dict[tuple[str, str, str], Floats] = {}
    for pairing, path in zip(pairings, paths, strict=True):
        methods, marker = (
            measured.regions[pairing.region],
            resample(capture.times_s, path, measured.times_s + lag_s),
        )
        view = pairing.view or _fitted(measured, pairing.region, marker)
        if not view:
            warnings.append(
                f"No view could be fitted for {pairing.region}: that needs flow or tracking. Set one."
            )
        seen = methods.get("track", methods.get("flow", np.full((len(marker), 2), np.nan)))
        aligned[pairing.region], results = np.column_stack([marker, seen]), {}
        turned = (view or Viewpoint()).project(marker)
        for method, seen in methods.items():
            found = _curves(measured, seen, turned, bandwidth_s)
            curves |= {(pairing.region, method, axis): each for axis, each in found.items()}
            results[method] = {
                **{f"r_{axis}": pearson(*each.T) for axis, each in found.items()},
                "r_speed": _speed_r(measured, seen, turned, bandwidth_s),
                "compared_s": float(np.isfinite(found["overall"].sum(axis=1)).sum() / measured.rate_hz),
            }
        pairs.append(
            {
                "region": pairing.region,
                "kind": measured.described.get(pairing.region, {}).get("kind", "other"),
                "marker": pairing.marker,
                "view": asdict(view or Viewpoint()),
                "view_from": "you" if pairing.view else "fit" if view else "default",
                "methods": results,
            }
        )
        progress(0.8 + 0.2 * len(pairs) / len(pairings))
    summary = {"lag_s": lag_s, "lags": lags, "pairs": pairs, "options": options, "rate_hz": measured.rate_hz}
    return Comparison(
        summary | {"start_s": both_s[0], "end_s": both_s[1]}, measured.times_s, curves, aligned, warnings
    )


def _check(measured: Measured, pairings: Sequence[Pairing], bandwidth_s: float) -> None:
    regions = [pairing.region for pairing in pairings]
    for region in regions:
        if region not in measured.regions:
            raise CamitError(f"there is no region {region!r}: the regions are {', '.join(measured.regions)}")
    if not regions or len(set(regions)) < len(regions):
        raise CamitError("choose one marker for each region that is to be compared")
    if not 0 <= bandwidth_s <= MAX_BANDWIDTH_S:
        raise CamitError(f"the smoothing must be from 0 to {MAX_BANDWIDTH_S} s")


def _fitted(measured: Measured, region: str, marker: Floats) -> Viewpoint | None:
    """One for all methods, so that none is favoured, and one a region, as a lens sees each from a side."""
    seen = [measured.velocity(each) for each in measured.regions[region].values() if each.ndim == 2]
    return fit_view(measured.velocity(marker), seen)


def _curves(measured: Measured, seen: Floats, marker: Floats, bandwidth_s: float) -> dict[str, Floats]:
    # A line fitted over different stretches of the two would tilt one against the other.
    lacking = np.isnan(np.column_stack([seen, marker])).any(axis=1)
    seen, marker = (
        measured.by_shot(partial(standardise, detrend=True), np.where(lacking, np.nan, each.T).T)
        for each in (seen, marker)
    )

    def polar_change(positions: Floats) -> Floats:
        # An axis that does not move at all adds nothing to the radius.
        flat = np.isnan(positions).all(axis=0)
        return abs(measured.by_shot(change, np.hypot(*np.where(flat & ~flat.all(), 0, positions).T)))

    amounts = np.column_stack([polar_change(seen) if seen.ndim == 2 else seen, polar_change(marker)])
    amounts[np.isnan(amounts).any(axis=1)] = np.nan
    curves = {"overall": standardise(measured.smoothed(amounts, _SIGMA_PER_BANDWIDTH * bandwidth_s))}
    if seen.ndim == 2:
        curves |= {
            axis: np.column_stack([seen[:, place], marker[:, place]]) for place, axis in enumerate("xy")
        }
    return curves


def _speed_r(measured: Measured, seen: Floats, marker: Floats, bandwidth_s: float) -> float:
    """Beyond the paper, whose polar change misses movement round the centre, which differencing sees."""
    speeds = np.column_stack(
        [each if each.ndim == 1 else np.hypot(*measured.velocity(each).T) for each in (seen, marker)]
    )
    speeds[np.isnan(speeds).any(axis=1)] = np.nan
    smoothed = measured.smoothed(speeds, _SIGMA_PER_BANDWIDTH * bandwidth_s)
    return pearson(*measured.by_shot(standardise, smoothed).T)


def _find_lag(
    measured: Measured,
    capture_s: Floats,
    paths: Sequence[Floats],
    pairings: Sequence[Pairing],
    warnings: list[str],
    progress: Callable[[float], None],
) -> tuple[float, list[dict[str, Any]]]:
    """The median over all series. The lag needs the view and the view the lag, so a rough lag is first."""
    rate_hz = measured.rate_hz
    if (count := int((capture_s[-1] - capture_s[0]) * rate_hz) + 1) * 3 * len(paths) > MAX_GRID_CELLS:
        raise CamitError("the motion capture is too long to search at this video's rate: give the lag")
    even = Measured(capture_s[0] + np.arange(max(count, 2)) / rate_hz, {})
    markers = [even.velocity(resample(capture_s, path, even.times_s)) for path in paths]
    seen = [dict(_video_series(measured, pairing.region)) for pairing in pairings]
    rough, rivalled = rough_lag(
        [
            (each, np.linalg.norm(marker, axis=1, keepdims=True) if name == "qom" else marker)
            for series, marker in zip(seen, markers, strict=True)
            for name, each in series.items()
        ]
    )
    if rough is None:
        raise CamitError("no lag can be found, as the regions and their markers are never both seen moving")
    apart_s, lags = even.times_s[0] - measured.times_s[0], []
    for done, (pairing, path, marker, series) in enumerate(zip(pairings, paths, markers, seen, strict=True)):
        progress(0.4 + 0.4 * done / len(pairings))
        aligned = resample(capture_s, path, measured.times_s + apart_s + rough / rate_hz)
        view = pairing.view or _fitted(measured, pairing.region, aligned)
        turned = view.project(marker) if view else marker
        for name, each in series.items():
            target = np.linalg.norm(turned, axis=1) if name == "qom" else turned[:, "xy".index(name[-1])]
            lag, r = fine_lag(each, target, rough, round(_LAG_REACH_S * rate_hz))
            lags.append({"series": f"{pairing.region}_{name}", "lag_s": apart_s + lag / rate_hz, "r": r})
    peaks_r = np.array([lag["r"] for lag in lags])
    for row, counts in zip(lags, counted(peaks_r).tolist(), strict=True):
        row["counted"] = counts
    if not np.nan_to_num(peaks_r).max() >= _WEAK_R:
        warnings.append(
            "No series follows its marker well, so the lag is doubtful. Are the file and markers right?"
        )
    elif rivalled:
        warnings.append(
            "The movement repeats, and another lag fits almost as well. Check it, or give the lag."
        )
    found_s = [lag["lag_s"] for lag in lags if lag["counted"]] or [apart_s + rough / rate_hz]
    return float(np.median(found_s)), lags


def _video_series(measured: Measured, region: str) -> Iterator[tuple[str, Floats]]:
    for method, values in measured.regions[region].items():
        if values.ndim == 1:
            yield "qom", measured.smoothed(values)
        else:
            yield from zip((f"{method}_x", f"{method}_y"), measured.velocity(values).T, strict=True)
