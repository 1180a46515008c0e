"""From what was noted on each frame to the series, spans and summary."""

import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from vision.movement.gaps import Series, empty_faults, region_warnings, unseen_spans
from vision.movement.meters.meter import Meter
from vision.movement.motiongrams import Motiongrams
from vision.movement.options import Options
from vision.movement.regions import Region
from vision.movement.scene.events import Event
from vision.movement.scene.hindsight import Timeline
from vision.results import Report, Span

STORED_AS = ("interlaced", "rotated", "non_square_pixels")

_UNITS = {"time_s": "s", "qom": "share of the region's pixels", "zoom": "factor"}


class Log(NamedTuple):
    """Flat arrays that grow by a row a frame: some 60 bytes, and 8 for each series."""

    names: list[str]
    rows: array
    frames: array
    """Time, event, change, changed share, whether that was local, and a bit for each of `STORED_AS`."""
    sights: array
    """Each region's `Sight`."""
    dissolves_s: list[tuple[float, float]]
    """As `Scene` has them."""


def report(
    log: Log, meters: Sequence[Meter], options: Options, size: tuple[int, int], motiongrams: Motiongrams
) -> Report:
    times_s, events, changes, shares, local, stored = np.frombuffer(log.frames).reshape(-1, 6).T
    timeline = Timeline(times_s, events.astype(np.int64), changes, shares, local > 0)
    series = dict(zip(log.names, np.frombuffer(log.rows).reshape(len(times_s), -1).T, strict=True))
    middles = (complex(*size) / 2 - series["camera_x"] - 1j * series["camera_y"]) / series["camera_zoom"]
    spans = timeline.camera_spans(middles, series["camera_zoom"], size[0])
    empty_faults(series, timeline, log.dissolves_s, options.alpha)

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

    warnings = []
    sights = np.frombuffer(log.sights, np.int8).reshape(len(times_s), -1).T
    for meter, sight in zip(meters, sights, strict=True):
        unseen = unseen_spans(meter, sight, series, timeline)
        spans += unseen
        warnings += region_warnings(meter.region.name, unseen)

    series = {"time_s": times_s} | series
    summary: dict[str, Any] = {
        "width": size[0],
        "height": size[1],
        "frames": len(times_s),
        "start_s": float(times_s[0]),
        "end_s": float(times_s[-1]),
        "rate_hz": round(1 / timeline.step_s, 3),
        "faults": dict(faults),
        "regions": [figures_of(meter.region, series) for meter in meters],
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
