"""Measured movement, read back for further study: each region's series, on evenly spaced times."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from vision.errors import InputError
from vision.io.outputs import read_spans
from vision.io.tables.cells import records_under
from vision.io.tables.series import MAX_SERIES_BYTES, check_times, parse_series, read_numbers
from vision.measure.arrays import Floats, rows_between
from vision.measure.gapped import change, kernel_smooth, resample, usual_step_s
from vision.results import Span

MAX_GRID_CELLS = 64 * 2**20
# Halves a wobble of 2.3 Hz, and leaves 4% of the 5 Hz stutter of a video that went from 25 to 30 frames.
_JITTER_S = 0.08
_COLUMN = re.compile(r"(?:(.+?)_)?(?:(qom)|(?:(flow|track|steady)_)?([xy]))")


@dataclass(frozen=True)
class Measured:
    times_s: Floats
    regions: dict[str, dict[str, Floats]]
    """By name and then by method: `difference` is (n,); `flow` and `track` are x and y, (n, 2)."""
    cuts: tuple[int, ...] = ()
    """The first sample of each later shot."""
    described: dict[str, dict] = field(default_factory=dict)
    """What the summary says of each region, where there is a summary."""

    @property
    def rate_hz(self) -> float:
        return (len(self.times_s) - 1) / float(self.times_s[-1] - self.times_s[0])

    def by_shot(self, work: Callable[[Floats], Floats], values: Floats) -> Floats:
        """Two shots share neither place nor scale, so nothing is fitted or smoothed across a cut."""
        return np.concatenate([work(shot) for shot in np.split(values, self.cuts)])

    def smoothed(self, values: Floats, sigma_s: float = _JITTER_S) -> Floats:
        return self.by_shot(lambda shot: kernel_smooth(shot, sigma_s * self.rate_hz), values)

    def velocity(self, positions: Floats) -> Floats:
        """A second. Unlike a position, it has no drift, and no jump where a lost target was found again."""
        return self.smoothed(self.by_shot(change, positions)) * self.rate_hz


def read_results(folder: Path) -> Measured:
    """A folder that the movement analysis wrote."""
    if not (folder / "series.csv").is_file():
        raise InputError("it holds no series.csv: give a folder that `camit analyse movement` wrote")
    try:
        summary = json.loads((folder / "summary.json").read_bytes())
        described = {region["name"]: region for region in summary["regions"]}
    except (ValueError, LookupError, TypeError) as error:
        raise InputError("its summary.json is not one that `camit analyse movement` wrote") from error
    # Read as it goes, and only the columns that are needed: two hours of a dozen regions are 200 MB.
    with (folder / "series.csv").open(encoding="utf-8-sig", errors="replace", newline="") as file:
        header = next(csv.reader([file.readline(csv.field_size_limit())]), [])
        if "time_s" not in header:
            raise InputError("its series.csv has no column time_s")
        wanted = {"time_s", *(name for name in header if _region_of(name) in described)}
        wanted -= {name.replace("_steady_", "_track_") for name in header if "_steady_" in name[-9:]}
        columns = [name if name in wanted else "" for name in header]
        file.seek(0)
        names, values, lines, _ = read_numbers(columns, ",", records_under(file, ",", 1, len(header)), [])
    series = dict(zip(names, values.T, strict=True))
    times_s = check_times(series.pop("time_s"), lines)
    return measured_from(times_s, series, read_spans(folder / "spans.csv"), described)


def read_tables(paths: Sequence[Path]) -> Measured:
    """Series tables on one clock, with columns `NAME_x` and `NAME_y`, or `NAME_qom`, or as in a series.csv.

    With several tables, each region's name starts with its table's.
    """
    if len({path.stem for path in paths}) < len(paths):
        raise InputError("two of the tables have the same name")
    times_s, series = np.empty(0), {}
    for path in paths:
        try:
            with path.open("rb") as file:
                table, _ = parse_series(file.read(MAX_SERIES_BYTES + 1))
            rows = _rising(table.times_s)
        except InputError as error:
            raise InputError(f"{path.name}: {error}" if len(paths) > 1 else str(error)) from error
        values = table.values[rows]
        if len(times_s):
            values = resample(table.times_s[rows], values, times_s)
        else:
            times_s = table.times_s[rows]
        for name, column in zip(table.names, values.T, strict=True):
            if _region_of(name) != "camera":
                series[f"{path.stem}_{name}" if len(paths) > 1 else name] = column
    return measured_from(times_s, series)


def measured_from(
    times_s: Floats,
    series: Mapping[str, Floats],
    spans: Sequence[Span] = (),
    described: dict[str, dict] | None = None,
) -> Measured:
    """From the columns and spans of a report."""
    regions = _by_region(series)
    if not regions:
        raise InputError("it has no columns of movement, such as head_x and head_y, or head_qom")
    rows = _rising(times_s)
    # A repeated frame is no gap in what is known: it is no picture at all.
    repeats = np.zeros(len(times_s), bool)
    for span in spans:
        if (span.track, span.label) == ("video", "repeated_frames"):
            repeats[rows_between(times_s, span.start_s - 1e-4, span.end_s + 1e-4)] = True
    for methods in regions.values():
        for values in methods.values():
            repeats &= np.isnan(values.reshape(len(values), -1)[:, 0])
    if (~repeats[rows]).sum() >= 2:
        rows = rows[~repeats[rows]]
    step_s = usual_step_s(times_s[rows])
    count = int((times_s[rows[-1]] - times_s[rows[0]]) / step_s + 1.01)
    if count * len(series) > MAX_GRID_CELLS:
        raise InputError(f"at {1 / step_s:.0f} samples a second it is over {MAX_GRID_CELLS:,} cells long")
    even_s = times_s[rows[0]] + np.arange(count) * step_s
    cuts_s = [span.start_s - 1e-4 for span in spans if (span.track, span.label) == ("camera", "cut")]
    cuts = sorted(set(np.searchsorted(even_s, cuts_s).tolist()) - {0, count})
    # What lies between the frames on either side of a cut belongs to neither shot.
    astride = np.zeros(len(times_s))
    astride[np.minimum(np.searchsorted(times_s, cuts_s), len(times_s) - 1)] = 1
    unknown = resample(times_s[rows], np.cumsum(astride)[rows], even_s) % 1 > 0
    for methods in regions.values():
        for method, values in methods.items():
            methods[method] = resample(times_s[rows], values[rows], even_s)
            methods[method][unknown] = np.nan
    return Measured(even_s, regions, tuple(cuts), described or {})


def _rising(times_s: Floats) -> np.ndarray:
    if len(rows := np.flatnonzero(np.diff(times_s, prepend=-np.inf) > 0)) < 2:
        raise InputError("it has only one moment")
    return rows


def _region_of(column: str) -> str | None:
    return (match[1] or "all") if (match := _COLUMN.fullmatch(column)) else None


def _by_region(series: Mapping[str, Floats]) -> dict[str, dict[str, Floats]]:
    columns: dict[str, dict[str, Floats]] = defaultdict(dict)
    for name, values in series.items():
        if match := _COLUMN.fullmatch(name):
            columns[match[1] or "all"][match[2] or f"{match[3] or 'given'}_{match[4]}"] = np.asarray(values)
    regions: dict[str, dict[str, Floats]] = {}
    for name, found in columns.items():
        methods = {"difference": found["qom"]} if "qom" in found else {}
        # The last wins: `steady` is the tracked path less the camera's movement.
        for method, source in (("flow", "flow"), ("track", "given"), ("track", "track"), ("track", "steady")):
            if f"{source}_x" in found and f"{source}_y" in found:
                methods[method] = np.column_stack([found[f"{source}_x"], found[f"{source}_y"]])
        if methods:
            regions[name] = methods
    return regions
