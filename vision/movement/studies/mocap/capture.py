"""What a motion capture file holds, whatever wrote it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.errors import InputError
from vision.io.limits import MAX_TIME_S
from vision.io.tables.cells import plain_name

MAX_CAPTURE_BYTES = 256 * 2**20
MAX_MARKERS = 330
MM_PER_UNIT = {"mm": 1.0, "cm": 10.0, "dm": 100.0, "m": 1000.0, "in": 25.4, "ft": 304.8}
_SPELT = {"millimet": "mm", "centimet": "cm", "meter": "m", "metre": "m", "inch": "in", "feet": "ft"}


@dataclass(frozen=True)
class Capture:
    form: str
    """Such as "Vicon CSV"."""
    names: tuple[str, ...]
    times_s: NDArray[np.float64]
    """Rising, on the capture's own clock: a trial that was cropped does not start at 0."""
    positions: NDArray[np.float32]
    """Shape (markers, times, 3). NaN where a marker was not seen."""
    unit: str
    """"mm", or empty if the file does not say."""
    warnings: tuple[str, ...] = ()

    def path(self, marker: str) -> NDArray[np.float64]:
        if not (name := find_marker(self.names, marker)):
            raise InputError(f"it has no one marker {marker!r}: its markers are {', '.join(self.names)}")
        return self.positions[self.names.index(name)].astype(np.float64)

    def seen_shares(self) -> dict[str, float]:
        return {
            name: float(np.isfinite(path[:, 0]).mean())
            for name, path in zip(self.names, self.positions, strict=True)
        }


def find_marker(names: Sequence[str], wanted: str) -> str | None:
    """The one name that is this, but perhaps for case, punctuation and a "Subject:" before it."""
    for plain in (str, plain_name, lambda name: plain_name(name.rpartition(":")[2])):
        if len(found := [name for name in names if plain(name) == plain(wanted)]) == 1:
            return found[0]
    return None


def check_markers(count: int) -> None:
    if not 0 < count <= MAX_MARKERS:
        raise InputError(f"it has {count} markers, and must have from 1 to {MAX_MARKERS}")


def check_rate(rate_hz: float) -> float:
    if not 1 <= rate_hz <= 100_000:
        raise InputError(f"it gives its rate as {rate_hz:g} frames a second")
    return rate_hz


def gather(
    form: str,
    names: Sequence[str],
    times_s: NDArray[np.float64],
    positions: NDArray,
    unit: str,
    promised_frames: float = 0,
) -> Capture:
    """From `positions` of shape (times, markers, 3), in the file's own unit."""
    if len(times_s) < 2:
        raise InputError("it has fewer than two frames")
    if times_s[-1] - times_s[0] > MAX_TIME_S:
        raise InputError(f"it is over the limit of {MAX_TIME_S // 3600} hours")
    warnings = []
    if len(times_s) < promised_frames:
        warnings.append(
            f"The file ends after {len(times_s):,} of the {promised_frames:,.0f} frames that it lists."
        )
    unit = next((short for start, short in _SPELT.items() if unit.lower().startswith(start)), unit.lower())
    if unit not in MM_PER_UNIT:
        warnings.append("The file names no unit of length that is known here. That does not change r.")
    paths = np.ascontiguousarray(positions.swapaxes(0, 1), np.float32)
    # Qualisys and others write 0, 0, 0 for a marker that they did not see.
    paths[~(abs(paths) < 1e15).all(axis=2) | ~paths.any(axis=2)] = np.nan
    paths *= MM_PER_UNIT.get(unit, 1.0)
    if np.isnan(paths).all():
        raise InputError("none of its markers was ever seen")
    return Capture(
        form, _distinct(names), times_s, paths, "mm" if unit in MM_PER_UNIT else "", tuple(warnings)
    )


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    printable = ["".join(filter(str.isprintable, name)).strip()[:80] for name in names]
    counts = Counter(printable)
    return tuple(
        name if name and counts[name] == 1 else f"{name or 'marker'} #{number}"
        for number, name in enumerate(printable, 1)
    )
