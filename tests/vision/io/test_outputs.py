import csv
import json
import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from vision import __version__
from vision.io.outputs import read_spans, remove_masks, write_mask, write_report
from vision.results import Report, Span


def test_unknown_is_empty_or_null_and_never_zero(tmp_path):
    series = {"time_s": [0, 1 / 30, 100.0], "mm": [math.nan, 0.0, -2.5], "posture": [None, "correct", "=A1"]}
    write_report(Report({"score": math.nan}, series, [], ["Too dark."]), tmp_path / "take")
    assert (tmp_path / "take" / "series.csv").read_text().splitlines() == [
        "time_s,mm,posture",
        "0,,",
        "0.033333,0,correct",
        "100,-2.5,'=A1",
    ]
    summary = json.loads((tmp_path / "take" / "summary.json").read_text())
    assert summary == {"score": None, "version": __version__, "warnings": ["Too dark."]}
    assert read_spans(tmp_path / "take" / "spans.csv") == []
    assert len(list((tmp_path / "take").iterdir())) == 3


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("=+-@'\",;\n\r\t aé手", min_size=1, max_size=6).filter(lambda text: text == text.strip()))
def test_any_label_is_no_formula_and_is_read_back_as_it_was(tmp_path_factory, label):
    folder, spans = tmp_path_factory.mktemp("report"), [Span(1.125, 2.5, "left", label, 0.75)]
    write_report(Report({}, {"time_s": []}, spans, []), folder)
    with (folder / "spans.csv").open(encoding="utf-8", newline="") as file:
        assert next(csv.DictReader(file))["label"][0] not in "=+-@"
    assert read_spans(folder / "spans.csv") == spans


def test_masks_are_written_by_row_and_only_they_are_removed(tmp_path):
    mask = np.array([[0, 1, 2]], np.uint8)
    write_mask(mask, tmp_path, 12)
    with Image.open(tmp_path / "masks" / "000012.png") as image:
        np.testing.assert_array_equal(image, mask)
    (tmp_path / "masks" / "figure.png").touch()
    remove_masks(tmp_path)
    assert [path.name for path in (tmp_path / "masks").iterdir()] == ["figure.png"]
