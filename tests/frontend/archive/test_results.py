"""What is shown and downloaded of a measured video."""

import csv
import io
import json
import zipfile

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from sessions.archive import timeline
from sessions.archive.stored import SPANS_NAME, Series
from tests.every_url import fetched
from tests.shelf import SQUARE, post_plan, shelve, worked_off
from vision.io.elan.reader import parse_eaf
from vision.io.elan.writer import write_eaf
from vision.io.tables.series import parse_series
from vision.io.video.reader import VideoReader
from vision.io.video.writer import write_pictures
from vision.results import Span


def test_the_table_the_player_and_the_annotated_video_have_the_same_frames(rosa, read):
    times_s = [each.time_s for each in VideoReader(read.take.upload_path)]
    post_plan(rosa, read, [SQUARE], then="measure", start_s=times_s[5], end_s=times_s[20])
    rosa.post(f"{worked_off(read).get_absolute_url()}annotated")
    video = worked_off(read)
    table = fetched(rosa, video, "series.csv")
    rows = list(csv.reader(io.StringIO(table.decode())))
    assert rows[1] == ["# video", "'=Ünsteady, late.mp4"]
    assert dict(zip(rows[10], rows[9], strict=True))["square_track_x"] == "px"
    assert [float(row[0]) for row in rows[11:]] == pytest.approx(times_s[5:21])
    assert len(parse_series(table)[0].times_s) == 16
    readings = [json.loads(line) for line in fetched(rosa, video, "readings/0").splitlines()]
    assert [each["time_s"] for each in readings] == times_s
    assert [each["frame"] for each in readings if each["boxes"]] == list(range(5, 21))
    (path := video.take.folder / "seen.mp4").write_bytes(fetched(rosa, video, "annotated.mp4"))
    assert [each.time_s + times_s[5] for each in VideoReader(path)] == pytest.approx(times_s[5:21], abs=1e-4)


def test_elan_tiers_come_onto_the_timeline_and_go_out_again_with_the_series(rosa, measured, tmp_path):
    def bring(data):
        file = SimpleUploadedFile("mine.eaf", data)
        return rosa.post(f"{measured.get_absolute_url()}tiers/add", {"file": file}, follow=True).text

    def exported():
        rosa.post(f"{measured.get_absolute_url()}elan")
        return zipfile.ZipFile(io.BytesIO(fetched(rosa, worked_off(measured), "elan.zip")))

    exported()
    phrase = Span(0.25, 1.5, "<i>Phrases", "Alap & jor")
    write_eaf(tmp_path / "mine.eaf", [phrase])
    for _ in range(2):
        assert "&lt;i&gt;Phrases" in bring((tmp_path / "mine.eaf").read_bytes())
    assert "“mine.eaf” was not imported" in bring(b"<html>")
    assert list(json.loads(fetched(rosa, measured, "stretch?start_s=1"))["tiers"].values()) == [
        [[0.25, 1.5, "Alap & jor"]]
    ]
    files = exported()
    eaf = files.read("=Ünsteady, late.eaf")
    assert phrase in parse_eaf(eaf)
    # It comes back with an addition to one of the site's own tiers.
    added = Span(0.5, 0.75, "video", "a cut that was missed")
    write_eaf(tmp_path / "mine.eaf", [*parse_eaf(eaf), added])
    bring((tmp_path / "mine.eaf").read_bytes())
    again = parse_eaf(exported().read("=Ünsteady, late.eaf"))
    assert sorted(span.label for span in again) == sorted(span.label for span in [*parse_eaf(eaf), added])
    assert "late-playable.mp4" in eaf.decode()
    assert b"square_qom" in b"".join(files.read(name) for name in files.namelist() if name.endswith(".xml"))


def test_two_hours_are_thinned_without_losing_a_peak_or_filling_a_gap(rosa, measured):
    times_s, qom = np.arange(180_000) / 25, np.zeros(180_000)
    qom[77_777], qom[100_000:110_000] = 0.9, np.nan
    measured.take.set(duration_s=7200, results_name="results-long")
    measured.results_folder.mkdir()
    (measured.results_folder / SPANS_NAME).write_text("[]")
    Series.write(measured.results_folder, "series", times_s, {"square_qom": qom})
    answer = fetched(rosa, measured, "stretch")
    least, most = json.loads(answer)["regions"][0]["lines"][""]
    assert (max(filter(None, most)), most.count(None), least.count(None)) == (0.9, 50, 50)
    assert len(answer) < 30_000
    assert rosa.get(f"{measured.get_absolute_url()}stretch?start_s=nan").status_code == 400
    many = [(second, second + 0.1, "beat") for second in range(7200)]
    assert timeline.within(many, 0, 7200) == [(0, 7199.1, "beat")]
    assert timeline.within(many, 10, 40) == many[10:40]


def test_a_motiongram_of_any_stretch_shows_when_and_where_something_moved(rosa, collection, tmp_path):
    def picture(frame):
        rgb = np.tile(np.random.default_rng(0).integers(60, 120, (64, 96, 1), np.uint8), 3)
        left = 70 + 2 * min(max(frame - 50, 0), 5)
        rgb[10:20, left : left + 8] = 255
        return frame / 10, rgb

    write_pictures(map(picture, range(100)), tmp_path / "dot.mp4")
    video = shelve(collection, tmp_path / "dot.mp4", regions=[SQUARE], options={"methods": ["difference"]})
    for start_s, end_s in ((0, 10), (4.5, 6.5)):
        for axis, share in (("x", 0.82), ("y", 0.23)):
            png = fetched(rosa, video, f"motiongram-{axis}.png?start_s={start_s}&end_s={end_s}")
            bright = np.asarray(Image.open(io.BytesIO(png))) > 150
            down, across = np.argwhere(bright).mean(axis=0) / bright.shape
            assert start_s + across * (end_s - start_s) == pytest.approx(5.35, abs=0.15)
            assert down == pytest.approx(share, abs=0.05)
