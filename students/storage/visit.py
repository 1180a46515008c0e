"""The bucket as ordinary files, for the length of one request, socket or run.

A visit has a folder of its own. Each file that the bucket lists stands there as a hollow (sparse) file of the
right size, which is filled when something opens it. So `exists`, `glob`, `unlink` and `rmtree` fetch nothing,
and nor does appending. What has changed is found by size and time, and sent back.
"""

import errno
import io
import os
import secrets
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PosixPath
from typing import Any

from django.conf import settings
from filelock import FileLock

from students.storage import bucket, cache
from students.storage.bucket import Stored
from vision.io.atomic import replacing

PREFIX = "visit-"
LARGE_BYTES = 16 * 2**20
_READ_AHEAD_BYTES = 2**20
_HOLLOW_NS = 1000
"""The fraction of a second in a hollow file's time. It goes with the file if that is moved or copied."""
_HOLD_SHARE = 0.1
"""Of the cache's size. A visit that holds more lets go of it when it moves on to another folder."""

_under_way: dict[str, "Visit"] = {}


class BucketPath(PosixPath):
    """Hand it to a library as it is, or as `os.fspath(path)`: `str(path)` and `Path(path)` fill nothing."""

    def __fspath__(self) -> str:
        if found := self.in_visit():
            found[0].fill(found[1])
        return str(self)

    def open(self, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if found := self.in_visit():
            visit, name = found
            if mode == "rb" and visit.is_hurried and (reader := visit.reader(name)) and self._is_large():
                return io.BufferedReader(reader, _READ_AHEAD_BYTES)
            visit.prepare(name, mode)
        return Path(self).open(mode, *args, **kwargs)

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return Path(self).stat(follow_symlinks=follow_symlinks)

    def touch(self, mode: int = 0o666, exist_ok: bool = True) -> None:
        if not (exist_ok and self.exists()):
            Path(self).touch(mode, exist_ok)

    def unlink(self, missing_ok: bool = False) -> None:
        Path(self).unlink(missing_ok)

    def _is_large(self) -> bool:
        return self.stat().st_size > LARGE_BYTES

    def in_visit(self) -> tuple["Visit", str] | None:
        token, _, name = str(self).rpartition(f"/{PREFIX}")[2].partition("/")
        return (visit, name) if (visit := _under_way.get(token)) else None


class Visit:
    def __init__(self, is_hurried: bool = False) -> None:
        self.is_hurried = is_hurried
        """A request reads a large file in ranges, rather than wait for all of it."""
        self._token = secrets.token_hex(8)
        self._root = settings.DATA_DIR / "visits" / f"{PREFIX}{self._token}"
        self._alive = FileLock(self._root / "alive.lock", thread_local=False)
        self._lock = threading.RLock()
        self._folders: dict[str, Callable[[], bool]] = {}
        self._listed: set[str] = set()
        self._written: set[str] = set()
        self._stored: dict[str, Stored] = {}
        self._growing: dict[str, bool] = {}
        """Files that were opened to append, and whether each was hollow then."""

    @property
    def is_empty(self) -> bool:
        return not self._folders

    def folder(self, name: str, is_wanted: Callable[[], bool]) -> Path:
        """`is_wanted` says whether the row that owns the folder is still there."""
        with self._lock:
            if not self._alive.is_locked:
                self._root.mkdir(parents=True, exist_ok=True)
                self._alive.acquire()
                _under_way[self._token] = self
            if name not in self._folders:
                self._shed()
                self._folders[name] = is_wanted
            if name not in self._listed:
                self._list(name)
        return BucketPath(self._root / name)

    def look_again(self) -> None:
        self._listed.clear()

    def _list(self, folder: str) -> None:
        found = bucket.listing(folder)
        for name in found.keys() | {name for name in self._stored if name.startswith(f"{folder}/")}:
            known, path = self._stored.get(name), self._root / name
            # What this visit has changed or deleted stands.
            if found.get(name) == known or not (self._is_as_stored(name) if known else not path.exists()):
                continue
            self._growing.pop(name, None)
            if name in found:
                self._stored[name] = found[name]
                self._hollow_out(name)
            else:
                del self._stored[name]
                path.unlink()
                # A bucket has no folders, so one that is now empty has gone too.
                with suppress(OSError):
                    os.removedirs(path.parent)
        self._listed.add(folder)

    # Reading

    def fill(self, name: str) -> None:
        with self._lock:
            if self._growing.get(name):
                self.send_growth(name)
                del self._growing[name]
            if name in self._stored and _is_hollow(self._root / name):
                cache.lend(name, self._stored[name], self._root / name)

    def prepare(self, name: str, mode: str) -> None:
        """For opening. No file that the cache shares is ever written to."""
        path = self._root / name
        with self._lock:
            if "w" in mode:
                self._growing.pop(name, None)
                return path.unlink(missing_ok=True)
            if "a" not in mode or "+" in mode or (name in self._stored and self._stored[name].is_whole):
                self.fill(name)
            if {"a", "+"} & set(mode) and path.exists():
                _make_own(path)
            if "a" in mode:
                self._growing.setdefault(name, _is_hollow(path))

    def reader(self, name: str) -> bucket.Reader | None:
        """For a file that is here only as a hollow."""
        is_away = name in self._stored and name not in self._growing and _is_hollow(self._root / name)
        return bucket.Reader(name, self._stored[name]) if is_away else None

    # Writing

    def send_changes(self) -> None:
        with self._lock:
            paths = [path for folder in self._folders for path in (self._root / folder).rglob("*")]
            names = [str(path.relative_to(self._root)) for path in paths if path.is_file()]
            changed = [name for name in names if not (name.endswith(".lock") or self._is_as_stored(name))]
            for name in self._growing.keys() & changed:
                self.send_growth(name)
            bucket.side_by_side(self._send_whole, [name for name in changed if name not in self._growing])

    def send_growth(self, name: str, end: int | None = None) -> None:
        path = self._root / name
        with self._lock:
            end = path.stat().st_size if end is None else end
            known = self._stored.get(name)
            known = known if known and not known.is_whole else Stored(0, int(path.stat().st_mtime), "")
            if end > known.size or name not in self._stored:
                self._written.add(_folder_of(name))
                bucket.append(name, path, known.size, end)
                self._stored[name] = replace(known, size=end)
            if self._growing[name]:
                _stamp_hollow(path, self._stored[name])

    def _send_whole(self, name: str) -> None:
        path, known = self._root / name, self._stored.get(name)
        if _is_hollow(path):
            raise OSError(errno.EIO, f"{name} was copied from a file that had not been fetched")
        self._written.add(_folder_of(name))
        if known and known.size and not known.is_whole and not path.stat().st_size:
            bucket.delete_pieces(name)
        self._stored[name] = stored = bucket.put(name, path)
        _make_own(path)
        os.utime(path, (stored.modified_s, stored.modified_s))
        if known and known.size and not known.is_whole:
            bucket.delete_pieces(name)

    def send_deletions(self) -> None:
        with self._lock:
            gone = {name: each for name, each in self._stored.items() if not (self._root / name).exists()}
            bucket.side_by_side(lambda name: bucket.delete(name, gone[name]), gone)
            for name in gone:
                del self._stored[name]
                self._growing.pop(name, None)

    def settle(self) -> None:
        """New files first, as one of them may stand in for one that was deleted."""
        self.send_changes()
        self.send_deletions()
        while self._written:
            if not self._folders[folder := self._written.pop()]():
                # Its owner was deleted while this visit was writing.
                bucket.delete_folder(folder)

    def forget(self, folder: str) -> None:
        with self._lock:
            shutil.rmtree(self._root / folder, ignore_errors=True)
            for names in (self._stored, self._growing):
                for name in [name for name in names if name.startswith(f"{folder}/")]:
                    del names[name]
            self._folders.pop(folder, None)
            self._listed.discard(folder)
            self._written.discard(folder)

    def close(self) -> None:
        if _under_way.pop(self._token, None):
            # What the bucket could not take of a growing file is left for `upkeep` to rescue.
            if all(map(self._is_as_stored, self._growing)):
                shutil.rmtree(self._root, ignore_errors=True)
            self._alive.release()

    def _is_as_stored(self, name: str) -> bool:
        with suppress(KeyError, FileNotFoundError):
            found, stored = (self._root / name).stat(), self._stored[name]
            untouched = found.st_mtime_ns - stored.modified_s * 10**9 in (0, _HOLLOW_NS)
            return found.st_size == stored.size and (untouched or name in self._growing)
        return False

    def _hollow_out(self, name: str) -> None:
        (path := self._root / name).parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with path.open("wb") as file:
            file.truncate(self._stored[name].size)
        _stamp_hollow(path, self._stored[name])

    def _shed(self) -> None:
        held = [name for name in self._stored.keys() - self._growing if self._is_as_stored(name)]
        held = [name for name in held if not _is_hollow(self._root / name)]
        if sum(self._stored[name].size for name in held) > _HOLD_SHARE * settings.CACHE_BYTES:
            for name in held:
                self._hollow_out(name)


def _folder_of(name: str) -> str:
    return "/".join(name.split("/")[:2])


def _make_own(path: Path) -> None:
    """A change to a hard link, even of its time, would be a change in the cache and in other visits."""
    if path.stat().st_nlink > 1:
        with replacing(path) as own:
            shutil.copy2(path, own)


def _is_hollow(path: Path) -> bool:
    return path.is_file() and path.stat().st_mtime_ns % 10**9 == _HOLLOW_NS


def _stamp_hollow(path: Path, stored: Stored) -> None:
    os.utime(path, ns=(0, stored.modified_s * 10**9 + _HOLLOW_NS))
