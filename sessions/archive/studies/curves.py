"""A stretch of one pair's stored curves, thinned to what a chart can show. Unknown is None."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sessions.archive.stored import listed
from sessions.archive.studies.models import Study
from vision.measure.gapped import pearson, standardise
from vision.movement.studies.folder import CURVES
from vision.movement.studies.mocap.view import Viewpoint
from vision.results import Span

_LINE_POINTS = 6000
_MAP_COLUMNS = 1200
_PATH_POINTS = 300

_listed = partial(listed, digits=3)


def of_comparison(study: Study, place: int, start_s: float, end_s: float) -> dict[str, Any]:
    """`lines` has the video's and the marker's series for each of `flow_x` and the like."""
    with np.load(study.folder / CURVES) as stored:
        rows = _rows(times_s := stored["times_s"], start_s, end_s, _LINE_POINTS)
        lines = {name: _listed(both[rows].T) for name, both in _own(stored, place).items() if name != "paths"}
    return {"times_s": _listed(times_s[rows]), "lines": lines}


def in_view(study: Study, place: int, view: Viewpoint, start_s: float, end_s: float) -> dict[str, Any]:
    """A stretch's first seconds as two paths on the picture, each of size 1, and r by axis over it all."""
    with np.load(study.folder / CURVES) as stored:
        both = stored[f"{place}_paths"][_rows(stored["times_s"], start_s, end_s, _LINE_POINTS)].astype(
            np.float64
        )
    paths = {"video": both[:, 3:], "marker": view.project(both[:, :3])}
    scores = [standardise(each, detrend=True).T for each in paths.values()]
    found: dict[str, Any] = {"r": _listed(np.array([pearson(*axis) for axis in zip(*scores, strict=True)]))}
    for name, path in paths.items():
        shown = path[np.isfinite(path[:, 0]).argmax() :][:_PATH_POINTS] if len(path) else path
        if len(known := shown[np.isfinite(shown[:, 0])]):
            shown = (shown - known.mean(axis=0)) / (np.hypot(*known.std(axis=0)) or 1)
        found[name] = _listed(shown.T)
    return found


def of_coordination(study: Study, place: int, start_s: float, end_s: float) -> dict[str, Any]:
    with np.load(study.folder / CURVES) as stored:
        own = _own(stored, place)
        found = {name: stored[name] for name in ("centres_s", "lags_s", "periods_s")}
    windows = _rows(found["centres_s"], start_s, end_s, _MAP_COLUMNS)
    edges_s = np.linspace(study.summary["start_s"], study.summary["end_s"], own["map"].shape[1] + 1)
    columns = _rows(middles_s := (edges_s[1:] + edges_s[:-1]) / 2, start_s, end_s, _MAP_COLUMNS)
    found |= {
        "centres_s": found["centres_s"][windows],
        **{name: own[name][windows].T for name in ("grams", "r", "lag_s")},
        **{name: own[name] for name in ("coherence", "chance_coherence")},
        "map": own["map"][:, columns],
        "map_s": middles_s[columns],
    }
    return {name: _listed(values) for name, values in found.items()}


def stretches(study: Study, place: int) -> list[list[float]]:
    """Start, end and leader: 1 for the first, -1 for the second, 0 for neither."""
    with np.load(study.folder / CURVES) as stored:
        return _listed(stored[f"{place}_stretches"])


def together_spans(study: Study) -> list[Span]:
    """A track for each pair that moves together, saying who is first. Chance would mark the others' too."""
    return [
        Span(start_s, end_s, f"{pair['first']} and {pair['second']}", leader_names(pair)[int(leader)])
        for place, pair in enumerate(study.summary["pairs"])
        if pair["coordinated"]
        for start_s, end_s, leader in stretches(study, place)
    ]


def leader_names(pair: Mapping[str, Any]) -> dict[int, str]:
    return {1: f"{pair['first']} first", 0: "At once", -1: f"{pair['second']} first"}


def _own(stored: Mapping[str, NDArray], place: int) -> dict[str, NDArray]:
    return {name.partition("_")[2]: stored[name] for name in stored if name.startswith(f"{place}_")}


def _rows(times_s: NDArray, start_s: float, end_s: float, most: int) -> slice:
    first, last = np.searchsorted(times_s, [start_s, end_s + 1e-3]).tolist()
    return slice(first, last, max(-(-(last - first) // most), 1))
