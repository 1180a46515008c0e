"""When a region could not be measured: its spans and warnings, and the values that hindsight empties."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vision.measure.arrays import rows_between
from vision.movement.meters.meter import SERIES, Meter, Sight
from vision.movement.regions import UNSEEN
from vision.movement.scene.dissolves import DISSOLVE_FRAMES
from vision.movement.scene.events import Event
from vision.movement.scene.hindsight import Timeline
from vision.results import Span

Series = dict[str, NDArray[np.float64]]

_WARNINGS = {
    "other_shot": "{name} was not measured for {seconds:.1f} s of other shots, first at {first_s:.2f} s. "
    "To measure it in one of them, draw it there too.",
    "hidden": "{name} was hidden for {seconds:.1f} s, first at {first_s:.2f} s, and has no flow there.",
    "lost": "{name} was lost for {seconds:.1f} s, first at {first_s:.2f} s.",
}


def is_about(span: Span, name: str) -> bool:
    """By its label too, as a region may be called "camera"."""
    if span.label == "lost":
        return span.track == f"{name}_track"
    return span.track == name and span.label in UNSEEN


def region_warnings(name: str, spans: Sequence[Span]) -> list[str]:
    warnings = []
    for label, text in _WARNINGS.items():
        if own := [span for span in spans if span.label == label and is_about(span, name)]:
            seconds, first_s = sum(s.end_s - s.start_s for s in own), min(s.start_s for s in own)
            warnings.append(text.format(name=name, seconds=seconds, first_s=first_s))
    return warnings


def unseen_spans(meter: Meter, sights: NDArray, series: Series, timeline: Timeline) -> list[Span]:
    """When a region could not be measured. What only hindsight shows of that is emptied, in place."""
    name, times_s, spans = meter.region.name, timeline.times_s, []
    qom, flow, track = (
        [series[column] for part in SERIES[method] if (column := f"{name}_{part}") in series]
        for method in ("difference", "flow", "track")
    )
    if qom or flow:
        trusted = int(np.searchsorted(times_s, meter.placement.trusted_from_s))
        for values in qom:
            values[:trusted] = np.nan
        for values in flow if trusted else ():
            _leave_out(values, 0, trusted)
        elsewhere = (sights == Sight.OTHER_SHOT) | (np.arange(len(sights)) < trusted)
        spans += timeline.spans(elsewhere & (timeline.events != Event.DISSOLVE), name, "other_shot")
        spans += timeline.spans(~elsewhere & (sights == Sight.OUT_OF_PICTURE), name, "out_of_picture")
        hidden = np.zeros(len(times_s), bool)
        for seen_s, again_s in meter.presence.hidden_s:
            start, stop = np.searchsorted(times_s, seen_s, "right"), np.searchsorted(times_s, again_s)
            hidden[start:stop] = True
            for values in flow:
                _leave_out(values, int(start), int(stop))
        spans += timeline.spans(hidden & ~elsewhere & (sights == Sight.IN_VIEW), name, "hidden")
    if track:
        for misled_s in meter.misled_s:
            for values in track:
                values[rows_between(times_s, *misled_s)] = np.nan
        spans += timeline.spans(np.isnan(track[0]), f"{name}_track", "lost")
    return spans


def _leave_out(flow: NDArray[np.float64], start: int, stop: int) -> None:
    """Empty those rows, and let the position go on from where it was before them."""
    flow[stop:] -= last_known(flow[: stop + 1]) - last_known(flow[:start])
    flow[start:stop] = np.nan


def last_known(flow: NDArray[np.float64]) -> float:
    """Where a flow has got to, which is 0 before it has begun."""
    return float(flow[np.isfinite(flow)][-1:].sum())


def empty_faults(
    series: Series, timeline: Timeline, dissolves_s: Sequence[tuple[float, float]], alpha: float
) -> None:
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
    dissolving = timeline.events == Event.DISSOLVE
    for dissolve_s in dissolves_s:
        dissolving[rows_between(timeline.times_s, *dissolve_s)] = True
    for start, stop in timeline.runs(dissolving, 0.5):
        dissolve = slice(max(start - 2 * DISSOLVE_FRAMES, 1), stop + DISSOLVE_FRAMES)
        timeline.events[dissolve] = Event.DISSOLVE
        for name, values in gapped.items():
            if _part(name) == "flow":
                _leave_out(values, dissolve.start, dissolve.stop)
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
