"""From what was noted on each frame to the series, spans and summary."""

import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vision.movement.meters.meter import SERIES, Meter
from vision.movement.motiongrams import Motiongrams
from vision.movement.options import Options
from vision.movement.regions import WHOLE_PICTURE, Region
from vision.movement.scene.events import DISSOLVE_FRAMES, Event
from vision.movement.scene.hindsight import Timeline
from vision.results import Report, Span

STORED_AS = ("interlaced", "rotated", "non_square_pixels")

Series = dict[str, NDArray[np.float64]]

_UNITS = {"time_s": "s", "qom": "share of the region's pixels", "zoom": "factor"}


class Log(NamedTuple):
    """Flat arrays that grow by a row a frame: some 60 bytes, and 8 for each series."""

    names: list[str]
    rows: array
    frames: array
    """Time, event, change, changed share, the share carried on, and a bit for each of `STORED_AS`."""
    in_picture: array
    """For each region."""


def report(
    log: Log, meters: Sequence[Meter], options: Options, size: tuple[int, int], motiongrams: Motiongrams
) -> Report:
    times_s, events, changes, shares, carried_on, stored = np.frombuffer(log.frames).reshape(-1, 6).T
    timeline = Timeline(times_s, events.astype(np.int64), changes, shares, carried_on)
    series = dict(zip(log.names, np.frombuffer(log.rows).reshape(len(times_s), -1).T, strict=True))
    middles = (complex(*size) / 2 - series["camera_x"] - 1j * series["camera_y"]) / series["camera_zoom"]
    spans = timeline.camera_spans(middles, series["camera_zoom"], size[0])
    _mend(series, timeline, options.alpha)

    cuts_s = times_s[timeline.events == Event.CUT].tolist()
    spans += [Span(time_s, time_s, "camera", "cut") for time_s in cuts_s]
    spans += timeline.spans(timeline.events == Event.LIGHT, "camera", "light", 0.5)
    spans += timeline.spans(timeline.events == Event.DISSOLVE, "camera", "dissolve")
    spans += timeline.spans(timeline.events == Event.REPEAT, "video", "repeated_frames", 1.5)
    spans += timeline.spans(timeline.uneven(), "video", "variable_rate", 1.5)
    for bit, label in enumerate(STORED_AS):
        spans += timeline.spans(stored.astype(int) >> bit & 1 > 0, "video", label, 1.5)
    faults: dict[str, float] = defaultdict(float, cuts=len(cuts_s))
    for span in spans:
        if span.label != "cut":
            faults[span.label] = round(faults[span.label] + span.end_s - span.start_s, 3)

    warnings, described = [], []
    if cuts_s and [meter.region.name for meter in meters] != [WHOLE_PICTURE]:
        warnings.append(
            f"The video has {len(cuts_s)} cut{'s' * (len(cuts_s) > 1)}, the first at {cuts_s[0]:.2f} s. "
            "Check that each region is still on its performer afterwards."
        )
    in_picture = np.frombuffer(log.in_picture, np.bool_).reshape(len(times_s), -1).T
    for meter, seen in zip(meters, in_picture, strict=True):
        region = meter.region
        for misled_s in meter.misled_s:
            for part in SERIES["track"]:
                series[f"{region.name}_{part}"][slice(*np.searchsorted(times_s, misled_s))] = np.nan
        if options.methods != ("track",):
            spans += timeline.spans(~seen, region.name, "out_of_picture")
        if (track := series.get(f"{region.name}_track_x")) is not None:
            lost = timeline.spans(np.isnan(track), f"{region.name}_track", "lost")
            warnings += lost_warnings(region.name, lost)
            spans += lost
        described.append(figures_of(region, series))

    series = {"time_s": times_s} | series
    summary: dict[str, Any] = {
        "width": size[0],
        "height": size[1],
        "frames": len(times_s),
        "start_s": float(times_s[0]),
        "end_s": float(times_s[-1]),
        "rate_hz": round(1 / timeline.step_s, 3),
        "faults": dict(faults),
        "regions": described,
        "units": {name: _UNITS.get(name) or _UNITS.get(name.rpartition("_")[2], "px") for name in series},
        "options": asdict(options),
        "motiongrams": {"start_s": motiongrams.start_s, "end_s": motiongrams.end_s},
    }
    spans.sort(key=lambda span: span.start_s)
    columns: dict[str, Any] = series
    return Report(summary, columns, spans, warnings, motiongrams.pictures())


def figures_of(region: Region, series: Series) -> dict[str, Any]:
    figures = region.as_json()
    if (qom := series.get(f"{region.name}_qom")) is not None:
        figures["mean_qom"] = math.nan if np.isnan(qom).all() else float(np.nanmean(qom))
    if (track := series.get(f"{region.name}_track_x")) is not None:
        figures["tracked_share"] = float(np.isfinite(track).mean())
    return figures


def lost_warnings(name: str, lost: Sequence[Span]) -> list[str]:
    lost_s = sum(span.end_s - span.start_s for span in lost)
    return [f"{name} was lost for {lost_s:.1f} s, first at {first.start_s:.2f} s." for first in lost[:1]]


def _mend(series: Series, timeline: Timeline, alpha: float) -> None:
    """Put right, in place, what only hindsight shows."""
    gapped = {name: values for name, values in series.items() if _part(name) in ("qom", "flow", "steady")}
    for start, stop in timeline.stops():
        timeline.events[start:stop] = Event.NONE
        for values in gapped.values():
            values[start:stop] = values[stop]
    missed = timeline.missed_repeats()
    timeline.events[missed] = Event.REPEAT
    for values in gapped.values():
        values[missed] = np.nan
    for start, stop in timeline.runs(timeline.events == Event.DISSOLVE, 0.5):
        dissolve = slice(max(start - 2 * DISSOLVE_FRAMES, 1), stop + DISSOLVE_FRAMES)
        timeline.events[dissolve] = Event.DISSOLVE
        for values in gapped.values():
            values[dissolve] = np.nan
    # The old picture stays in the background until its share is a twentieth.
    fading = math.ceil(math.log(0.05) / math.log(max(1 - alpha, 0.01)))
    for jump in timeline.jumps():
        frozen = timeline.frozen_before(jump)
        timeline.events[frozen:jump], timeline.events[jump] = Event.REPEAT, Event.CUT
        for name, values in gapped.items():
            before = values[max(frozen - 8, 0) : frozen]
            if _part(name) == "flow" and np.isfinite(values[jump]) and np.isfinite(before).any():
                values[jump:] -= values[jump] - before[np.isfinite(before)][-1]
            values[frozen : jump + (fading if _part(name) == "qom" else 1)] = np.nan


def _part(name: str) -> str:
    return name.removesuffix("_x").removesuffix("_y").rpartition("_")[2]
