"""The database and the media in one zip archive, made while the site runs. See docs/formats.md."""

import json
import os
import shutil
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.utils import timezone

from sessions.keeping import rows
from sessions.keeping.inventory import (
    Kept,
    Owner,
    compression_of,
    files_under,
    kept_by,
    name_in,
    name_of,
    owners,
)
from sessions.models import Take
from students.models import Student
from students.storage import api as storage
from vision import __version__
from vision.errors import CamitError
from vision.io.atomic import replacing

FORMAT = 1
CONTENTS = "backup.json"
PIECE_BYTES = 2**20

_PASSES = 8


@dataclass
class _Copy:
    """One folder, as one pass found it."""

    under: str
    keys: list[str]
    is_open: bool
    missing: list[str] = field(default_factory=list)


def back_up(path: Path, progress: Callable[[float], None] = lambda done: None) -> list[str]:
    """Returns the files that the rows name and the media lack.

    Rows are read first, so a file that grows is never behind them. But a file may be replaced before it is
    copied. The rows are then read again, and those folders copied again that have changed since.
    """
    with replacing(path) as unfinished:
        unfinished.touch(mode=0o600)
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            copies: dict[str, _Copy] = {}
            missing: list[str] = []
            for number in range(1, _PASSES + 1):
                copies = _one_pass(archive, number, copies, progress)
                before, missing = missing, sorted(name for copy in copies.values() for name in copy.missing)
                if set(missing) <= set(before):
                    break
            else:
                raise CamitError("files kept changing while they were copied. Try again at a quieter time.")
            contents = {
                "format": FORMAT,
                "camit": __version__,
                "made_at": timezone.now().isoformat(),
                "migrations": rows.migrations(),
                "rows": f"{number}/rows.jsonl",
                "folders": {name: copy.under for name, copy in copies.items()},
                "missing": missing,
            }
            archive.writestr(CONTENTS, json.dumps(contents, indent=1))
        with unfinished.open("r+b") as file:
            os.fsync(file.fileno())
    return missing


def _one_pass(
    archive: zipfile.ZipFile, number: int, earlier: dict[str, _Copy], progress: Callable[[float], None]
) -> dict[str, _Copy]:
    copies = {}
    with rows.snapshot():
        with archive.open(f"{number}/rows.jsonl", "w", force_zip64=True) as file:
            rows.dump(file)
        count = Student.objects.count() + Take.objects.count()
        for done, owner in enumerate(owners()):
            progress(done / count)
            with storage.visit():
                name, wanted = name_of(owner), kept_by(owner)
                copy = earlier.get(name)
                if not copy or copy.missing or copy.is_open or copy.keys != [kept.key for kept in wanted]:
                    copy = _copy(archive, f"{number}/{name}", owner, wanted)
                copies[name] = copy
    return copies


def _copy(archive: zipfile.ZipFile, under: str, owner: Owner, wanted: list[Kept]) -> _Copy:
    is_open = owner.runs.active().exists() or (isinstance(owner, Take) and owner.state != Take.State.DONE)
    copy, copied = _Copy(under, [kept.key for kept in wanted], is_open), set()
    listed = files_under(owner.folder)
    for path in listed:
        entry = zipfile.ZipInfo(f"{under}/{name_in(owner, path)}", timezone.localtime().timetuple()[:6])
        entry.compress_type = compression_of(path.name)
        with (
            suppress(FileNotFoundError),
            path.open("rb") as file,
            archive.open(entry, "w", force_zip64=True) as into,
        ):
            shutil.copyfileobj(file, into, PIECE_BYTES)
            copied |= {path, *path.parents}
    vanished = {each for path in set(listed) - copied for each in (path, *path.parents)}
    for kept in wanted:
        # A folder that is gone now may have been half deleted when it was listed.
        if kept.path in vanished or (kept.must_exist and not (kept.path in copied and kept.path.exists())):
            copy.missing.append(f"{name_of(owner)}/{name_in(owner, kept.path)}")
    return copy
