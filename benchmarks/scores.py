"""The scores that the benchmarks report, and their tables."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.metrics import confusion_matrix

from vision.results import Report, Span

DEPTH_SETTLING_S, LANDMARK_SETTLING_S = 0.3, 1.5


def mask_f1(found: np.ndarray, truth: np.ndarray, scored: np.ndarray, label: int) -> float:
    """One hand's F1 over the `scored` pixels. NaN if neither mask has it."""
    ours, theirs = (found == label) & scored, (truth == label) & scored
    total = ours.sum() + theirs.sum()
    return 2 * (ours & theirs).sum() / total if total else np.nan


def answers(report: Report, spans: Iterable[Span], settling_s: float) -> tuple[list[str], list[str]]:
    """The true and the given label of each labelled frame, leaving out the start of each span."""
    times_s = np.array(report.series["time_s"])
    truth, given = [], []
    for span in spans:
        for index in np.flatnonzero((times_s >= span.start_s + settling_s) & (times_s < span.end_s - 1e-9)):
            truth.append(span.label)
            given.append(report.series[f"{span.track}_posture"][index] or "no answer")
    return truth, given


def balanced_accuracy(truth: Sequence[str], given: Sequence[str]) -> float:
    """Mean recall over the true classes."""
    right = np.array(truth) == np.array(given)
    return float(np.mean([right[np.array(truth) == label].mean() for label in set(truth)]))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [list(header), *([f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows)]
    widths = [max(len(row[i]) for row in cells) for i in range(len(header))]
    print(f"\n{title}")
    for row in cells:
        print(
            "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)), flush=True
        )


def print_confusion(title: str, truth: Sequence, given: Sequence) -> None:
    """Rows are the truth, as shares."""
    labels = sorted({*truth, *given})
    shares = confusion_matrix(truth, given, labels=labels, normalize="true")
    rows = [[label, *row] for label, row in zip(labels, shares.tolist(), strict=True) if sum(row)]
    print_table(title, ["true \\ given", *map(str, labels)], rows)
