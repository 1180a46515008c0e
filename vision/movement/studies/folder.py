"""A study of measured movement as a folder: tables to keep, `curves.npz` to draw from, and `summary.json`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.errors import CamitError
from vision.io.atomic import replacing
from vision.io.outputs import write_summary
from vision.io.tables.cells import write_table

FORMAT = 1
CURVES = "curves.npz"

Rows = list[dict[str, Any]]
Columns = Mapping[str, NDArray]


def write_study(
    folder: Path,
    summary: dict[str, Any],
    warnings: list[str],
    tables: Mapping[str, Rows | Columns],
    arrays: Columns,
) -> dict[str, Any]:
    """Each file appears whole or not at all, and `summary.json` last. Gives that as it is stored."""
    if (folder / "spans.csv").exists():
        raise CamitError(f"{folder} holds a video's measurements, which would be lost: choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        with replacing(folder / f"{name}.csv") as path:
            write_rows(path, table)
    with replacing(folder / CURVES) as path, path.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)
    return write_summary(summary | {"format": FORMAT}, warnings, folder)


def write_rows(path: Path, table: Rows | Columns) -> None:
    if isinstance(table, list):
        write_table(path, list(table[0]) if table else [], (list(row.values()) for row in table))
    else:
        write_table(path, list(table), zip(*table.values(), strict=True))
