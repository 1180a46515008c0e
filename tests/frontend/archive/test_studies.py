import csv
import io
import zipfile

import pytest
from django.urls import reverse

from sessions.archive.studies import runs
from sessions.archive.studies.following import follow_measuring
from sessions.worker.jobs import execute
from tests.every_url import fetched
from tests.page_queries import page_queries
from tests.studies import LAG_S, REGIONS, capture_bytes, measured_video, store_measurements, studied_video
from vision.io.elan.reader import parse_eaf

TOGETHER = {"regions": list(REGIONS), "measure": "speed", "method": "track"}
TOGETHER |= {"window_s": 8, "max_lag_s": 1, "start_s": 0}


def upload(client, video, data, name="duo.tsv"):
    """In two chunks, of which the first comes twice."""
    begun = client.post(
        reverse("upload-capture", args=[video.pk]), {"name": name, "size": len(data), "fingerprint": "f"}
    )
    chunks, half = begun.json()["take"] + "chunk/", len(data) // 2
    for offset, chunk in [(0, data[:half]), (0, data[:half]), (half, data[half:])]:
        position = client.put(f"{chunks}{offset}", chunk, "application/octet-stream").json()
    assert position["offset"] == len(data)


def rows(answer):
    return list(csv.DictReader(io.StringIO(answer.content.decode())))


def test_a_file_is_uploaded_paired_compared_and_downloaded(cast, work_off):
    client, video = cast.rosa.client, measured_video(cast.rosa)
    page = reverse("motion-capture", args=[video.pk])
    upload(client, video, capture_bytes())
    assert "Reading the motion capture" in client.get(page).text
    work_off(video.take)
    assert ">head_2</option>" in client.get(page).text
    assert "at least one region" in client.post(page, {"bandwidth_s": 1}).text
    client.post(page, {"marker_1": "head_2", "bandwidth_s": 0.5})
    work_off(video.take)
    assert "&lt;b&gt;Right" in client.get(page).text and "<b>Right" not in client.get(page).text
    (row,) = rows(client.get(reverse("study-table", args=[video.pk, "compare", "agreement"])))
    assert (row["marker"], row["bandwidth_s"], row["view_from"]) == ("head_2", "0.5", "fit")
    assert float(row["lag_s"]) == pytest.approx(LAG_S, abs=0.02) and float(row["r_overall"]) > 0.99
    curves = client.get(
        reverse("study-curves", args=[video.pk, "compare"]), {"from_s": 10, "to_s": 12, "pair": 9}
    ).json()
    assert (curves["times_s"][0], curves["times_s"][-1], set(curves["lines"])) == (
        10,
        12,
        {"track_x", "track_y", "track_overall"},
    )


def test_a_view_is_tried_kept_and_fitted_again(cast, work_off):
    client, video = cast.rosa.client, studied_video(cast.rosa)
    url, behind = (
        reverse("capture-view", args=[video.pk]),
        {"up": "z", "turn_deg": -140, "tilt_deg": 0, "roll_deg": 0},
    )
    assert client.get(url, behind).json()["r"][0] < -0.9
    assert client.get(url, behind | {"turn_deg": "nan"}).status_code == 400

    def second_pair(address, form):
        client.post(address, form)
        work_off(video.take)
        pair = video.studies.get(job="compare").summary["pairs"][1]
        return pair["view_from"], pair["methods"]["track"]["r_x"] > 0

    assert second_pair(f"{url}?pair=1", behind) == ("you", False)
    again = {"marker_0": "head_1", "marker_1": "head_2", "bandwidth_s": 2}
    assert second_pair(reverse("motion-capture", args=[video.pk]), again) == ("you", False)
    assert second_pair(f"{url}?pair=1", {"fit": ""}) == ("fit", True)
    assert len(list(video.take.folder.glob("compare-*"))) == 1


