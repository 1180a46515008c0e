"""What a replay shows that could not be known while the take was conducted."""

from collections.abc import Sequence

import numpy as np

from vision.results import Report, Value


def revised_values(report: Report) -> dict[str, Sequence[Value]]:
    """The first bars are known only once they are over, and a replay should number their beats too."""
    series = report.series
    known = {name: series[name] for name in ("state", "bar", "beat", "metre", "tempo_bpm", "target_bpm")}
    y = np.asarray(series["y"], float)
    # A share of the take's own range, as a table may be in any unit.
    low, high = np.nanpercentile(y, [1, 99]) if np.isfinite(y).any() else (0, 0)
    known["height_pct"] = (100 * (y - low) / (high - low or 1)).clip(0, 100).tolist()
    return known if report.summary["hand"] else known | _over_pattern(report)


def _over_pattern(report: Report) -> dict[str, Sequence[Value]]:
    """A table's path in its pattern's frame. It has no shoulders to say which way is outwards."""
    x, y, beats = (np.asarray(report.series[name], float) for name in ("x", "y", "beat"))
    metre = report.summary["metre"]
    rows = np.flatnonzero((np.asarray(report.series["metre"]) == metre) & (beats > 0))
    if not len(rows):
        return {}
    falls = rows[np.diff(beats[rows], prepend=0) != 0]
    firsts = falls[beats[falls] == beats[falls].min()]
    low, high = np.median(y[firsts]), np.percentile(y[rows], 99)
    across, up = np.array([x - np.median(x[firsts]), y - low]) / (high - low or 1)
    # In every textbook pattern the last beat, and the one before it, lie outwards of the first.
    lasts = falls[beats[falls] >= max(beats[falls].max() - 1, 2)]
    way = -1 if across[lasts].sum() < 0 else 1
    return {"pattern_x": (way * across).tolist(), "pattern_y": up.tolist()}
