"""`camit analyse conducting` and `camit train conducting`, on simulated paths."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from camit_site.cli import main
from vision.io.tables.cells import write_table
from vision.simulate.conducting.paths import Passage, Style, perform


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def camit(line):
    return main(line.split())


def record(name, metre, seed=1):
    table = perform(seed, [Passage(5, metre, 100)], Style()).table(depth=False)
    write_table(Path(name), ["time_s", "x", "y"], np.column_stack([table.times_s, table.values]).tolist())
    return len(table.times_s)


def summary(stem):
    return json.loads(Path("out", stem, "summary.json").read_text())


def rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def test_writes_the_metre_the_beats_and_a_row_for_each_sample(capsys):
    samples = record("waltz.csv", "3/4")
    assert camit("analyse conducting waltz.csv --out out --section 5,3/4,120") == 0
    assert "3/4 at 100." in capsys.readouterr().out.replace("99.", "100.")
    assert summary("waltz")["main_fault"] == "too_slow"
    series, spans = rows("out/waltz/series.csv"), rows("out/waltz/spans.csv")
    assert (len(series), series[0]["tempo_bpm"], series[100]["metre"]) == (samples, "", "3/4")
    assert [row["label"] for row in spans[:5]] == ["3/4", "1", "2", "3", "3/4"]
    assert spans[1]["start_s"] == spans[1]["end_s"]


def test_corrected_spans_teach_a_pattern():
    record("shown.csv", "3/4")
    record("student.csv", "3/4", seed=2)
    camit("analyse conducting shown.csv --out out")
    Path("shown.labels.csv").write_text(Path("out/shown/spans.csv").read_text().replace("3/4", "Our waltz"))
    assert camit("train conducting shown.csv --model ours.npz") == 0
    assert camit("analyse conducting student.csv --out out --model ours.npz") == 0
    assert summary("student")["metre"] == "Our waltz"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time_s,x\n0,1\n", "no column y: its header (line 1)"),
        ("time_s,x,y\n1,0,0\n0,0,0\n", "line 3: time runs"),
    ],
)
def test_a_bad_table_is_named_with_its_line_and_the_rest_are_done(text, cause, capsys):
    Path("bad.csv").write_text(text)
    record("good.csv", "2/4")
    assert camit("analyse conducting bad.csv good.csv --out out") == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "bad.csv" in line
    assert cause in line
    assert summary("good")["metre"] == "2/4"
