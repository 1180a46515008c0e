"""All that the site holds about one student, as a zip archive that is made while it is sent."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import CASCADE, Model, Q
from django.utils import timezone

from sessions.behaviours import exports as behaviours
from sessions.keeping.inventory import compression_of, files_under
from sessions.posture.categories import categories_for
from students.models import Invitation, Student
from vision import __version__

FORMAT = 1
_PIECE_BYTES = 2**20
_READ_ME = """\
All that CAMIT holds about one student.

student.json      Name, consent, sign-in name, teachers and parents.
postures.json     What each label in the other files stands for.
records/*.jsonl   Takes, comments, assignments and the rest: one JSON object a line.
behaviours/       What was found to keep happening, and when, under the teacher's names (CSV).
takes/DATE_ID/    Each take's recording, replay (MP4) and measurements (CSV).
files/            What belongs to no one take, such as what the site was taught about these hands.

A recording can be uploaded to any CAMIT site, or analysed with `camit analyse`.
"""


def archive(student: Student) -> Iterator[bytes]:
    """The archive in pieces of about a megabyte at most, whatever the size of the recordings."""
    outbox = _Outbox()
    with zipfile.ZipFile(outbox, "w") as zipped:
        for entry, pieces in _entries(student):
            with zipped.open(entry, "w") as file:
                for piece in pieces:
                    file.write(piece)
                    if outbox.waiting >= _PIECE_BYTES // 16:
                        yield outbox.take()
    yield outbox.take()


def dependants(model: type[Model] = Student, path: str = "") -> dict[type[Model], list[str]]:
    """The models whose rows go when a student goes, each with its look-ups that lead to the student.

    Found from the foreign keys, so that a new model is exported without being listed.
    """
    found: dict[type[Model], list[str]] = {}
    for relation in model._meta.get_fields(include_hidden=True):
        child: Any = relation.related_model
        if getattr(relation, "on_delete", None) is CASCADE and child is not model:
            lookup = f"{relation.remote_field.name}__{path}".removesuffix("__")  # type: ignore[union-attr]
            for each, lookups in [(child, [lookup]), *dependants(child, lookup).items()]:
                found.setdefault(each, []).extend(lookups)
    return found


def _entries(student: Student) -> Iterator[tuple[zipfile.ZipInfo, Iterable[bytes]]]:
    yield _text_entry("README.txt"), [_READ_ME.encode()]
    yield _text_entry("student.json"), [_json(_about(student), indent=2)]
    postures = {label: asdict(posture) for label, posture in categories_for(student).defined.items()}
    yield _text_entry("postures.json"), [_json(postures, indent=2)]
    for model, lookups in dependants().items():
        # Lists of other people are left out: student.json names the teachers and parents, and an ensemble's
        # players are other children. An unused link says nothing of the student.
        if model is not Invitation and not model._meta.auto_created:
            yield _text_entry(f"records/{model._meta.model_name}.jsonl"), _rows(model, lookups, student)
    for name, table in behaviours.tables_of(student):
        yield _text_entry(f"behaviours/{name}"), [table]
    yield from _files(student.folder, "files")
    for take in list(student.takes.only("student", "started_at")):
        yield from _files(take.folder, f"takes/{timezone.localtime(take.started_at):%Y-%m-%d}_{take.pk}")


def _about(student: Student) -> dict[str, object]:
    return {
        "format": FORMAT,
        "camit": __version__,
        "exported_at": timezone.now(),
        **_fields(student),
        "teachers": [user.username for user in student.teachers.all()],
        "parents": [user.username for user in student.parents.all()],
    }


def _rows(model: type[Model], lookups: list[str], student: Student) -> Iterator[bytes]:
    theirs = Q(*((lookup, student) for lookup in lookups), _connector=Q.OR)
    related = [field.name for field in model._meta.fields if field.is_relation]
    for row in model._base_manager.filter(theirs).select_related(*related).order_by("pk").iterator(100):
        yield _json(_fields(row))


def _fields(row: Model) -> dict[str, object]:
    """A row that it points to, such as an author or an exercise, is given by name as well as by id."""
    fields = {field.attname: getattr(row, field.attname) for field in row._meta.fields}
    for field in row._meta.fields:
        if field.is_relation and (other := getattr(row, field.name)):
            fields[field.name] = str(other)
    return fields


def _json(value: object, indent: int | None = None) -> bytes:
    return f"{json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=indent)}\n".encode()


def _text_entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name, timezone.localtime().timetuple()[:6])
    entry.compress_type = zipfile.ZIP_DEFLATED
    return entry


def _files(folder: Path, under: str) -> Iterator[tuple[zipfile.ZipInfo, Iterable[bytes]]]:
    for path in files_under(folder):
        name = f"{under}/{path.relative_to(folder).as_posix()}"
        try:
            # As text, since a path in a bucket would be fetched whole only to be measured.
            entry, file = zipfile.ZipInfo.from_file(str(path), name, strict_timestamps=False), path.open("rb")
        except FileNotFoundError:
            # A new analysis has replaced it, or its take was deleted, since the download began.
            continue
        entry.compress_type = compression_of(name)
        with file:
            yield entry, iter(partial(file.read, _PIECE_BYTES), b"")


class _Outbox(io.RawIOBase):
    """A file that cannot seek, which makes zipfile write everything once and in order."""

    def __init__(self) -> None:
        self._bytes = bytearray()

    @property
    def waiting(self) -> int:
        return len(self._bytes)

    def write(self, data: Any) -> int:
        self._bytes += data
        return len(data)

    def take(self) -> bytes:
        taken, self._bytes = bytes(self._bytes), bytearray()
        return taken
