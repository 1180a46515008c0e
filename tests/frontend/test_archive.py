"""Collections and videos, through their pages and the worker's jobs."""

import csv
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from sessions.archive import runs, timeline
from sessions.archive.models import Collection, Video, holder_of
from sessions.archive.results import boxes_of, series_of, spans_of
from sessions.archive.stored import SPANS_NAME, Series
from sessions.models import Run, Take
from sessions.runs.claim import Claim
from sessions.worker import sweeper
from sessions.worker.jobs import execute
from tests.every_url import body
from tests.numbered_videos import FORMS, write_numbered
from tests.page_queries import page_queries
from tests.shelf import SQUARE, shelve, worked_off
from vision.errors import CamitError
from vision.io.elan.reader import parse_eaf
from vision.io.elan.writer import write_eaf
from vision.io.tables.series import parse_series
from vision.io.video.reader import VideoReader
from vision.io.video.sound import write_sound
from vision.io.video.writer import write_pictures
from vision.movement import api as movement
from vision.movement.api import Box, Region
from vision.results import Span
from vision.simulate.concert.performance import Performance

SHOW = Performance(seed=1, duration_s=6, fps=12.5, size=(240, 160), pans=((0.5, 1.5, 12, 0),))


@pytest.fixture
def rosa(cast):
    return cast.rosa.client


@pytest.fixture
def collection(cast):
    return Collection.objects.create(student=holder_of(cast.rosa), title="Rāga recitals", notes="From Pune")


@pytest.fixture
def read(collection, tmp_path):
    """Its frames come unevenly, and the first of them late."""
    times_ms = [500 + each for each in FORMS["variable.mp4"]["times_ms"]]
    return shelve(collection, write_numbered(tmp_path / "=Ünsteady, late.mp4", times_ms, sound="aac"))


@pytest.fixture
def measured(read, rosa):
    assert post_plan(rosa, read, [SQUARE], then="measure").json() == {}
    return worked_off(read)


def post_plan(client, video, regions, **fields):
    plan = {"regions": json.dumps(regions), "methods": movement.METHODS, "alpha": 0.4, "threshold": 12}
    return client.post(f"{video.get_absolute_url()}regions/", plan | fields)


def upload(client, collection, name, data, chunk_bytes=10**6, chunks=99):
    answer = client.post(
        f"{collection.get_absolute_url()}upload", {"name": name, "size": len(data), "fingerprint": "1"}
    )
    for _ in range(chunks):
        if (offset := answer.json().get("offset", len(data))) < len(data):
            answer = client.put(f"{answer.json()['take']}chunk/{offset}", data[offset : offset + chunk_bytes])
    return answer.json()


def get(client, video, path, **options):
    return body(client.get(video.get_absolute_url() + path, **options))


def test_an_upload_goes_on_where_it_stopped_and_is_kept_unchanged_and_only_once(rosa, collection, tmp_path):
    data = write_numbered(tmp_path / "late.ts", **FORMS["late.ts"]).read_bytes()
    assert upload(rosa, collection, "late.ts", data, 1000, chunks=2)["offset"] == 2000
    assert "Partly uploaded" in rosa.get(collection.get_absolute_url()).text
    assert upload(rosa, collection, "late.ts", data, chunks=0)["offset"] == 2000
    page = upload(rosa, collection, "late.ts", data)["url"]
    execute(Run.objects.get().pk)
    again = upload(rosa, collection, "late.ts", data, chunks=0)
    assert (again["url"], again["offset"]) == (page, len(data))
    video = Video.objects.get()
    assert get(rosa, video, "original") == data != get(rosa, video, "play")
    assert "This page plays a copy, because" in rosa.get(page, follow=True).text


def test_what_has_no_picture_is_refused_by_name_and_not_kept(rosa, collection, tmp_path, settings):
    write_sound([(0, np.zeros(4800, np.float32))], tmp_path / "song.mp4", 1)
    other = write_numbered(tmp_path / "other.mp4")
    for name, data, why in [
        ("song.mp4", (tmp_path / "song.mp4").read_bytes(), "it has no picture"),
        ("notes.mov", b"Not a video at all", "it cannot be read as a video"),
        ("list.mp4", f"ffconcat version 1.0\nfile '{other}'\n".encode(), "was not added"),
        ("song.wav", b"RIFF", "is not a video"),
    ]:
        error = upload(rosa, collection, name, data)["error"]
        assert f"“{name}”" in error
        assert why in error
    assert not Take.objects.exists()
    assert not list(settings.MEDIA_DIR.glob("takes/*"))


