"""Hollow files: sparse ones of the right size, which stand for what the bucket holds and has not sent."""

import os
from pathlib import Path

from students.storage.bucket import Stored

_MARK_NS = 1000
"""The fraction of a second in a hollow file's time. It goes with the file if that is moved or copied."""


def hollow_out(path: Path, stored: Stored) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with path.open("wb") as file:
        file.truncate(stored.size)
    mark_hollow(path, stored)


def mark_hollow(path: Path, stored: Stored) -> None:
    os.utime(path, ns=(0, stored.modified_s * 10**9 + _MARK_NS))


def is_hollow(path: Path) -> bool:
    return path.is_file() and path.stat().st_mtime_ns % 10**9 == _MARK_NS


def is_untouched(found: os.stat_result, stored: Stored) -> bool:
    """Whether the file, hollow or filled, still has the time that it has in the bucket."""
    return found.st_mtime_ns - stored.modified_s * 10**9 in (0, _MARK_NS)
