"""`camit analyse behaviour` and `camit train behaviour`, on simulated series and video."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from camit_site.cli import main
from vision.io.outputs import read_spans
from vision.simulate.behaviour import script, series, video

LABELS = "start_s,end_s,track,label\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def camit(line):
    return main(line.split())


def write(name, passages, seed=0, prefix=""):
    table, truth = series(passages, seed=seed)
    header = ",".join(["time_s", *(prefix + each for each in table.names)])
    np.savetxt(name, np.column_stack([table.times_s, table.values]), "%.4f", ",", header=header, comments="")
    return truth


def teach(passages, label):
    own = [span for span in write("lesson.csv", passages) if span.label == label]
    Path("lesson.labels.csv").write_text(
        LABELS + "".join(f"{s.start_s},{s.end_s},behaviour,Shrug\n" for s in own)
    )
    assert camit("train behaviour lesson.csv --model shrug.npz") == 0


def test_a_table_a_video_and_a_bad_input(capsys):
    write("table.csv", script("abc", rounds=2))
    write("brief.csv", [("a", 2)])
    video([("a", 6), ("b", 6)], Path("film.mp4"))
    assert camit("analyse behaviour table.csv brief.csv film.mp4 --out out") == 1
    out, errors = capsys.readouterr()
    assert "table.csv: 3 behaviours" in out
    assert "film.mp4: 2 behaviours" in out
    assert errors.startswith("camit: brief.csv: it is too short") and errors.count("\n") == 1
    summary = json.loads(Path("out/table/summary.json").read_text())
    assert [each["count"] for each in summary["behaviours"]] == [2, 2, 2]
    assert {span.track for span in read_spans(Path("out/table/spans.csv"))} == {"behaviour"}
    rows = list(csv.DictReader(Path("out/table/series.csv").read_text().splitlines()))
    assert len(rows) == len(Path("table.csv").read_text().splitlines()) - 1
    assert {row["behaviour"] for row in rows} == {each["name"] for each in summary["behaviours"]}


@pytest.mark.parametrize(
    "lesson", [script("abr", rounds=3, seconds=5), [("r", 3)]], ids=["among others", "alone"]
)
def test_a_taught_behaviour_keeps_its_name_in_another_recording(lesson):
    teach(lesson, "r")
    truth = write("later.csv", script("bcr", rounds=2, seed=1), seed=1)
    assert camit("analyse behaviour later.csv --out out --model shrug.npz") == 0
    found = [(s.start_s, s.end_s) for s in read_spans(Path("out/later/spans.csv")) if s.label == "Shrug"]
    assert np.array(found) == pytest.approx(
        np.array([(s.start_s, s.end_s) for s in truth if s.label == "r"]), abs=0.5
    )


def test_labels_and_models_that_cannot_serve(capsys):
    teach([("a", 4), ("r", 4)], "r")
    write("other.csv", [("a", 8)], prefix="x")
    Path("other.labels.csv").write_text(LABELS + "50,55,behaviour,late\n")
    with np.load("shrug.npz") as arrays:
        np.savez("broken.npz", **{**arrays, "rows_0": arrays["rows_0"][::-1]})
    for line, message in {
        "analyse behaviour other.csv --out out --model shrug.npz": "other.csv: it has none of the columns",
        "analyse behaviour lesson.csv --out out --model broken.npz": "broken.npz: the model is damaged",
        "train behaviour other.csv --model late.npz": "other.csv: no label lies within it",
    }.items():
        assert camit(line) == 1
        assert message in capsys.readouterr().err
    assert not Path("late.npz").exists()