def test_a_damaged_video_gives_what_is_readable_and_says_where_it_stops(rosa, collection, tmp_path):
    path = write_numbered(tmp_path / "torn.mp4", container={"movflags": "+faststart"})
    path.write_bytes(path.read_bytes()[:-300])
    video = shelve(collection, path, regions=[SQUARE])
    assert 10 < video.frame_count == video.take.summary["frames"] < 30
    assert "readable up to" in rosa.get(video.get_absolute_url()).text


def test_a_teachers_research_is_not_practice_and_is_theirs_alone(cast, tmp_path):
    cast.clara.client.post("/collections/", {"title": "My study"})
    video = shelve(Collection.objects.get(), write_numbered(tmp_path / "a.mp4"), regions=[SQUARE])
    assert cast.clara.client.get(f"/takes/{video.pk}/", follow=True).status_code == 200
    assert "Uploads" not in cast.clara.client.get("/").text
    assert not Take.objects.filter(student__in=cast.clara.students.all()).exists()
    for other in (cast.franz, cast.rosa, cast.amara):
        assert other.client.get(f"/takes/{video.pk}/series.csv").status_code == 404
        assert "My study" not in other.client.get("/collections/?q=study").text


def test_search_needs_every_word_whatever_its_case_and_accents(rosa, collection, read):
    rosa.post(f"{read.get_absolute_url()}describe", {"title": "Evening", "notes": "Sitar and <b>tabla</b>"})
    for words, finds in {"TABLA raga": True, "unsteady": True, "tabla flute": False, "%": False}.items():
        assert (read.get_absolute_url() in rosa.get("/collections/", {"q": words}).text) == finds, words
    assert "&lt;b&gt;tabla" in rosa.get(collection.get_absolute_url(), {"q": "sitar"}).text
    assert collection.get_absolute_url() in rosa.get("/collections/?q=pune").text


def test_a_longer_shelf_takes_no_more_queries(rosa, collection, measured, tmp_path):
    paths = {"all": "/collections/?q=raga", "one": collection.get_absolute_url()}
    few = page_queries({"rosa": rosa}, paths)
    for name in "ab":
        shelve(collection, write_numbered(tmp_path / f"{name}.mp4"))
    assert page_queries({"rosa": rosa}, paths) == few
    rosa.post(f"{collection.get_absolute_url()}measure")
    names = [worked_off(each).take.summary["regions"][0]["name"] for each in collection.videos.all()]
    assert sorted(names) == ["all", "all", "square"]


def test_a_box_is_put_on_the_frame_that_is_showing_and_cut_to_the_picture(rosa, read):
    times_s = [each.time_s for each in VideoReader(read.take.upload_path)]
    box = {"time_s": times_s[8] - 0.001, "x": 100, "y": -10, "w": 50, "h": 30}
    post_plan(rosa, read, [{"name": " Left ", "boxes": [box]}])
    (region,) = Video.objects.get().regions
    assert region["name"] == "Left"
    assert region["boxes"] == [{"time_s": times_s[7], "x": 100, "y": 0, "w": 28, "h": 20}]


def test_a_bad_plan_is_refused_in_words_and_loses_nothing(rosa, read):
    post_plan(rosa, read, [SQUARE])
    outside = SQUARE | {"boxes": [SQUARE["boxes"][0] | {"x": 500}]}
    for regions, fields, why in [
        ([SQUARE, SQUARE | {"name": "Square "}], {}, "two regions are named"),
        ([SQUARE | {"name": ""}], {}, "name must be"),
        ([outside], {}, "at least 4 pixels"),
        ([{"name": 5}], {}, "needs a name"),
        ({"a": 1}, {}, "Enter a list"),
        ([], {"start_s": 60}, "holds no frame"),
        ([], {"start_s": 1, "end_s": 0.5}, "end after it starts"),
        ([], {"alpha": "nan"}, "Alpha"),
        ([], {"methods": []}, "at least one"),
        ([], {"methods": ["track"]}, "needs a region"),
    ]:
        assert why in post_plan(rosa, read, regions, then="measure", **fields).json()["error"]
    assert (Video.objects.get().regions, Run.objects.active().count()) == ([SQUARE], 0)


