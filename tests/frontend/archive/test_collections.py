"""Bringing videos into a collection, finding them, and deleting them."""

import numpy as np

from sessions.archive.models import Collection, Video
from sessions.models import Run, Take
from sessions.worker.jobs import execute
from tests.every_url import fetched
from tests.numbered_videos import FORMS, write_numbered
from tests.page_queries import page_queries
from tests.shelf import SQUARE, shelve, worked_off
from vision.io.video.sound import write_sound


def upload(client, collection, name, data, chunk_bytes=10**6, chunks=99):
    answer = client.post(
        f"{collection.get_absolute_url()}upload", {"name": name, "size": len(data), "fingerprint": "1"}
    )
    for _ in range(chunks):
        if (offset := answer.json().get("offset", len(data))) < len(data):
            answer = client.put(f"{answer.json()['take']}chunk/{offset}", data[offset : offset + chunk_bytes])
    return answer.json()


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
    assert fetched(rosa, video, "original") == data != fetched(rosa, video, "play")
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


def test_deleting_a_collection_leaves_no_row_and_no_file(rosa, collection, measured):
    folder = measured.take.folder
    rosa.post(f"{collection.get_absolute_url()}delete")
    assert not (folder.exists() or Take.objects.exists() or Collection.objects.exists())
