"""Coordination as files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from vision import __version__
from vision.measure.arrays import runs
from vision.movement.studies.ensemble.coordination import Coordination, Windows
from vision.movement.studies.folder import Columns, Rows, write_study

_SETTINGS = ("method", "measure", "window_s", "max_lag_s")


def write_coordination(found: Coordination, folder: Path) -> dict[str, Any]:
    """Gives the summary as it is stored. In `curves.npz`, `2_r` is of the third pair."""
    summary, waves = found.summary, found.coherence
    brief = {name: summary["options"][name] for name in _SETTINGS}
    settings = brief | {name: summary[name] for name in ("hop_s", "shifts", "rate_hz", "start_s", "end_s")}
    settings["camit_version"] = __version__
    arrays = {"centres_s": found.centres_s, "lags_s": found.lags_s, "periods_s": waves.periods_s}
    by_window, by_period = [], []
    for place, (pair, windows) in enumerate(zip(summary["pairs"], found.windows, strict=True)):
        names = {"first": pair["first"], "second": pair["second"]}
        tested = np.isfinite(windows.r + windows.chance_r)
        beyond = np.where(tested, windows.together, np.nan)
        columns = {"time_s": found.centres_s, "r": windows.r, "lag_s": windows.lag_s, "beyond_chance": beyond}
        by_window.append(_columns(names | columns | brief))
        spectrum = {"coherence": waves.means[place], "chance_coherence": waves.chance[place]}
        columns = {"period_s": waves.periods_s, **spectrum, "lag_s": waves.lags_s[place]}
        by_period.append(_columns(names | columns | {name: brief[name] for name in ("method", "measure")}))
        curves = {
            "grams": windows.grams.astype(np.float16),
            "map": waves.maps[place].astype(np.float16),
            "r": windows.r,
            "lag_s": np.where(beyond == 0, np.nan, windows.lag_s),
            "stretches": np.reshape(list(_stretches(found, windows)), (-1, 3)),
        }
        arrays |= {f"{place}_{name}": values for name, values in (curves | spectrum).items()}
    tables: dict[str, Rows | Columns] = {
        "pairs": [
            pair | {"leader": pair.get(pair["leader"], pair["leader"])} | settings
            for pair in summary["pairs"]
        ],
        "periods": [region | {"method": brief["method"]} for region in summary["regions"]],
        "windows": _stacked(by_window),
        "coherence": _stacked(by_period),
    }
    return write_study(folder, summary, found.warnings, tables, arrays)


def _columns(values: dict[str, Any]) -> dict[str, np.ndarray]:
    return dict(
        zip(values, np.broadcast_arrays(*(np.array(each, object) for each in values.values())), strict=True)
    )


def _stacked(parts: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _stretches(found: Coordination, windows: Windows) -> Iterator[tuple[float, float, float]]:
    """Start, end and leader (1 the first, -1 the second, 0 neither) of each run of windows beyond chance."""
    lags_s, half_s = np.nan_to_num(windows.lag_s), found.summary["hop_s"] / 2
    states = np.where(windows.together, np.sign(lags_s) * (abs(lags_s) > 0.5 / found.summary["rate_hz"]), 2)
    for start, stop in runs(states):
        if states[start] != 2:
            yield found.centres_s[start] - half_s, found.centres_s[stop - 1] + half_s, states[start]
