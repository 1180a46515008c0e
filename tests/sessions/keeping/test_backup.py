import json
import zipfile

import pytest
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sessions.keeping import rows
from sessions.keeping.backup import back_up
from sessions.keeping.inventory import files_under, name_of, owners
from sessions.keeping.restore import restore
from sessions.keeping.seals import name_in
from sessions.models import Take
from students.models import User
from students.storage import api as storage
from tests.every_url import furnish
from vision.errors import CamitError


def everything():
    storage.look_again()
    tables = {
        label: list(model._base_manager.order_by("pk").values()) for label, model in rows.tables().items()
    }
    files = {
        (name_of(owner), name_in(owner, path)): path.read_bytes()
        for owner in owners()
        for path in files_under(owner.folder)
    }
    return tables, files


def wipe():
    for owner in list(owners()):
        storage.remove(*name_of(owner).split("/"))
    call_command("flush", interactive=False)


def test_backup_wipe_and_restore_give_back_every_row_and_file(cast, done_take, tmp_path):
    furnish(cast, done_take)
    for name in (".DS_Store", "Brahms op 8 é.eaf", "-250.audio"):
        (done_take.folder / name).write_text("left by somebody")
    before = everything()
    back_up(archive := tmp_path / "site.zip")
    with pytest.raises(CamitError, match="people in it already"):
        restore(archive)
    wipe()
    assert not any(everything()[0].values())
    restore(archive)
    assert everything() == before
    assert User.objects.create_user("new").pk > cast.rosa.pk


def test_a_file_that_is_lost_is_named_and_the_rest_is_kept(done_take, tmp_path):
    done_take.recording_path.unlink()
    lost = [f"takes/{done_take.pk}/recording.camit"]
    assert back_up(tmp_path / "site.zip") == lost
    wipe()
    assert restore(tmp_path / "site.zip") == lost
    assert (Take.objects.get().folder / done_take.results_name / "series.csv").exists()


def altered(archive, change):
    """A sound zip file whose entries are `change(name, data)`."""
    with (
        zipfile.ZipFile(archive) as old,
        zipfile.ZipFile(path := archive.with_name("altered.zip"), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(*change(name, old.read(name)))
    return path


def contents(**changes):
    return lambda name, data: (
        name,
        json.dumps(json.loads(data) | changes) if name == "backup.json" else data,
    )


def test_a_foreign_or_damaged_archive_is_refused_and_leaves_nothing(done_take, tmp_path):
    back_up(archive := tmp_path / "site.zip")
    wipe()

    def refused(path, cause):
        with pytest.raises(CamitError, match=cause):
            restore(path)
        assert not User.objects.exists()
        assert not storage.folders_on("takes")

    refused(altered(archive, contents(format=2)), "format 2")
    refused(altered(archive, contents(migrations={"students": "0999_x", "takes": "0999_x"})), "newer CAMIT")
    refused(altered(archive, contents(folders={"takes/../..": "1/x/y"})), "names a folder")
    refused(altered(archive, lambda name, data: (name.replace("spans", "../../spans"), data)), "names a file")
    refused(
        altered(archive, lambda name, data: (name, data.replace(b'"students.user"', b'"auth.x"'))), "damaged"
    )
    whole = archive.read_bytes()
    middle = whole.index(b"recording.camit") + 1000

    @settings(derandomize=True, max_examples=12, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.integers(0, 5000), st.integers(1, 255), st.booleans())
    def spoilt(at, bits, cut):
        data = bytearray(whole[: middle + at] if cut else whole)
        data[middle + at - 1] ^= bits
        (path := tmp_path / "spoilt.zip").write_bytes(data)
        refused(path, "damaged")

    spoilt()
