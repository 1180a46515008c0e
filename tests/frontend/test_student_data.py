import io
import json
import zipfile

import psutil
from django.apps import apps

from sessions.keeping.export import dependants
from sessions.models import Take
from students.models import Student, User
from students.storage import api as storage
from tests.every_url import body, furnish


def rows(zipped, name):
    return [json.loads(line) for line in zipped.read(f"records/{name}.jsonl").splitlines()]


def test_the_archive_has_every_row_and_file_of_one_student_and_no_secret(cast, done_take):
    furnish(cast, done_take)
    amara = done_take.student
    cast.ben.student.takes.create(state=Take.State.DONE, upload_name="bens.bag")
    Student.objects.filter(pk=amara.pk).update(name='Zoë "Z"/\nNg')
    answer = cast.clara.client.get(f"{amara.get_absolute_url()}export.zip")
    assert answer["Content-Disposition"].startswith("attachment; filename*=utf-8''camit-zo%C3%AB-z-ng-")
    zipped = zipfile.ZipFile(io.BytesIO(body(answer)))

    about = json.loads(zipped.read("student.json"))
    assert (about["account"], about["teachers"], about["parents"]) == ("amara", ["clara"], ["ngozi"])
    assert {row["id"] for row in rows(zipped, "take")} == {str(take.pk) for take in amara.takes.all()}
    assert [(row["author"], row["text"]) for row in rows(zipped, "comment")] == [("clara", "Lovely")]
    assert rows(zipped, "assignment")[0]["exercise"] == "Scales"
    assert rows(zipped, "label") and rows(zipped, "run")
    assert json.loads(zipped.read("postures.json"))["own_thumb"]["name"] == "Hanging thumb"

    packed = {name: zipped.read(name) for name in zipped.namelist()}
    on_disk = [path for folder in (done_take.folder, amara.folder) for path in folder.rglob("*.*")]
    assert len(on_disk) > 5
    assert all(path.read_bytes() in packed.values() for path in on_disk if path.suffix != ".lock")
    for secret in ("bens.bag", cast.amara.password, amara.invitations.get().token_hash):
        assert secret.encode() not in b"".join(packed.values())


def test_every_model_that_points_at_a_students_data_goes_with_them():
    theirs = {Student, *dependants()}
    pointing = {
        model
        for model in apps.get_models(include_auto_created=True)
        if any(field.related_model in theirs for field in model._meta.fields)
    }
    assert Take in pointing and pointing <= theirs


def test_a_slow_download_does_not_pile_up_in_the_sites_memory(site, teacher):
    student, size = teacher.add_student("Large"), 400 * 2**20
    folder = site.data_dir / "students" / student.split("/")[2]
    folder.mkdir(parents=True)
    with (folder / "large.bin").open("wb") as file:
        file.truncate(size)
    server = psutil.Process(site.server.process.pid)
    teacher.get(f"{teacher.add_student('Small')}export.zip")
    before = server.memory_info().rss
    with teacher.get(f"{student}export.zip", stream=True) as stalled:
        # While nobody reads the first download, a second has time to run from end to end.
        with teacher.get(f"{student}export.zip", stream=True) as read:
            assert sum(map(len, read.iter_content(2**20))) > size
        assert stalled.ok and server.memory_info().rss - before < size / 4
    teacher.submit(f"{student}delete/", name="Large")
    assert not folder.exists()


def test_deleting_needs_the_name_and_then_leaves_nothing(cast, done_take):
    furnish(cast, done_take)
    amara, path = done_take.student, f"{done_take.student.get_absolute_url()}delete/"
    bens = cast.ben.student.takes.create(state=Take.State.DONE)
    bens.folder.mkdir()
    bens.recording_path.write_bytes(b"his own")
    storage.save()
    others = set(Take.objects.exclude(student=amara))
    assert "nothing was deleted" in cast.clara.client.post(path, {"name": "Ben"}).text
    assert done_take.recording_path.exists()

    assert "are deleted" in cast.clara.client.post(path, {"name": " amara"}, follow=True).text
    assert set(Take.objects.all()) == others
    assert {str(bens.pk)} <= set(storage.folders_on("takes")) <= {str(each.pk) for each in others}
    assert str(amara.pk) not in storage.folders_on("students")
    assert set(User.objects.all()) == {cast.clara, cast.franz, cast.ben, cast.rosa}
    assert cast.amara.client.get("/").url.startswith("/sign-in/")


def test_a_parent_of_two_keeps_their_account(cast):
    cast.ngozi.children.add(cast.ben.student)
    cast.clara.client.post(f"{cast.amara.student.get_absolute_url()}delete/", {"name": "Amara"})
    assert [child.name for child in User.objects.get(username="ngozi").children.all()] == ["Ben"]


def test_a_student_is_not_deleted_in_the_middle_of_a_take(cast):
    take = cast.ben.student.takes.create(state=Take.State.RECORDING)
    page = cast.clara.client.post(f"{take.student.get_absolute_url()}delete/", {"name": "Ben"})
    assert "Stop that take first" in page.text
    assert Take.objects.get() == take