def test_proposals_join_what_is_drawn_and_their_failure_leaves_the_editor_open(rosa, read, monkeypatch):
    def two_heads(rgb, time_s):
        return [Region(f"head_{n}", {time_s: Box(x, 40, 40, 40)}, "head") for n, x in ((2, 10), (1, 80))]

    def no_weights(rgb, time_s):
        raise CamitError("the models could not be fetched")

    for propose, said in ((two_heads, "head_2"), (no_weights, "as the models could not be fetched")):
        monkeypatch.setattr(movement, "propose_regions", propose)
        post_plan(rosa, read, [SQUARE | {"name": "head_1"}], then="propose", time_s=1)
        page = rosa.get(worked_off(read).get_absolute_url(), follow=True).text
        assert said in page
        assert 'id="plan"' in page
        assert page.count('"kind": "head"') == (2 if propose is two_heads else 1)


def test_the_table_the_player_and_the_annotated_video_have_the_same_frames(rosa, read):
    times_s = [each.time_s for each in VideoReader(read.take.upload_path)]
    post_plan(rosa, read, [SQUARE], then="measure", start_s=times_s[5], end_s=times_s[20])
    rosa.post(f"{worked_off(read).get_absolute_url()}annotated")
    video = worked_off(read)
    table = get(rosa, video, "series.csv")
    rows = list(csv.reader(io.StringIO(table.decode())))
    assert rows[1] == ["# video", "'=Ünsteady, late.mp4"]
    assert dict(zip(rows[10], rows[9], strict=True))["square_track_x"] == "px"
    assert [float(row[0]) for row in rows[11:]] == pytest.approx(times_s[5:21])
    assert len(parse_series(table)[0].times_s) == 16
    readings = [json.loads(line) for line in get(rosa, video, "readings/0").splitlines()]
    assert [each["time_s"] for each in readings] == times_s
    assert [each["frame"] for each in readings if each["boxes"]] == list(range(5, 21))
    (path := video.take.folder / "seen.mp4").write_bytes(get(rosa, video, "annotated.mp4"))
    assert [each.time_s + times_s[5] for each in VideoReader(path)] == pytest.approx(times_s[5:21], abs=1e-4)


