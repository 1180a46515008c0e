"""Posture from real landmarks: `python -m benchmarks.posture.webcam DATA_FOLDER`.

Each player and view is taught on its `_teach` table and scored on its `_test` table.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.posture import takes
from benchmarks.scores import LANDMARK_SETTLING_S, answers, balanced_accuracy, print_confusion, print_table
from vision.io.formats import open_source
from vision.io.labels import labels_for
from vision.io.tables.landmarks import parse_landmarks
from vision.posture import api


def plain_svm(teach: Path, test: Path) -> float:
    """The peer: an SVM on each frame's landmarks, moved to the wrist and scaled by the palm."""

    def rows(path: Path) -> tuple[np.ndarray, np.ndarray]:
        table = parse_landmarks(path.read_bytes())
        joints = table.landmarks[:, 1] - table.landmarks[:, 1, :1]
        joints = (joints / np.linalg.norm(joints[:, 9], axis=1)[:, None, None]).reshape(len(joints), -1)
        labels = np.full(len(joints), "", object)
        for span in labels_for(path):
            labels[(table.times_s >= span.start_s + LANDMARK_SETTLING_S) & (table.times_s < span.end_s)] = (
                span.label
            )
        return joints[labels != ""], labels[labels != ""]

    (known, labels), (asked, truth) = rows(teach), rows(test)
    seen, given = np.isfinite(known[:, 0]), np.full(len(truth), "no answer", object)
    svm = make_pipeline(StandardScaler(), SVC(C=10)).fit(known[seen], labels[seen])
    given[np.isfinite(asked[:, 0])] = svm.predict(asked[np.isfinite(asked[:, 0])])
    return balanced_accuracy(truth, given)


def main(folder: Path, players: str) -> None:
    rows, truth, taught, untaught = [], [], [], []
    for teach in sorted(folder.glob(f"{players}_teach.csv")):
        test = teach.with_name(teach.name.replace("_teach", "_test"))
        with tempfile.TemporaryDirectory() as scratch:
            model = Path(scratch) / "model.npz"
            api.train([api.examples(open_source(teach), labels_for(teach))], model)
            reports = [takes.analysed(api.analyser(chosen), open_source(test)) for chosen in (model, None)]
        (true, given), (_, plain) = (answers(r, labels_for(test), LANDMARK_SETTLING_S) for r in reports)
        rows.append(
            [teach.stem.removesuffix("_teach"), balanced_accuracy(true, given), plain_svm(teach, test)]
        )
        truth, taught, untaught = truth + true, taught + given, untaught + plain
    rows.append(["mean", *np.mean([row[1:] for row in rows], axis=0)])
    print_table("Balanced accuracy over five postures", ["player and view", "ours", "plain SVM"], rows)
    print_confusion("Taught", truth, taught)
    print_confusion("Untaught: only plain faults are named", truth, untaught)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with piano-landmarks/")
    parser.add_argument("--players", default="*", help="a pattern for the tables' names, such as 'p004*'")
    arguments = parser.parse_args()
    main(arguments.data / "piano-landmarks", arguments.players)
