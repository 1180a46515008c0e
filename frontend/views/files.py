"""Sending stored files of any size in flat memory. Django's FileResponse knows nothing of Range."""

import re
import sys
from collections.abc import AsyncIterator, Iterator
from http import HTTPStatus
from pathlib import Path

from asgiref.sync import sync_to_async
from django.db import close_old_connections
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from frontend.request import Request
from students.storage import api as storage

PIECE_BYTES = 2 * 2**20
_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")


def existing(path: Path) -> Path:
    if not path.is_file():
        raise Http404
    return path


def media(request: Request, path: Path, content_type: str) -> HttpResponseBase:
    """A player gets one piece of the range that it asks for, and asks again unless it has moved on."""
    return _answer(request, path, {"Content-Type": content_type}, PIECE_BYTES)


def attachment(request: Request, path: Path, content_type: str, name: str) -> HttpResponseBase:
    """A browser can take up a download that was cut off."""
    return _answer(request, path, saved_as(name, content_type), sys.maxsize)


def saved_as(name: str, content_type: str) -> dict[str, str]:
    """The headers of a download."""
    return {"Content-Type": content_type, "Content-Disposition": content_disposition_header(True, name) or ""}


async def one_by_one(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django would turn a plain iterator into a list before it sent anything."""
    while piece := await sync_to_async(lambda: next(pieces, b""))():
        yield piece


def _answer(request: Request, path: Path, headers: dict[str, str], most_bytes: int) -> HttpResponseBase:
    size, etag = existing(path).stat().st_size, f'"{path.parent.name}-{path.stem}"'
    headers = headers | {"Accept-Ranges": "bytes", "ETag": etag}
    start, end, status = 0, size, HTTPStatus.OK
    match = _RANGE.fullmatch(request.headers.get("Range", ""))
    if match and any(match.groups()) and request.headers.get("If-Range", etag) == etag:
        first, last = match.groups()
        start = int(first) if first else max(0, size - int(last))
        end = min(int(last) + 1 if first and last else size, size, start + most_bytes)
        if start >= end:
            refusal = {"Content-Range": f"bytes */{size}"}
            return HttpResponse(status=HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, headers=refusal)
        status, headers["Content-Range"] = HTTPStatus.PARTIAL_CONTENT, f"bytes {start}-{end - 1}/{size}"
    headers["Content-Length"] = str(end - start)
    if request.method == "HEAD":
        return HttpResponse(status=status, headers=headers)
    if end - start <= PIECE_BYTES:
        return HttpResponse(storage.read(path, start, end), status=status, headers=headers)
    return StreamingHttpResponse(one_by_one(_pieces(path, start, end)), status=status, headers=headers)


def _pieces(path: Path, start: int, end: int) -> Iterator[bytes]:
    # A download may take hours, and must not hold one of the database's few connections for so long.
    close_old_connections()
    for at in range(start, end, PIECE_BYTES):
        yield storage.read(path, at, min(at + PIECE_BYTES, end))
