"""Regions, and the run that measures them."""

import json
from dataclasses import replace

import numpy as np
import pytest

from sessions.archive import runs
from sessions.archive.models import Video
from sessions.archive.results import boxes_of, series_of, spans_of
from sessions.models import Run
from sessions.runs.claim import Claim
from sessions.worker import sweeper
from tests.every_url import fetched
from tests.shelf import SQUARE, post_plan, shelve, worked_off
from vision.errors import CamitError
from vision.io.video.reader import VideoReader
from vision.movement import api as movement
from vision.movement.api import Box, Region
from vision.simulate.concert.performance import Performance

SHOW = Performance(seed=1, duration_s=6, fps=12.5, size=(240, 160), pans=((0.5, 1.5, 12, 0),))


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
    assert video.studies.get().options == {"regions": ["Head_1", "body_2"]}
    assert "Head_1 was lost" in " ".join(take.warnings)
    assert "Head_1" in [line["name"] for line in json.loads(fetched(rosa, video, "stretch"))["faults"]]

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
