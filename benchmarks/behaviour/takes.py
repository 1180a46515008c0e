"""The labelled recordings that the behaviour benchmarks share, and their score."""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from vision.behaviour.api import discover
from vision.frame import TableFrame
from vision.io.labels import labels_for
from vision.io.tables.series import parse_series
from vision.results import Span

TUNED_ON = ("mocap_01", "mocap_02", "mocap_07")
"""And the first two thirds of `gestures`. Every default was chosen on these and on simulated series."""


@dataclass(frozen=True)
class Take:
    name: str
    table: TableFrame
    truth: list[Span]

    def part(self, start: float, end: float) -> "Take":
        """Between two shares of its rows."""
        rows = slice(*(round(share * len(self.table.times_s)) for share in (start, end)))
        return self.changed(times_s=self.table.times_s[rows], values=self.table.values[rows])

    def changed(self, **fields: object) -> "Take":
        return replace(self, table=replace(self.table, **fields))

    def labels(self, spans: Iterable[Span]) -> np.ndarray:
        """Each row's; empty where there is none."""
        labels = np.full(len(self.table.times_s), "", object)
        for span in spans:
            labels[slice(*np.searchsorted(self.table.times_s, [span.start_s, span.end_s]))] = span.label
        return labels.astype(str)

    def ari(self, given: np.ndarray) -> float:
        """Over labelled rows. Rows with no answer are one more group."""
        truth = self.labels(self.truth)
        return adjusted_rand_score(truth[truth != ""], given[truth != ""])

    def discovered(self, seed: int = 0) -> np.ndarray:
        return self.labels(discover([self.table], seed=seed).spans[0])


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="holds behaviour/gestures.csv and behaviour/mocap_*.csv")
    return parser


def read_takes(data: Path) -> tuple[list[Take], Take]:
    """The motion capture takes, and the gestures."""
    paths = [*sorted(data.glob("behaviour/mocap_??.csv")), data / "behaviour/gestures.csv"]
    *mocap, gestures = (
        Take(path.stem, parse_series(path.read_bytes())[0], labels_for(path)) for path in paths
    )
    return mocap, gestures