def test_a_bad_file_loses_nothing_and_a_good_one_replaces_all(cast, work_off):
    client, video = cast.rosa.client, studied_video(cast.rosa)
    huge = {"name": "a", "size": 10**12, "fingerprint": "f"}
    assert "larger than" in client.post(reverse("upload-capture", args=[video.pk]), huge).json()["error"]
    upload(client, video, b"not a capture at all", "notes.txt")
    work_off(video.take)
    page = client.get(reverse("motion-capture", args=[video.pk])).text
    assert "“notes.txt” cannot be read" in page and "How well they agree" in page
    assert len(list(video.take.folder.glob("motion-capture-*"))) == 1
    upload(client, video, capture_bytes(), "again.tsv")
    work_off(video.take)
    assert [capture.name for capture in video.captures.all()] == ["again.tsv"]
    assert [study.job for study in video.studies.all()] == ["coordinate"]
    client.post(reverse("delete-capture", args=[video.captures.get().pk]))
    assert not [*video.take.folder.glob("motion-capture-*"), *video.take.folder.glob("compare-*")]


def test_who_leads_is_said_and_a_failed_or_cancelled_run_keeps_it(cast, work_off):
    client, video = cast.rosa.client, measured_video(cast.rosa)
    page = reverse("together", args=[video.pk])
    assert "half the window" in client.post(page, TOGETHER | {"max_lag_s": 5}).text
    client.post(page, TOGETHER)
    work_off(video.take)
    assert "Left head leads" in client.get(page).text
    client.post(page, TOGETHER | {"start_s": 40})
    work_off(video.take)
    assert "too little for a window" in client.get(page).text
    client.post(page, TOGETHER | {"window_s": 4})
    client.post(reverse("cancel-study", args=[video.pk, "coordinate"]))
    execute(runs.latest_run(video, "coordinate").pk)
    (row,) = rows(client.get(reverse("study-table", args=[video.pk, "coordinate", "pairs"])))
    assert (row["leader"], row["window_s"]) == ("Left head", "8")
    video.take.set(summary=video.take.summary | {"units": {}})
    client.post(reverse("elan", args=[video.pk]))
    work_off(video.take)
    with zipfile.ZipFile(io.BytesIO(fetched(client, video, "elan.zip"))) as files:
        (span,) = parse_eaf(files.read("duo-0.eaf"))
    assert (span.track, span.label) == (" and ".join(REGIONS), "Left head first")
    assert span.end_s - span.start_s > 25


def test_studies_follow_a_measuring_unless_they_would_need_a_choice(cast):
    def follow(regions):
        video.take.summary["regions"] = regions
        video.take.runs.all().delete()
        follow_measuring(video)
        return {run.job: run.options for run in video.take.runs.all()}

    video = studied_video(cast.rosa)
    left, right = video.take.summary["regions"]
    compared = video.studies.get(job="compare").options
    assert follow([left, right]) == {"coordinate": {"regions": list(REGIONS)}, "compare": compared}
    bodies = [{"name": name, "kind": "upper_body"} for name in "ab"]
    assert follow([left, *bodies]) == {"coordinate": {"regions": ["a", "b"]}}
    assert follow([left, bodies[0]]) == {}
    video.studies.filter(job="coordinate").update(options=TOGETHER)
    assert follow([left, right, *bodies])["coordinate"] == TOGETHER
    assert follow([left, *bodies]) == {}
    runs.start(video, "compare", {"capture": 0}, "capture")
    video.take.summary["regions"] = [left, right]
    follow_measuring(video)
    assert runs.latest_run(video, "compare").job == "capture"


def test_the_collections_table_leaves_out_what_was_measured_again(cast):
    client, video = cast.rosa.client, studied_video(cast.rosa)
    collection = video.collection
    paths = {"agreement": reverse("agreement", args=[collection.pk])}
    few = page_queries({"rosa": client}, paths)
    studied_video(cast.rosa, collection)
    assert page_queries({"rosa": client}, paths) == few
    medians = reverse("agreement-medians", args=[collection.pk])
    assert [(row["kind"], row["method"], row["cases"]) for row in rows(client.get(medians))] == [
        ("head", "track", "4")
    ]
    store_measurements(video, "results-1")
    assert len(rows(client.get(reverse("agreement-cases", args=[collection.pk])))) == 2
    assert "Left out" in client.get(paths["agreement"]).text
    assert "measured again" in client.get(reverse("together", args=[video.pk])).text
