"""Files in an S3-compatible bucket, under the names that they would have in a media folder.

An object cannot be appended to. So a file that grows, such as an upload or a live recording, is an empty
object under its name, and a series of objects under `pieces/NAME/`. Every failure is an OSError.
"""

import errno
import io
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files.storage import storages

T = TypeVar("T")

_PIECES = "pieces/"
_COUNT_DOWN_FROM = 10**15 - 1
"""A piece is named by this less the offset of its end. The last is then listed first, and gives the size."""
_PIECE_BYTES = 8 * 2**20
_AT_ONCE = 8


@dataclass(frozen=True)
class Stored:
    size: int
    modified_s: int
    etag: str
    """Empty for a file in pieces, which changes only by growing."""

    @property
    def is_whole(self) -> bool:
        return bool(self.etag)


def listing(folder: str) -> dict[str, Stored]:
    return {name: _described(name, found) for name, found in _objects(f"{folder}/")}


def folders_in(shelf: str) -> list[str]:
    return sorted({name.split("/")[1] for name, _ in _objects(f"{shelf}/")})


def put(name: str, path: Path) -> Stored:
    with _client() as (client, where), path.open("rb") as file:
        storages["default"].save(name, file)
        head = client.head_object(**where(name))
    size = head["ContentLength"]
    return Stored(size, int(head["LastModified"].timestamp()), head["ETag"] if size else "")


def append(name: str, path: Path, start: int, end: int) -> None:
    """Add this stretch of the file. To add one twice does no harm."""
    with _client() as (client, where), path.open("rb") as file:
        file.seek(start)
        while data := file.read(min(_PIECE_BYTES, end - file.tell())):
            client.put_object(Body=data, **where(_piece(name, file.tell())))
        if start == 0:
            client.put_object(Body=b"", **where(name))


def fetch(name: str, stored: Stored, path: Path) -> None:
    def get(piece: tuple[str, dict[str, Any]]) -> None:
        with _client() as (client, where), path.open("r+b") as file:
            file.seek(_end_of(piece[0]) - piece[1]["Size"])
            file.write(client.get_object(**where(piece[0]))["Body"].read())

    if stored.is_whole:
        with _client() as (client, where), path.open("wb") as file:
            file.writelines(client.get_object(IfMatch=stored.etag, **where(name))["Body"].iter_chunks(2**20))
        return
    pieces, covered = list(_objects(f"{_PIECES}{name}/"))[::-1], 0
    for piece, found in pieces:
        covered = _end_of(piece) if _end_of(piece) - found["Size"] <= covered else covered
    if covered < stored.size:
        raise _incomplete(name)
    path.touch()
    side_by_side(get, pieces)
    os.truncate(path, stored.size)


def read(name: str, start: int, end: int, in_pieces: bool = False) -> bytes:
    """A stretch that lies within the file."""
    if not in_pieces:
        with _client() as (client, where):
            return client.get_object(Range=f"bytes={start}-{end - 1}", **where(name))["Body"].read()
    # From the end backwards, as they are listed.
    parts: list[bytes] = []
    for piece, found in _objects(f"{_PIECES}{name}/", 16, after=_piece(name, end + _PIECE_BYTES)):
        if _end_of(piece) < end:
            break
        if (offset := _end_of(piece) - found["Size"]) < end:
            parts.append(read(piece, max(start, offset) - offset, end - offset))
            if (end := offset) <= start:
                return b"".join(reversed(parts))
    raise _incomplete(name)


class Reader(io.RawIOBase):
    """For reading some of a large file. Wrap it in a buffer, as each read is a request."""

    def __init__(self, name: str, stored: Stored) -> None:
        self.name, self._stored, self._at = name, stored, 0

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(0, offset + (0, self._at, self._stored.size)[whence])
        return self._at

    def readinto(self, buffer: Any) -> int:
        if (count := min(len(buffer), self._stored.size - self._at)) <= 0:
            return 0
        buffer[:count] = read(self.name, self._at, self._at + count, not self._stored.is_whole)
        self._at += count
        return count


def delete(name: str, stored: Stored) -> None:
    _delete(name)
    if not stored.is_whole:
        delete_pieces(name)


def delete_pieces(name: str) -> None:
    side_by_side(_delete, [piece for piece, _ in _objects(f"{_PIECES}{name}/")])


def delete_folder(folder: str) -> None:
    side_by_side(_delete, [name for name, _ in _objects(f"{folder}/")])
    delete_pieces(folder)


def side_by_side(function: Callable[[T], object], items: Iterable[T]) -> None:
    """A request's time is nearly all waiting."""
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        list(pool.map(function, items))


def _delete(name: str) -> None:
    with _client() as (client, where):
        client.delete_object(**where(name))


def _described(name: str, found: dict[str, Any]) -> Stored:
    modified_s = int(found["LastModified"].timestamp())
    if found["Size"]:
        return Stored(found["Size"], modified_s, found["ETag"])
    last = next(_objects(f"{_PIECES}{name}/", page=1), None)
    return Stored(_end_of(last[0]) if last else 0, modified_s, "")


def _incomplete(name: str) -> OSError:
    return FileNotFoundError(errno.ENOENT, "a piece of the file is missing from the media store", name)


def _piece(name: str, end: int) -> str:
    return f"{_PIECES}{name}/{_COUNT_DOWN_FROM - end:015}"


def _end_of(piece: str) -> int:
    return _COUNT_DOWN_FROM - int(piece.rpartition("/")[2])


def _objects(prefix: str, page: int = 1000, after: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    with _client() as (client, where):
        bucket, key = where(prefix).values()
        pages = client.get_paginator("list_objects_v2").paginate(
            Bucket=bucket,
            Prefix=key,
            StartAfter=where(after or prefix)["Key"],
            PaginationConfig={"PageSize": page},
        )
        for each in pages:
            for found in each.get("Contents", ()):
                yield prefix + found["Key"].removeprefix(key), found


@contextmanager
def _client() -> Iterator[tuple[Any, Callable[[str], dict[str, str]]]]:
    """Django's storage API has no ranges, and lists no sizes, so these need its backend's client."""
    store: Any = storages["default"]
    root = f"{store.location}/" if store.location else ""
    try:
        yield store.bucket.meta.client, lambda name: {"Bucket": store.bucket_name, "Key": root + name}
    except ClientError as error:
        gone = error.response["Error"].get("Code") in ("NoSuchKey", "404", "PreconditionFailed")
        said = error.response["Error"].get("Message") or error.response["Error"].get("Code")
        raise OSError(errno.ENOENT if gone else errno.EIO, f"the media store said: {said}") from error
    except (BotoCoreError, Boto3Error) as error:
        raise OSError(errno.EIO, "the media store does not answer") from error
