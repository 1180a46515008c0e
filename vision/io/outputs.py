"""A report as files: `summary.json`, `series.csv`, `spans.csv`, and perhaps `masks/`."""

import json
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision import __version__
from vision.io.atomic import replacing
from vision.io.images import write_png
from vision.io.labels import COLUMNS, parse_spans
from vision.io.tables.cells import write_table
from vision.results import Report, Span


def write_report(report: Report, folder: str | Path) -> None:
    """Each file appears whole or not at all, and `summary.json` last."""
    folder = _as_path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / "series.csv") as path:
        write_table(path, list(report.series), zip(*report.series.values(), strict=True))
    with replacing(folder / "spans.csv") as path:
        columns = [*COLUMNS, "confidence"]
        write_table(path, columns, map(attrgetter(*columns), report.spans))
    for name, pixels in report.pictures.items():
        with replacing(folder / f"{name}.png") as path:
            write_png(path, pixels)
    write_summary(report.summary, report.warnings, folder)


def write_summary(summary: dict[str, Any], warnings: list[str], folder: Path) -> dict[str, Any]:
    """Gives it as it is stored."""
    summary = summary | {"version": __version__, "warnings": warnings}
    # JSON has no NaN, so unknown becomes null.
    summary = json.loads(json.dumps(summary), parse_constant=lambda _: None)
    with replacing(folder / "summary.json") as path:
        path.write_text(json.dumps(summary, indent=2) + "\n", "utf-8")
    return summary


def read_spans(path: str | Path) -> list[Span]:
    """The spans in a `spans.csv` or a labels file."""
    return parse_spans(_as_path(path).read_bytes())


def _as_path(path: str | Path) -> Path:
    # A site's paths may be of a subclass that fetches from its bucket, which `Path(path)` would undo.
    return path if isinstance(path, Path) else Path(path)


def write_mask(mask: NDArray[np.uint8], folder: Path, index: int) -> None:
    """Write the mask of a report's row number `index`, counted from 0, into that report's folder."""
    (folder / "masks").mkdir(parents=True, exist_ok=True)
    write_png(folder / "masks" / f"{index:06}.png", mask)


def remove_masks(folder: Path) -> None:
    """Remove what `write_mask` wrote, and nothing else."""
    for path in list(folder.glob("masks/*.png")):
        if path.stem.isdecimal():
            path.unlink()
    with suppress(OSError):
        (folder / "masks").rmdir()
