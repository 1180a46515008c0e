import csv
import json

import numpy as np
import pytest

from camit_site.cli import main
from tests import mocap_files
from vision.io.outputs import write_report
from vision.movement.regions import Region
from vision.results import Report
from vision.simulate.performance import Performance

SHOW = Performance(seed=2, duration_s=45, together=0.95, follow_s=0.12, yaw_deg=40)
REGIONS = {"Left head": "head_1", "Right head": "head_2"}


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def measured(tmp_path):
    series = {"time_s": SHOW.times_s}
    for name, marker in REGIONS.items():
        series[f"{name}_track_x"] = series[f"{name}_track_y"] = SHOW.times_s**2
        series[f"{name}_steady_x"], series[f"{name}_steady_y"] = SHOW.path_px(marker, SHOW.times_s).T
    regions = [Region(name, {0: SHOW.box(marker)}, "head").as_json() for name, marker in REGIONS.items()]
    write_report(Report({"regions": regions}, series, [], []), tmp_path / "duo")
    return str(tmp_path / "duo")


@pytest.fixture
def capture(tmp_path):
    markers = SHOW.markers_m(np.arange(-1.5, 45, 0.02))
    (tmp_path / "duo.tsv").write_bytes(
        mocap_files.qualisys(markers, 1000 * np.array([*markers.values()]), 50)
    )
    return str(tmp_path / "duo.tsv")


def test_a_comparison_and_its_table_need_no_site(measured, capture, tmp_path, capsys):
    assert main(["study", "markers", capture]) == 0
    assert "100.0% seen  head_2" in capsys.readouterr().out
    markers = [f"--marker={name}={marker}" for name, marker in REGIONS.items()]
    assert main(["study", "mocap", measured, capture, "--out", str(tmp_path / "out"), *markers]) == 0
    assert json.loads((tmp_path / "out/summary.json").read_text())["lag_s"] == pytest.approx(1.5, abs=0.01)
    assert [row["region"] for row in rows(tmp_path / "out/agreement.csv")] == list(REGIONS)
    assert main(["study", "table", str(tmp_path / "out"), "--out", str(tmp_path / "table.csv")]) == 0
    (row,) = rows(tmp_path / "table.csv")
    assert (row["kind"], row["method"], row["cases"]) == ("head", "track", "2")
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
