"""The bucket as ordinary files, for the length of one request, socket or run.

A visit has a folder of its own, with a `Mirror` of each of the bucket's folders that it has used.
"""

import io
import os
import secrets
import shutil
import threading
from collections.abc import Callable
from pathlib import Path, PosixPath
from typing import Any, NamedTuple

from django.conf import settings
from filelock import FileLock

from students.storage.mirror import Mirror

PREFIX = "visit-"
LARGE_BYTES = 16 * 2**20
_READ_AHEAD_BYTES = 2**20
_HOLD_SHARE = 0.1
"""Of the cache's size. A visit that holds more lets go of it when it moves on to another folder."""

_under_way: dict[str, "Visit"] = {}


class Visit:
    def __init__(self, is_hurried: bool = False) -> None:
        self.is_hurried = is_hurried
        """A request reads a large file in ranges, rather than wait for all of it."""
        self.mirrors: dict[str, Mirror] = {}
        self._token = secrets.token_hex(8)
        self._root = settings.DATA_DIR / "visits" / f"{PREFIX}{self._token}"
        self._alive = FileLock(self._root / "alive.lock", thread_local=False)
        self._lock = threading.Lock()

    def folder(self, name: str, is_wanted: Callable[[], bool]) -> Path:
        """`is_wanted` says whether the row that owns the folder is still there."""
        with self._lock:
            if not self._alive.is_locked:
                self._root.mkdir(parents=True, exist_ok=True)
                self._alive.acquire()
                _under_way[self._token] = self
            if not (mirror := self.mirrors.get(name)):
                self._shed()
                mirror = self.mirrors[name] = Mirror(self._root, name, is_wanted)
            if not mirror.is_listed:
                mirror.take_in_listing()
        return BucketPath(self._root / name)

    def look_again(self) -> None:
        for mirror in self._all():
            mirror.is_listed = False

    def send_changes(self) -> None:
        for mirror in self._all():
            mirror.send_changes()

    def send_deletions(self) -> None:
        for mirror in self._all():
            mirror.send_deletions()

    def settle(self) -> None:
        """New files first, as one of them may stand in for one that was deleted."""
        self.send_changes()
        self.send_deletions()
        for mirror in self._all():
            mirror.delete_if_unwanted()

    def forget(self, folder: str) -> None:
        if mirror := self.mirrors.pop(folder, None):
            mirror.discard()

    def close(self) -> None:
        if _under_way.pop(self._token, None):
            # What the bucket could not take of a growing file is left for `upkeep` to rescue.
            if not any(mirror.has_unsent_growth for mirror in self._all()):
                shutil.rmtree(self._root, ignore_errors=True)
            self._alive.release()

    def _all(self) -> list[Mirror]:
        # A copy, as another of a socket's threads may add one.
        return list(self.mirrors.values())

    def _shed(self) -> None:
        if sum(mirror.fetched_bytes for mirror in self._all()) > _HOLD_SHARE * settings.CACHE_BYTES:
            for mirror in self._all():
                mirror.shed()


class Whereabouts(NamedTuple):
    visit: Visit
    mirror: Mirror
    name: str
    """In the bucket."""


def whereabouts(path: Path) -> Whereabouts | None:
    """None for a path that is in no visit's folders, or no longer."""
    token, _, name = str(path).rpartition(f"/{PREFIX}")[2].partition("/")
    if (visit := _under_way.get(token)) and (mirror := visit.mirrors.get("/".join(name.split("/")[:2]))):
        return Whereabouts(visit, mirror, name)
    return None


class BucketPath(PosixPath):
    """Hand it to a library as it is, or as `os.fspath(path)`: `str(path)` and `Path(path)` fill nothing."""

    def __fspath__(self) -> str:
        if found := whereabouts(self):
            found.mirror.fill(found.name)
        return str(self)

    def open(self, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if found := whereabouts(self):
            reader = mode == "rb" and found.visit.is_hurried and found.mirror.reader(found.name)
            if reader and self.stat().st_size > LARGE_BYTES:
                return io.BufferedReader(reader, _READ_AHEAD_BYTES)
            found.mirror.prepare(found.name, mode)
        return Path(self).open(mode, *args, **kwargs)

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return Path(self).stat(follow_symlinks=follow_symlinks)

    def touch(self, mode: int = 0o666, exist_ok: bool = True) -> None:
        if not (exist_ok and self.exists()):
            Path(self).touch(mode, exist_ok)

    def unlink(self, missing_ok: bool = False) -> None:
        Path(self).unlink(missing_ok)
