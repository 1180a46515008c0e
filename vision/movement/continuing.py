"""Going on from a corrected frame: only that region, and only from there, is measured again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from vision.movement.gaps import Series, is_about, last_known, region_warnings
from vision.movement.meters.meter import SERIES
from vision.movement.regions import Region
from vision.movement.report import figures_of
from vision.results import Report, Span

LEAD_S = 2.0
"""Measuring starts this much earlier, so that the background has settled by the corrected frame."""


def corrected_from_s(
    before: Sequence[Region], after: Sequence[Region], spans: Sequence[Span]
) -> dict[str, float] | None:
    """For each region whose later boxes differ, the time of the first that does. None if more has changed.

    A region's first box also holds before its time, so nothing can be kept if that is another.
    `spans` are those that were measured with `before`.
    """
    if [(each.name, each.kind, min(each.boxes.items())) for each in before] != [
        (each.name, each.kind, min(each.boxes.items())) for each in after
    ]:
        return None
    from_s = {}
    for old, new in zip(before, after, strict=True):
        if changed := old.boxes.items() ^ new.boxes.items():
            from_s[old.name] = min(changed)[0]
            if _reaches_back(old, from_s[old.name], spans):
                return None
    return from_s


def _reaches_back(old: Region, time_s: float, spans: Sequence[Span]) -> bool:
    """Whether a change of box then may alter earlier frames, as a box holds wherever its shot is shown."""
    earlier = [span for span in spans if span.start_s < time_s]
    if any(span.label == "other_shot" and is_about(span, old.name) for span in earlier):
        return True
    cuts_s = [span.start_s for span in earlier if span.label in ("cut", "dissolve")]
    # Every shot so far has a box already, and one that is added after them all does not displace it.
    return bool(cuts_s) and not (min(old.boxes) < min(cuts_s) and max(old.boxes) < time_s)


def continued(whole: Report, rest: Report, regions: Sequence[Region], from_s: Mapping[str, float]) -> Report:
    """`whole`, with the regions in `from_s` taken from `rest` from those times on. Both end at one frame."""
    series: Series = {name: np.asarray(values) for name, values in whole.series.items()}
    later: Series = {name: np.asarray(values) for name, values in rest.series.items()}
    spans, warnings = list(whole.spans), list(whole.warnings)
    for name, time_s in from_s.items():
        _join(series, later, name, int(np.sum(series["time_s"] >= time_s)))
        outdated = region_warnings(name, spans)
        spans = [
            replace(span, end_s=min(span.end_s, time_s)) if is_about(span, name) else span
            for span in spans
            if span.start_s < time_s or not is_about(span, name)
        ]
        spans += [
            replace(span, start_s=max(span.start_s, time_s))
            for span in rest.spans
            if span.end_s > time_s and is_about(span, name)
        ]
        warnings = [each for each in warnings if each not in outdated] + region_warnings(name, spans)
    summary = whole.summary | {"regions": [figures_of(region, series) for region in regions]}
    spans.sort(key=lambda span: span.start_s)
    return replace(whole, summary=summary, series=series, spans=spans, warnings=warnings)  # type: ignore[arg-type]


def _join(series: Series, later: Series, name: str, count: int) -> None:
    """Replace the last `count` rows of a region's series."""
    first, lead = len(series["time_s"]) - count, len(later["time_s"]) - count
    for part in (part for parts in SERIES.values() for part in parts):
        if (column := f"{name}_{part}") not in series:
            continue
        kept, new = series[column][:first], later[column][lead:]
        if part.startswith("flow"):
            # It counts from where it began, so it is made to go on from where it was on that frame.
            new = new - last_known(later[column][: lead + 1]) + last_known(series[column][: first + 1])
        elif part.startswith("steady"):
            # The later camera counts from where it began, too. The earlier one knows the whole shot.
            shift, zoom = series[f"camera_{part[-1]}"][first:], series["camera_zoom"][first:]
            new = np.where(np.isnan(new), np.nan, (later[f"{name}_track_{part[-1]}"][lead:] - shift) / zoom)
        series[column] = np.concatenate([kept, new])
