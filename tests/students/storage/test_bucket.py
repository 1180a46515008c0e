"""Media in a real S3-compatible server. Each visit, request and run stands for another machine."""

import shutil
import time
from dataclasses import replace

import pytest

from sessions.footage import uploads
from sessions.live.streams import TakeStream
from sessions.models import Run, Take
from sessions.runs import lifecycle
from sessions.worker.jobs import execute
from students.storage import api as storage
from students.storage import bucket, cache, upkeep
from students.storage.visit import Visit
from tests.running_site import eventually
from vision.io.packets.recording import read_packets

pytestmark = pytest.mark.usefixtures("bucket_media")


@pytest.fixture
def take(cast):
    return Take.objects.create(student=cast.amara.student, made_by=cast.clara, state=Take.State.RECORDING)


@pytest.fixture
def fetched(monkeypatch):
    names, fetch = [], bucket.fetch
    monkeypatch.setattr(bucket, "fetch", lambda name, *rest: (names.append(name), fetch(name, *rest)))
    return names


def write(take, **files):
    with storage.visit():
        take.folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (take.folder / name).write_bytes(data)


def away(*_):
    raise OSError(5, "the media store does not answer")


def everything():
    return [*bucket.listing("takes"), *bucket.listing("students"), *bucket.listing("pieces")]


def test_only_what_is_opened_is_fetched_and_only_once(take, fetched):
    write(take, small=b"abc", large=bytes(range(256)) * 1000, empty=b"")
    with storage.visit():
        assert {path.name: path.stat().st_size for path in take.folder.glob("*")} == {
            "small": 3,
            "large": 256_000,
            "empty": 0,
        }
        assert storage.read(take.folder / "large", 257, 260) == b"\1\2\3"
        assert (take.folder / "small").read_bytes() == b"abc"
        (take.folder / "large").unlink()
    with storage.visit():
        assert (take.folder / "small").read_bytes() == b"abc" and not (take.folder / "large").exists()
    assert fetched == [f"takes/{take.pk}/small"]
    write(take, small=b"xyz")
    with storage.visit():
        assert (take.folder / "small").read_bytes() == b"xyz"


def test_a_file_grows_on_one_machine_after_another_without_being_fetched(take, fetched):
    write(take, log=b"")
    for piece in (b"one ", b"two ", b"three"):
        with storage.visit(), (take.folder / "log").open("ab") as file:
            file.write(piece)
    assert not fetched
    with storage.visit():
        assert (take.folder / "log").read_bytes() == b"one two three"
    write(take, log=b"whole")
    assert everything() == [f"takes/{take.pk}/log"]
    with storage.visit(), (take.folder / "log").open("ab") as file:
        file.write(b" and more")
    with storage.visit():
        assert (take.folder / "log").read_bytes() == b"whole and more"


def test_a_request_reads_any_stretch_of_a_large_file_in_pieces_without_fetching_it(
    take, fetched, monkeypatch
):
    monkeypatch.setattr("students.storage.visit.LARGE_BYTES", 10)
    monkeypatch.setattr(bucket, "_PIECE_BYTES", 7)
    data = bytes(range(40))
    write(take, video=b"")
    for start, end in ((0, 3), (3, 30), (30, 40)):
        with storage.visit(), (take.folder / "video").open("ab") as file:
            file.write(data[start:end])
    with storage.visit():
        for start, end in ((0, 1), (2, 4), (3, 10), (9, 31), (39, 40)):
            assert storage.read(take.folder / "video", start, end) == data[start:end]
        storage.current.get().is_hurried = True
        with (take.folder / "video").open("rb") as file:
            file.seek(-35, 2)
            assert (file.tell(), file.read()) == (5, data[5:])
    assert not fetched


def test_a_copy_of_what_was_never_fetched_is_not_saved_as_zeros(take):
    write(take, original=b"abc")
    with pytest.raises(OSError, match="had not been fetched"), storage.visit():
        shutil.move(str(take.folder / "original"), str(take.folder / "moved"))
    assert everything() == [f"takes/{take.pk}/original"]


def test_a_file_that_is_linked_under_a_new_name_is_not_brought_back_by_its_readers(take, monkeypatch):
    write(take, old=b"abc")
    assert (take.folder / "old").read_bytes() == b"abc"
    put = bucket.put
    monkeypatch.setattr(bucket, "put", lambda *args: replace(put(*args), modified_s=1))
    with storage.visit():
        (take.folder / "new").hardlink_to(take.folder / "old")
        (take.folder / "old").unlink()
    storage.save()
    assert everything() == [f"takes/{take.pk}/new"]


