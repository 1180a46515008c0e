"""This machine's copies of files in the bucket. Visits hold hard links, so any copy may go at any time."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from students.storage import bucket
from students.storage.bucket import Stored
from vision.io.atomic import replacing

UNUSED_FOR_S = 15 * 60
"""Short, as a machine does not hear of what another deletes."""
_TRIM_EVERY_SHARE = 0.05

_added_bytes = 0


def lend(name: str, stored: Stored, path: Path) -> None:
    """Put the file at `path`, from the bucket if need be."""
    with replacing(path) as new:
        with suppress(FileNotFoundError):
            new.hardlink_to(_copy_of(name, stored))
            if (found := new.stat()).st_size == stored.size and found.st_mtime == stored.modified_s:
                return
            new.unlink()
        bucket.fetch(name, stored, new)
        os.utime(new, (stored.modified_s, stored.modified_s))
        keep(name, stored, new)


def keep(name: str, stored: Stored, path: Path) -> None:
    global _added_bytes
    _folder().mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        _copy_of(name, stored).hardlink_to(path)
    _added_bytes += stored.size
    if _added_bytes > _TRIM_EVERY_SHARE * settings.CACHE_BYTES:
        _added_bytes = 0
        trim()


def trim() -> None:
    """Least lately used first. Making a link to a file sets its `st_ctime`."""
    copies = []
    for path in _folder().glob("*"):
        with suppress(FileNotFoundError):
            copies.append(((found := path.stat()).st_ctime, found.st_size, path))
    room = settings.CACHE_BYTES
    for used_s, size, path in sorted(copies, reverse=True):
        if size > room or used_s < time.time() - UNUSED_FOR_S:
            path.unlink(missing_ok=True)
        else:
            room -= size


def forget(folder: str) -> None:
    for path in _folder().glob(f"{_owner(folder)}.*"):
        path.unlink(missing_ok=True)


def _folder() -> Path:
    return settings.DATA_DIR / "cache"


def _copy_of(name: str, stored: Stored) -> Path:
    version = hashlib.sha256(f"{name} {stored}".encode()).hexdigest()[:32]
    return _folder() / f"{_owner(name)}.{version}"


def _owner(name: str) -> str:
    return name.split("/")[1]
