"""A take's series as a survey reads it: the columns that describe movement, and no others.

Verdicts would only give back the categories that made them. Positions drift, and would make a behaviour
of standing somewhere else, so each is taken relative to its own running mean.
"""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sessions.archive.results import series_of
from sessions.archive.stored import Series
from sessions.behaviours import sources
from sessions.behaviours.models import KIND
from sessions.models import Take
from vision.behaviour import api as behaviour
from vision.frame import Frame, TableFrame
from vision.io.atomic import replacing
from vision.io.formats import open_source
from vision.io.source import TruncatedError
from vision.io.tables.series import SeriesSource

Progress = Callable[[float], None]

_HAND_MEASURES = {
    sources.DEPTH_HANDS: ("wrist_height_mm", "arch_height_mm", "wrist_angle_deg"),
    sources.WEBCAM_HANDS: ("wrist_height_pct", "arch_height_pct", "finger_bend_deg", "wrist_angle_deg"),
}
_DRIFT_S = 6.0
"""A slow bar, or a slow sway, still fits within it."""
_PICTURE_SERIES = "picture-series-v1.npz"


def lanes_of(take: Take, source: str) -> list[str]:
    """Each performer's region is a recording of its own, so that videos with other casts compare."""
    return list(_region_heights_px(take)) if source == sources.PERFORMERS else [""]


def start_s(take: Take) -> float:
    """A table's times are as they were written, and need not begin at 0."""
    return take.summary["start_s"] if take.kind == KIND else 0


def read(take: Take, source: str, progress: Progress) -> dict[str, TableFrame]:
    """By lane. Raises InputError, or OSError if its files have gone."""
    if source == sources.PICTURE:
        return {"": picture_series(take, progress)}
    if sources.is_table(source):
        return {"": behaviour.series_of(SeriesSource(take.upload_path))}
    if source == sources.PERFORMERS:
        series = series_of(take.video)
        return {name: _performer(series, name, height) for name, height in _region_heights_px(take).items()}
    path = take.folder / take.results_name / "series.csv"
    if source == sources.CONDUCTING:
        times_s, values = _columns(path, ["x", "y"])
        return {"": _table(("x", "y"), times_s, _without_drift(times_s, values))}
    names = [f"{side}_{measure}" for side in ("left", "right") for measure in _HAND_MEASURES[source]]
    return {"": _table(names, *_columns(path, names))}


def picture_series(take: Take, progress: Progress) -> TableFrame:
    """Decoding is most of a survey's cost, so the series is kept beside the video, which never changes."""
    path = take.folder / _PICTURE_SERIES
    if not path.exists():
        table = behaviour.series_of(_frames(take.upload_path, progress))
        with replacing(path) as unfinished, unfinished.open("wb") as file:
            np.savez(file, names=table.names, times_s=table.times_s, values=table.values.astype(np.float32))
    with np.load(path) as kept:
        return TableFrame(tuple(kept["names"].tolist()), kept["times_s"], kept["values"].astype(np.float64))


def _frames(video: Path, progress: Progress) -> Iterator[Frame]:
    """As far as it can be read. The take has been given a warning of any damage."""
    source = open_source(video)
    with suppress(TruncatedError):
        for frame in source:
            progress(source.progress)
            yield frame


def _region_heights_px(take: Take) -> dict[str, float]:
    return {region["name"]: region["boxes"][0]["h"] for region in take.summary["regions"]}


def _performer(series: Series, name: str, height_px: float) -> TableFrame:
    """Lengths are in heights of the region, so that a close-up and a wide shot compare."""
    times_s, unknown = np.array(series.times_s), np.full(len(series.times_s), np.nan)
    method = "flow" if f"{name}_flow_x" in series.columns else "steady"
    measures = ("qom", f"{method}_x", f"{method}_y")
    values = np.column_stack([series.columns.get(f"{name}_{measure}", unknown) for measure in measures])
    values[:, 1:] = _without_drift(times_s, values[:, 1:]) / height_px
    return _table(("qom", "x", "y"), times_s, values)


def _columns(path: Path, names: Sequence[str]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Times and values from a `series.csv` that the site wrote. A column that it lacks is unknown."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file)
        places = {name: place for place, name in enumerate(next(rows))}
        wanted = [places.get(name) for name in ("time_s", *names)]
        cells = ((place is not None and row[place]) or "nan" for row in rows for place in wanted)
        table = np.fromiter(map(float, cells), np.float64).reshape(-1, len(wanted))
    return table[:, 0], table[:, 1:]


def _table(names: Sequence[str], times_s: NDArray[np.float64], values: NDArray[np.float64]) -> TableFrame:
    """Without the frames that were not looked at, such as every other one of a webcam's."""
    measured = ~np.isnan(values).all(axis=1)
    return TableFrame(tuple(names), times_s[measured], values[measured])


def _without_drift(times_s: NDArray[np.float64], values: NDArray[np.float64]) -> NDArray[np.float64]:
    first, last = (np.searchsorted(times_s, times_s + side * _DRIFT_S / 2) for side in (-1, 1))
    sums, counts = (
        np.nancumsum(np.pad(each, ((1, 0), (0, 0))), axis=0) for each in (values, ~np.isnan(values))
    )
    return values - (sums[last] - sums[first]) / np.maximum(counts[last] - counts[first], 1)