def test_the_cache_stays_within_its_size_and_forgets(take, settings, monkeypatch):
    settings.CACHE_BYTES = 2500
    write(take, **{f"file{n}": bytes([n]) * 1000 for n in range(5)})
    with storage.visit():
        assert [path.read_bytes()[0] for path in sorted(take.folder.glob("*"))] == [0, 1, 2, 3, 4]
    assert len(list((settings.DATA_DIR / "cache").iterdir())) == 2
    monkeypatch.setattr(cache, "UNUSED_FOR_S", -1)
    cache.trim()
    assert not any((settings.DATA_DIR / "cache").iterdir())


def test_an_upload_is_analysed_played_and_deleted_with_no_disk_in_common(cast, lesson_packets, work_off):
    client, data = cast.clara.client, b"".join(lesson_packets[20:45])
    form = {"name": "lesson.camit", "size": len(data), "fingerprint": "1"}
    url = client.post(f"/students/{cast.amara.student.pk}/upload/", form).json()["url"]
    for start in (0, 0, 100_000):
        answer = client.put(f"{url}chunk/{start}", data[start:] if start else data[:100_000])
    assert answer.json()["offset"] == len(data)
    take = work_off(Take.objects.get())
    assert take.summary["frames"] == 25
    assert not [name for name in everything() if "upload" in name]
    assert client.get(url).status_code == 200
    assert client.get(f"{url}replay.mp4", headers={"Range": "bytes=4-7"}).content == b"ftyp"
    lifecycle.delete(take)
    assert not everything()


def test_a_chunk_that_the_store_did_not_take_is_not_acknowledged(cast, monkeypatch):
    with storage.visit():
        take = uploads.begin(cast.amara.student, cast.clara, "a.camit", 6, "1")

    with monkeypatch.context() as patch, pytest.raises(OSError), storage.visit():
        patch.setattr(bucket, "append", away)
        uploads.append(take, 0, b"abcdef")
    take.refresh_from_db()
    with storage.visit():
        assert uploads.received_bytes(take) == 0 and not take.runs.exists()


def test_a_live_take_goes_on_elsewhere_and_a_killed_process_loses_no_frame(take, lesson_packets, monkeypatch):
    monkeypatch.setattr(storage, "FOLLOW_EVERY_S", 0.01)
    name = f"takes/{take.pk}/recording.camit"
    with storage.visit():
        stream = TakeStream(take)
        for packet in lesson_packets[:3]:
            stream.receive(packet, shown=False)
        size = sum(map(len, lesson_packets[:3]))
        eventually(lambda: (found := bucket.listing("takes").get(name)) and found.size == size)
        stream.leave()

    killed = Visit()
    recording = killed.folder(f"takes/{take.pk}", bool) / "recording.camit"
    assert len(list(read_packets(recording))) == 3
    with recording.open("ab") as file:
        file.write(lesson_packets[3])
    killed._alive.release()
    monkeypatch.setattr(upkeep, "_JUST_BEGUN_S", -time.time())
    upkeep.tidy()

    with storage.visit():
        stream = TakeStream(take)
        assert stream.count == 4
        stream.receive(lesson_packets[4], shown=False)
        stream.finish([])
    execute(take.runs.get(job=Run.Job.ANALYSE).pk)
    assert list(read_packets(take.recording_path)) == lesson_packets[:5]
    assert Take.objects.get().summary["frames"] == 5


def test_frames_that_came_while_the_store_was_away_are_sent_when_it_is_back(
    take, lesson_packets, monkeypatch
):
    with monkeypatch.context() as patch, pytest.raises(OSError), storage.visit():
        stream = TakeStream(take)
        patch.setattr(bucket, "append", away)
        stream.receive(lesson_packets[0], shown=False)
        stream.finish([])
    monkeypatch.setattr(upkeep, "_JUST_BEGUN_S", -time.time())
    upkeep.tidy()
    assert take.recording_path.read_bytes() == lesson_packets[0]


def test_what_is_written_for_a_take_that_was_deleted_meanwhile_does_not_stay(take):
    with storage.visit():
        take.folder.mkdir(parents=True)
        (take.folder / "late").write_bytes(b"abc")
        Take.objects.all().delete()
    assert not everything()