def test_elan_tiers_come_onto_the_timeline_and_go_out_again_with_the_series(rosa, measured, tmp_path):
    def bring(data):
        file = SimpleUploadedFile("mine.eaf", data)
        return rosa.post(f"{measured.get_absolute_url()}tiers/add", {"file": file}, follow=True).text

    def exported():
        rosa.post(f"{measured.get_absolute_url()}elan")
        return zipfile.ZipFile(io.BytesIO(get(rosa, worked_off(measured), "elan.zip")))

    exported()
    phrase = Span(0.25, 1.5, "<i>Phrases", "Alap & jor")
    write_eaf(tmp_path / "mine.eaf", [phrase])
    for _ in range(2):
        assert "&lt;i&gt;Phrases" in bring((tmp_path / "mine.eaf").read_bytes())
    assert "“mine.eaf” was not imported" in bring(b"<html>")
    assert list(json.loads(get(rosa, measured, "stretch?start_s=1"))["tiers"].values()) == [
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


def test_going_on_from_a_correction_keeps_the_past_and_agrees_with_measuring_afresh(
    rosa, collection, tmp_path, monkeypatch
):
    def results():
        video = worked_off(Video.objects.get())
        series = {name: np.array(values) for name, values in series_of(video).columns.items()}
        spans = spans_of(video)
        return series, np.array(boxes_of(video).sides), spans, video.take

    replace(SHOW, hidden_s=((3, 6),)).write(path := tmp_path / "duo.mp4", sound=False)
    regions = [Region(name, {0: SHOW.box(name.lower())}).as_json() for name in ("Head_1", "body_2")]
    video = shelve(collection, path)
    post_plan(rosa, video, regions, then="measure")
    before, _, _, take = results()
    assert "Head_1 was lost" in " ".join(take.warnings)
    assert "Head_1" in [line["name"] for line in json.loads(get(rosa, video, "stretch"))["faults"]]

    box = dict(zip("xywh", SHOW.box("head_2", 4), strict=True))
    assert (
        rosa.post(f"{video.get_absolute_url()}correct", {"name": "Head_1", "time_s": 4.01, **box}).json()
        == {}
    )
    read_from_s, frames = [], movement.frames
    monkeypatch.setattr(movement, "frames", lambda *given: read_from_s.append(given[1]) or frames(*given))
    after, boxes, spans, take = results()
    assert read_from_s == [pytest.approx(2)]
    assert all(np.array_equal(after[name][:50], before[name][:50], equal_nan=True) for name in before)
    assert after["Head_1_track_x"][50:] == pytest.approx(
        SHOW.path_px("head_2", SHOW.times_s[50:])[:, 0], abs=2
    )

    seen = before["Head_1_flow_x"][np.isfinite(before["Head_1_flow_x"])]
    assert len(seen) < 40
    assert after["Head_1_flow_x"][50] == pytest.approx(seen[-1])

    runs.start_step(Video.objects.get(), Run.Job.MEASURE)
    afresh, fresh_boxes, fresh_spans, fresh_take = results()
    for name, values in afresh.items():
        # The camera's movement is judged by the frames before, so a frame or two may differ.
        if "flow" in name:
            values = values - values[51] + after[name][51]
        alike = np.isclose(after[name], values, rtol=0, atol=0.02 if "qom" in name else 1, equal_nan=True)
        assert alike[50:].mean() > 0.85, name
    assert np.abs(boxes - fresh_boxes)[50:].max() <= 3
    assert (spans, take.warnings) == (fresh_spans, fresh_take.warnings)
    assert take.summary["regions"][0]["tracked_share"] == fresh_take.summary["regions"][0]["tracked_share"]


def test_a_cancelled_run_leaves_the_last_results_and_says_that_they_are_old(rosa, measured, monkeypatch):
    def cancel_midway(claim, share):
        rosa.post(f"{measured.get_absolute_url()}cancel")

    post_plan(rosa, measured, [SQUARE | {"name": "other"}], then="measure")
    monkeypatch.setattr(Claim, "report", cancel_midway)
    video = worked_off(measured)
    assert [path.name for path in video.take.folder.glob("results-*")] == [measured.take.results_name]
    assert "have changed since this was measured" in rosa.get(video.get_absolute_url()).text


def test_a_run_whose_worker_died_is_done_again_and_leaves_nothing_behind(rosa, read):
    post_plan(rosa, read, [SQUARE], then="measure")
    Run.objects.claim(Run.objects.last().pk, "gone")
    (read.take.folder / "results-half").mkdir()
    sweeper.release("gone", crashed=True)
    video = worked_off(read)
    assert [path.name for path in video.take.folder.glob("results-*")] == [video.take.results_name]
    assert video.take.summary["regions"][0]["name"] == "square"


def test_two_hours_are_thinned_without_losing_a_peak_or_filling_a_gap(rosa, measured):
    times_s, qom = np.arange(180_000) / 25, np.zeros(180_000)
    qom[77_777], qom[100_000:110_000] = 0.9, np.nan
    measured.take.set(duration_s=7200, results_name="results-long")
    measured.results_folder.mkdir()
    (measured.results_folder / SPANS_NAME).write_text("[]")
    Series.write(measured.results_folder, "series", times_s, {"square_qom": qom})
    answer = get(rosa, measured, "stretch")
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
            png = get(rosa, video, f"motiongram-{axis}.png?start_s={start_s}&end_s={end_s}")
            bright = np.asarray(Image.open(io.BytesIO(png))) > 150
            down, across = np.argwhere(bright).mean(axis=0) / bright.shape
            assert start_s + across * (end_s - start_s) == pytest.approx(5.35, abs=0.15)
            assert down == pytest.approx(share, abs=0.05)


def test_deleting_a_collection_leaves_no_row_and_no_file(rosa, collection, measured):
    folder = measured.take.folder
    rosa.post(f"{collection.get_absolute_url()}delete")
    assert not (folder.exists() or Take.objects.exists() or Collection.objects.exists())
