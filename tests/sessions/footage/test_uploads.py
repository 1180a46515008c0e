import pytest

from sessions.footage import space, uploads
from sessions.models import Take


@pytest.fixture
def begin(cast):
    def ask(name="scales.camit", size=10, fingerprint="f"):
        url = f"{cast.amara.student.get_absolute_url()}upload/"
        return cast.clara.client.post(url, {"name": name, "size": size, "fingerprint": fingerprint}).json()

    return ask


@pytest.fixture
def put(cast):
    return lambda position, offset, data: cast.clara.client.put(f"{position['url']}chunk/{offset}", data)


@pytest.fixture
def upload(begin, put, work_off):
    def send(name, data):
        put(begin(name, len(data)), 0, data)
        return work_off(Take.objects.get())

    return send


def test_an_upload_goes_on_from_where_it_stopped(begin, put, work_off, lesson_packets):
    data = b"".join(lesson_packets[:20])
    first = begin(size=len(data))
    put(first, 0, data[:1000])
    again = begin(size=len(data))
    assert (again["url"], again["offset"]) == (first["url"], 1000)
    put(again, 1000, data[1000:])
    take = work_off(Take.objects.get())
    assert take.summary["frames"] == 20
    assert not take.upload_path.exists()


def test_an_upload_that_was_whole_when_the_site_died_is_analysed(begin):
    begin(size=3)
    Take.objects.get().upload_path.write_bytes(b"123")
    assert begin(size=3)["offset"] == 3
    assert Take.objects.get().state == Take.State.ANALYSING


def test_another_file_of_the_same_name_and_size_starts_afresh(begin):
    assert begin(fingerprint="one")["url"] != begin(fingerprint="other")["url"]


def test_repeated_skipped_and_surplus_chunks_change_nothing(begin, put):
    position = begin()
    put(position, 0, b"12345")
    for offset in (0, 7):
        answer = put(position, offset, b"12")
        assert (answer.status_code, answer.json()["offset"]) == (409, 5)
    assert "longer" in put(position, 5, b"678901").json()["error"]
    assert Take.objects.get().upload_path.read_bytes() == b"12345"


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        ({"name": "song.mp3"}, "neither a video nor a depth recording"),
        ({"size": 0}, "empty"),
        ({"size": 10**30}, "larger than"),
    ],
)
def test_a_hopeless_file_is_refused_before_it_is_sent(begin, file, reason):
    assert reason in begin(**file)["error"]
    assert not Take.objects.exists()


def test_a_full_disk_and_too_many_unfinished_uploads_are_refused(begin, monkeypatch):
    assert all("url" in begin(size=1 + n) for n in range(uploads.MAX_UNFINISHED - 1))
    with monkeypatch.context() as patch:
        patch.setattr(space, "UPLOAD_RESERVE_BYTES", 10**18)
        assert "no room" in begin(size=100)["error"]
    begin(size=100)
    assert "unfinished uploads" in begin(size=101)["error"]


def test_a_chunk_of_a_take_that_is_deleted_while_it_waits_its_turn_gets_404(begin, put, monkeypatch):
    position = begin()
    monkeypatch.setattr(uploads, "take_turn", lambda _: Take.objects.all().delete())
    assert put(position, 0, b"123").status_code == 404


def test_a_name_cannot_lead_out_of_the_takes_folder(begin):
    begin(name="../../secret.ZIP")
    assert [path.name for path in Take.objects.get().folder.iterdir()] == ["upload.zip"]


@pytest.mark.parametrize("name", ["holiday.zip", "holiday.camit", "holiday.bag", "holiday.db3"])
def test_a_foreign_file_is_named_in_the_error_and_the_sites_paths_are_not(cast, upload, name, settings):
    take = upload(name, b"not a recording at all" * 100)
    page = cast.clara.client.get(take.get_absolute_url()).text
    assert take.state == Take.State.UNFINISHED
    assert f"“{name}” cannot be read" in page
    assert str(settings.DATA_DIR) not in page


def test_a_truncated_file_is_scored_as_far_as_it_goes(cast, upload, lesson_packets):
    take = upload("cut.camit", b"".join(lesson_packets[:21])[:-50])
    assert (take.summary["frames"], bool(take.replay_name)) == (20, True)
    assert "readable only up to frame 20" in cast.clara.client.get(take.get_absolute_url()).text
