import csv
import json

import pytest

from camit_site.cli import main
from tests.studies import REGIONS, capture_bytes, write_measurements


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def measured(tmp_path):
    write_measurements(tmp_path / "duo")
    return str(tmp_path / "duo")


@pytest.fixture
def capture(tmp_path):
    (tmp_path / "duo.tsv").write_bytes(capture_bytes())
    return str(tmp_path / "duo.tsv")


def test_a_comparison_and_its_table_need_no_site(measured, capture, tmp_path, capsys):
    assert main(["study", "markers", capture]) == 0
    assert "100.0% seen  head_2" in capsys.readouterr().out
    markers = [f"--marker={name}={marker}" for name, marker in REGIONS.items()] + ["--upper-body=Left head"]
    assert main(["study", "mocap", measured, capture, "--out", str(tmp_path / "out"), *markers]) == 0
    assert json.loads((tmp_path / "out/summary.json").read_text())["lag_s"] == pytest.approx(1.5, abs=0.01)
    assert [row["region"] for row in rows(tmp_path / "out/agreement.csv")] == list(REGIONS)
    assert main(["study", "table", str(tmp_path / "out"), "--out", str(tmp_path / "table.csv")]) == 0
    row, other = rows(tmp_path / "table.csv")
    assert (row["kind"], row["method"], row["cases"], other["kind"]) == ("head", "track", "1", "upper_body")
    assert float(row["median_r_overall"]) > 0.99


def test_the_ensemble_needs_no_site(measured, tmp_path, capsys):
    assert main(["study", "ensemble", measured, "--out", str(tmp_path / "out")]) == 0
    assert "Left head leads, by about 0.1" in capsys.readouterr().out
    (pair,) = rows(tmp_path / "out/pairs.csv")
    assert (pair["leader"], pair["window_s"], pair["boxes_overlap"]) == ("Left head", "10", "0")


def test_mistakes_get_one_line_and_lose_nothing(measured, capture, tmp_path, capsys):
    out, before = str(tmp_path / "out"), (tmp_path / "duo/summary.json").read_bytes()
    for arguments, cause in [
        (["ensemble", measured, "--out", measured], "would be lost"),
        (["ensemble", measured, "--out", out, "--window", "nan"], "window"),
        (["ensemble", capture, "--out", out], "duo.tsv: it has no column time_s"),
        (["mocap", measured, capture, "--out", out], "--marker"),
        (["mocap", measured, capture, "--out", out, "--marker", "Left head=nose"], "no one marker 'nose'"),
        (["mocap", measured, capture, "--out", out, "--view", "Left head=9"], "--view"),
        (["markers", out], "No such file"),
        (["table", measured, "--out", out], "not a folder that"),
    ]:
        assert main(["study", *arguments]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line
    assert (tmp_path / "duo/summary.json").read_bytes() == before
