"""Noting a folder's size and its files' digests, when the work on it is over."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from sessions.keeping.inventory import Owner, as_it_is_now, files_under, kept_by, name_in
from sessions.keeping.models import Seal
from sessions.models import Take
from students.models import Student, User
from students.turns import turn

_PIECE_BYTES = 2**20


def seal(owner: Owner) -> None:
    """A file is read once. Its digest then stands, so later work cannot make damage look sound."""
    if not (now := at_rest(owner)):
        return
    known, digests = digests_of(now), {}
    # If a file goes meanwhile, new work has begun, and that will seal the folder.
    with suppress(FileNotFoundError):
        for kept in kept_by(now):
            digests[kept.key] = known.get(kept.key) or {
                name_in(now, path): [size := path.stat().st_size, digest(path, size)] for path in kept.files()
            }
        size_bytes = sum(path.stat().st_size for path in files_under(now.folder))
        with turn(_whose(now)["student_id"]):
            if at_rest(now):
                Seal.objects.update_or_create({"size_bytes": size_bytes, "digests": digests}, **_whose(now))


def at_rest(owner: Owner) -> Owner | None:
    """Its row as it is now, unless it is gone or something may be writing to its folder."""
    now = as_it_is_now(owner)
    if isinstance(now, Take) and now.state in (Take.State.RECORDING, Take.State.UPLOADING):
        return None
    return now if now and not now.runs.active().exists() else None


def digests_of(owner: Owner) -> dict[str, dict[str, list]]:
    return Seal.objects.filter(**_whose(owner)).values_list("digests", flat=True).first() or {}


def use_by_student(user: User) -> QuerySet:
    """Those whom the user teaches, and their own uploads, largest first, each with `size_bytes`."""
    sums = Seal.objects.filter(student=OuterRef("pk")).values("student").annotate(sum=Sum("size_bytes"))
    theirs = Q(pk__in=Student.objects.editable_by(user)) | Q(account=user, holds_uploads=True)
    sized = Student.objects.filter(theirs).annotate(size_bytes=Coalesce(Subquery(sums.values("sum")), 0))
    return sized.order_by("-size_bytes", "name")


def digest(path: Path, size_bytes: int) -> str:
    """Of the file's first `size_bytes`."""
    found = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(min(_PIECE_BYTES, size_bytes - file.tell())):
            found.update(piece)
    return found.hexdigest()


def _whose(owner: Owner) -> dict[str, Any]:
    if isinstance(owner, Take):
        return {"student_id": owner.student_id, "take": owner}
    return {"student_id": owner.pk, "take": None}
