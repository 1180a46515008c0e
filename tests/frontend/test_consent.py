"""Sockets are in test_access.py, and a take that is running in tests/sessions/live."""

from sessions.models import Take
from students.models import Student

FILE = {"name": "lesson.bag", "size": 10, "fingerprint": "1"}


def test_a_new_student_is_not_recorded_until_consent_is_noted(cast):
    teacher = cast.franz.client
    page = teacher.post("/students/add/", {"name": "Zoë"}).url
    for path in ("live/", "upload/"):
        assert "Consent comes first" in teacher.get(page + path).text
    assert "until a teacher has noted consent" in teacher.post(f"{page}upload/", FILE).json()["error"]
    assert "required" in teacher.post(f"{page}consent/", {"note": "No tick"}).text
    assert not Take.objects.exists()

    teacher.post(f"{page}consent/", {"consent": "on", "note": "Her father, by letter"})
    assert "by franz" in teacher.get(f"{page}edit/").text
    assert teacher.post(f"{page}upload/", FILE).json()["offset"] == 0


def test_withdrawing_ends_an_upload_and_keeps_finished_takes(cast):
    amara = cast.amara.student
    page, finished = amara.get_absolute_url(), amara.takes.create(state=Take.State.DONE)
    upload = cast.amara.client.post(f"{page}upload/", FILE).json()["url"]
    folder = Take.objects.get(state=Take.State.UPLOADING).folder
    cast.clara.client.post(f"{page}consent/withdraw")
    assert cast.amara.client.put(f"{upload}chunk/0", b"12345").status_code == 404
    assert not folder.exists()
    assert Take.objects.get() == finished
    assert "Ask your teacher" in cast.amara.client.get(f"{page}live/").text


def test_editing_a_student_neither_gives_nor_takes_consent(cast):
    Student.objects.filter(name="Ben").update(consented_at=None)
    for account, tick in ((cast.amara, {}), (cast.ben, {"consent": "on"})):
        fields = {"name": f"{account.student.name} B", "username": account.username, **tick}
        cast.clara.client.post(f"{account.student.get_absolute_url()}edit/", fields)
    assert [student.name for student in Student.objects.recordable_by(cast.clara)] == ["Amara B"]
