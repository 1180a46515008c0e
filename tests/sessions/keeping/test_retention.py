from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from sessions.keeping import seals
from sessions.keeping.checking import check
from sessions.keeping.inventory import files_under
from sessions.keeping.models import Retention
from sessions.keeping.retention import due, remove_old_footage
from sessions.models import Take
from sessions.runs import lifecycle
from sessions.worker.sweeper import sweep
from students.invitations import part
from students.models import Student
from students.storage import api as storage


def days_ago(days):
    return timezone.now() - timedelta(days=days)


@pytest.fixture
def old_take(done_take):
    done_take.set(started_at=days_ago(40))
    return done_take


def test_old_footage_goes_a_day_after_the_teacher_says_so_and_its_score_stays(cast, old_take):
    def swept():
        sweep()
        storage.look_again()
        old_take.refresh_from_db()
        return old_take.recording_path.exists()

    summary, [before, _] = old_take.summary, seals.use_by_student(cast.clara)
    assert before.size_bytes == sum(path.stat().st_size for path in files_under(old_take.folder))
    assert swept()
    assert "1 take will lose" in cast.clara.client.post("/disk/", {"days": 31}, follow=True).text
    assert swept()
    Retention.objects.update(chosen_at=days_ago(1))
    assert not swept()
    assert {path.name for path in files_under(old_take.folder)} == {"summary.json", "series.csv", "spans.csv"}
    assert old_take.summary == summary
    assert seals.use_by_student(cast.clara)[0].size_bytes < before.size_bytes / 10
    assert "no video any more" in cast.amara.client.get(old_take.get_absolute_url()).text
    assert (old_take, []) in list(check())
    cast.clara.client.post("/disk/", {"days": ""})
    assert not Retention.objects.exists()


def test_footage_goes_though_its_agent_never_came_back_or_it_was_never_scored(cast, old_take, new_take):
    old_take.set(awaits_frames=True, state=Take.State.UNFINISHED)
    unscored = new_take(b"frames", started_at=old_take.started_at, upload_name="scales.mov")
    unscored.upload_path.write_bytes(b"video")
    lifecycle.cancel(unscored)
    Retention.objects.create(teacher=cast.clara, days=31, chosen_at=days_ago(2))
    remove_old_footage()
    assert set(Take.objects.values_list("pk", "state", "score", "has_footage", "awaits_frames")) == {
        (old_take.pk, Take.State.DONE, old_take.score, False, False),
        (unscored.pk, Take.State.UNFINISHED, None, False, False),
    }
    storage.look_again()
    assert not old_take.recording_path.exists() and not list(files_under(unscored.folder))
    assert cast.clara.client.get(f"{old_take.get_absolute_url()}series.csv").status_code == 200
    page = cast.clara.client.get(unscored.get_absolute_url()).text
    assert "never analysed" in page and "Try again" not in page and "Every frame" not in page
    assert not any(problems for _, problems in check())


def test_labelled_footage_is_spared_and_so_is_what_another_teacher_wants(cast, old_take):
    def is_due():
        return old_take in due(timezone.now())

    Retention.objects.create(teacher=cast.clara, days=31, chosen_at=days_ago(2))
    assert is_due()
    label = old_take.labels.create(label="correct", side="left", start_s=0, end_s=1, source="replay")
    assert not is_due()
    label.delete()
    old_take.student.teachers.add(cast.franz)
    assert not is_due()
    Retention.objects.create(teacher=cast.franz, days=92, chosen_at=days_ago(2))
    assert not is_due()
    old_take.set(started_at=days_ago(93))
    assert is_due()
    part(old_take.student, cast.franz)
    assert not is_due()
    assert old_take in due(timezone.now() + timedelta(days=32))
    Student.objects.update(lost_teacher_at=None)
    old_take.student.teachers.clear()
    assert not is_due()


def test_teachers_see_only_their_own_students_use_and_hear_of_a_full_disk(cast, monkeypatch):
    assert "Amara" in cast.clara.client.get("/disk/").text
    assert "Amara" not in cast.franz.client.get("/disk/").text
    for free_gb, warned in ((500, False), (4, True)):
        usage = SimpleNamespace(free=free_gb * 10**9, total=10**12)
        monkeypatch.setattr("shutil.disk_usage", lambda _, usage=usage: usage)
        assert ("nearly full" in cast.clara.client.get("/").text) == warned
        assert "nearly full" not in cast.amara.client.get("/", follow=True).text
