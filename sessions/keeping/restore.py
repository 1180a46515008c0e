"""A backup into an empty site, on either database and either kind of media."""

import json
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from sessions.keeping import rows
from sessions.keeping.backup import CONTENTS, FORMAT, PIECE_BYTES
from students.models import Student, User
from students.storage import api as storage
from vision.errors import CamitError, InputError

_MAX_CONTENTS_BYTES = 256 * 2**20
_FOLDER = re.compile(r"(takes|students)/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LEAVES_FOLDER = re.compile(r"(^|/)\.{0,2}(/|$)|\\|^.:")

Files = dict[str, list[tuple[str, zipfile.ZipInfo]]]
"""For each folder, its files' names and their entries in the archive."""


def restore(path: Path, progress: Callable[[float], None] = lambda done: None) -> list[str]:
    """All of it or nothing. Returns the files that were missing when the backup was made."""
    if User.objects.exists() or Student.objects.exists():
        raise CamitError("this site has people in it already. Restore into a new data folder or database.")
    with _understood(), zipfile.ZipFile(path) as archive:
        contents = _contents(archive)
        files = _files(archive, contents["folders"])
        _check_room(files, archive.getinfo(contents["rows"]))
        # The tables go back to what the backup knew, and come forward with its rows in them.
        executor = MigrationExecutor(connection)
        targets = list(contents["migrations"].items())
        if set(contents["migrations"]) != set(rows.APPS) or not executor.loader.graph.nodes.keys() >= set(
            targets
        ):
            raise InputError(
                f"it was made by a newer CAMIT ({str(contents['camit'])[:20]}): upgrade this one first"
            )
        begun: list[str] = []
        try:
            executor.migrate(targets)
            with transaction.atomic():
                with archive.open(contents["rows"]) as file:
                    rows.load(file, executor.loader.project_state(targets).apps)
                for folder, entries in files.items():
                    progress(len(begun) / len(files))
                    begun.append(folder)
                    _unpack(archive, folder, entries)
        except BaseException:
            for folder in begun:
                storage.remove(*folder.split("/"))
            raise
        finally:
            call_command("migrate", interactive=False, verbosity=0)
        return [str(name) for name in contents["missing"]]


@contextmanager
def _understood() -> Iterator[None]:
    try:
        yield
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
        *(LookupError, ValueError, TypeError, AttributeError, OverflowError),
        *(ValidationError, DataError, IntegrityError),
    ) as error:
        cause = str(error).partition("\n")[0][:120]
        raise InputError(f"it is not a CAMIT backup, or it is damaged ({cause})") from error


def _contents(archive: zipfile.ZipFile) -> dict[str, Any]:
    with archive.open(CONTENTS) as file:
        contents = json.loads(file.read(_MAX_CONTENTS_BYTES))
    if contents["format"] != FORMAT:
        raise InputError(f"it has format {int(contents['format'])}, and this CAMIT reads format {FORMAT}")
    return contents | {"missing": list(contents["missing"])}


def _files(archive: zipfile.ZipFile, folders: dict[str, str]) -> Files:
    if not all(map(_FOLDER.fullmatch, folders)):
        raise InputError("it names a folder that no site has")
    files: Files = {folder: [] for folder in folders}
    by_place = {under: folder for folder, under in folders.items()}
    for entry in archive.infolist():
        *place, name = entry.filename.split("/", 3)
        if folder := by_place.get("/".join(place)):
            if _LEAVES_FOLDER.search(name) or (os.name == "nt" and ":" in name):
                raise InputError("it names a file that no site has")
            files[folder].append((name, entry))
    for shelf in ("takes", "students"):
        if any(f"{shelf}/{name}" in files for name in storage.folders_on(shelf)):
            raise CamitError(
                "some of its folders are in this site's media already. Restore into empty media."
            )
    return files


def _check_room(files: Files, table: zipfile.ZipInfo) -> None:
    sizes = [sum(entry.file_size for _, entry in entries) for entries in files.values()]
    needed = table.file_size + (max(sizes, default=0) if settings.MEDIA_IN_BUCKET else sum(sizes))
    if needed > (free := shutil.disk_usage(settings.MEDIA_DIR).free):
        raise CamitError(f"it needs {needed / 1e9:.1f} GB, and the disk has {free / 1e9:.1f} GB free")


def _unpack(archive: zipfile.ZipFile, folder: str, entries: list[tuple[str, zipfile.ZipInfo]]) -> None:
    with storage.visit():
        for name, entry in entries:
            path = storage.folder_named(folder) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(entry) as file, path.open("wb") as into:
                shutil.copyfileobj(file, into, PIECE_BYTES)
