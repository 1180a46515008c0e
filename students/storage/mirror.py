"""One folder of the bucket as ordinary files.

Each file that the bucket lists stands there hollow, and is filled when something opens it. So `exists`,
`glob`, `unlink` and `rmtree` fetch nothing, and nor does appending. What has changed is found by size and
time, and sent back. Files go by their names in the bucket, which are also their paths from the root.
"""

import errno
import os
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from students.storage import bucket, cache
from students.storage.bucket import Stored
from students.storage.hollow import hollow_out, is_hollow, is_untouched, mark_hollow
from vision.io.atomic import replacing


class Mirror:
    def __init__(self, root: Path, folder: str, is_wanted: Callable[[], bool]) -> None:
        """`is_wanted` says whether the row that owns the folder is still there."""
        self.is_listed = False
        self._root, self._folder, self._is_wanted = root, folder, is_wanted
        self._lock = threading.RLock()
        self._has_written = False
        self._stored: dict[str, Stored] = {}
        self._growing: dict[str, bool] = {}
        """Files that were opened to append, and whether each was hollow then."""

    # Reading

    def take_in_listing(self) -> None:
        """Follow what other machines have saved. What was changed or deleted here stands."""
        with self._lock:
            found = bucket.listing(self._folder)
            for name in found.keys() | self._stored.keys():
                known, path = self._stored.get(name), self._root / name
                is_changed_here = not self._is_as_stored(name) if known else path.exists()
                if found.get(name) == known or is_changed_here:
                    continue
                self._growing.pop(name, None)
                if name in found:
                    self._stored[name] = found[name]
                    hollow_out(path, found[name])
                else:
                    del self._stored[name]
                    path.unlink()
                    # A bucket has no folders, so one that is now empty has gone too.
                    with suppress(OSError):
                        os.removedirs(path.parent)
            self.is_listed = True

    def fill(self, name: str) -> None:
        with self._lock:
            if self._growing.get(name):
                self.send_growth(name)
                del self._growing[name]
            if name in self._stored and is_hollow(self._root / name):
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
                self._growing.setdefault(name, is_hollow(path))

    def reader(self, name: str) -> bucket.Reader | None:
        """For a file that is here only as a hollow."""
        is_away = name in self._stored and name not in self._growing and is_hollow(self._root / name)
        return bucket.Reader(name, self._stored[name]) if is_away else None

    # Writing

    def send_changes(self) -> None:
        with self._lock:
            paths = (self._root / self._folder).rglob("*")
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
                self._has_written = True
                bucket.append(name, path, known.size, end)
                self._stored[name] = replace(known, size=end)
            if self._growing[name]:
                mark_hollow(path, self._stored[name])

    def _send_whole(self, name: str) -> None:
        path, known = self._root / name, self._stored.get(name)
        if is_hollow(path):
            raise OSError(errno.EIO, f"{name} was copied from a file that had not been fetched")
        self._has_written = True
        had_pieces = known and known.size and not known.is_whole
        # An empty object would be taken for the head of the old pieces.
        if had_pieces and not path.stat().st_size:
            bucket.delete_pieces(name)
        self._stored[name] = stored = bucket.put(name, path)
        _make_own(path)
        os.utime(path, (stored.modified_s, stored.modified_s))
        if had_pieces:
            bucket.delete_pieces(name)

    def send_deletions(self) -> None:
        with self._lock:
            gone = {name: each for name, each in self._stored.items() if not (self._root / name).exists()}
            bucket.side_by_side(lambda name: bucket.delete(name, gone[name]), gone)
            for name in gone:
                del self._stored[name]
                self._growing.pop(name, None)

    def delete_if_unwanted(self) -> None:
        """Its owner may have been deleted while it was being written to."""
        has_written, self._has_written = self._has_written, False
        if has_written and not self._is_wanted():
            bucket.delete_folder(self._folder)

    @property
    def has_unsent_growth(self) -> bool:
        return not all(map(self._is_as_stored, self._growing))

    # Room on this machine

    @property
    def fetched_bytes(self) -> int:
        with self._lock:
            return sum(self._stored[name].size for name in self._fetched())

    def shed(self) -> None:
        with self._lock:
            for name in self._fetched():
                hollow_out(self._root / name, self._stored[name])

    def discard(self) -> None:
        with self._lock:
            shutil.rmtree(self._root / self._folder, ignore_errors=True)

    def _fetched(self) -> list[str]:
        """Files that are here in full, and could be fetched again."""
        names = filter(self._is_as_stored, self._stored.keys() - self._growing)
        return [name for name in names if not is_hollow(self._root / name)]

    def _is_as_stored(self, name: str) -> bool:
        with suppress(KeyError, FileNotFoundError):
            found, stored = (self._root / name).stat(), self._stored[name]
            return found.st_size == stored.size and (is_untouched(found, stored) or name in self._growing)
        return False


def _make_own(path: Path) -> None:
    """A change to a hard link, even of its time, would be a change in the cache and in other visits."""
    if path.stat().st_nlink > 1:
        with replacing(path) as own:
            shutil.copy2(path, own)
