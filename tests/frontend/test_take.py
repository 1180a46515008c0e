import gzip
import json

import pytest

from frontend.views import files
from tests.every_url import body


@pytest.fixture
def video(done_take):
    return (done_take.folder / done_take.results_name / done_take.replay_name).read_bytes()


def test_the_replay_is_served_a_piece_at_a_time(cast, done_take, video, monkeypatch):
    def get(wanted):
        return cast.clara.client.get(f"{done_take.get_absolute_url()}replay.mp4", headers={"Range": wanted})

    assert (get("").status_code, get("").content) == (200, video)
    monkeypatch.setattr(files, "PIECE_BYTES", 1000)
    size = len(video)
    for wanted, start, end in [
        ("0-", 0, 1000),
        ("5-9", 5, 10),
        ("-7", size - 7, size),
        ("9-99999999", 9, 1009),
    ]:
        answer = get(f"bytes={wanted}")
        assert (answer.status_code, answer.content) == (206, video[start:end])
        assert answer["Content-Range"] == f"bytes {start}-{end - 1}/{size}"
    assert get(f"bytes={size}-").status_code == get("bytes=9-5").status_code == 416
    assert get("").streaming
    assert body(get("")) == body(get("bytes=x")) == video


def test_a_download_is_taken_up_where_it_broke_off_unless_it_has_changed(cast, done_take, monkeypatch):
    monkeypatch.setattr(files, "PIECE_BYTES", 100)
    url = f"{done_take.get_absolute_url()}series.csv"
    table = (done_take.folder / done_take.results_name / "series.csv").read_bytes()
    whole = cast.clara.client.get(url)
    assert (body(whole), int(whole["Content-Length"])) == (table, len(table))
    head = cast.clara.client.head(url)
    assert (head.streaming, head["Content-Length"]) == (False, whole["Content-Length"])
    for version, rest in {whole["ETag"]: table[150:], '"another"': table}.items():
        assert body(cast.clara.client.get(url, headers={"Range": "bytes=150-", "If-Range": version})) == rest


def test_readings_come_in_chunks(cast, done_take):
    url = f"{done_take.get_absolute_url()}readings/"
    readings = [
        json.loads(line) for line in gzip.decompress(cast.clara.client.get(f"{url}0").content).split()
    ]
    assert len(readings) == done_take.summary["frames"]
    assert {mark["track"] for mark in readings[-1]["marks"]} == {"left", "right"}
    assert cast.clara.client.get(f"{url}1").status_code == 404
    assert cast.clara.client.get(url + "9" * 400).status_code == 404


def test_the_page_names_the_one_thing_to_work_on(cast, new_take, work_off, lesson_packets):
    take = work_off(new_take(b"".join(lesson_packets[:70])))
    page = cast.amara.client.get(take.get_absolute_url()).text
    assert f"Score {take.score:.0f} out of 100" in page
    assert "Keep your left wrist up" in page


def test_a_take_with_no_score_says_why(cast, new_take, work_off, lesson_packets):
    take = work_off(new_take(lesson_packets[0]))
    assert take.score is None
    assert take.summary["no_score_reason"] in cast.amara.client.get(take.get_absolute_url()).text


def test_deleting_a_take_removes_its_files(cast, done_take):
    cast.clara.client.post(f"{done_take.get_absolute_url()}delete")
    assert not done_take.folder.exists()
    assert not cast.amara.student.takes.exists()


def test_a_failed_replay_can_be_tried_again_after_a_pattern_was_taught(cast, done_take, work_off):
    done_take.set(replay_name="")
    done_take.runs.create(job="replay", state="failed", error="the disk was full")
    done_take.runs.create(job="pattern", state="done")
    assert "disk was full" in cast.clara.client.get(done_take.get_absolute_url()).text
    cast.clara.client.post(f"{done_take.get_absolute_url()}retry")
    assert work_off(done_take).replay_name
