"""A take's files. There is no other way to them."""

import re
from http import HTTPStatus
from pathlib import Path

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from frontend.request import Request
from sessions.replay.models import watchable_by
from sessions.scoring.readings import chunk_path
from students.storage import api as storage

MAX_ANSWER_BYTES = 2 * 2**20
_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")


@require_safe
def replay(request: Request, take_id: str) -> HttpResponse:
    take = get_object_or_404(watchable_by(request.user).exclude(replay_name=""), pk=take_id)
    path = take.folder / take.results_name / take.replay_name
    return part_of(path, request.headers.get("Range", ""), "video/mp4")


@require_safe
def readings(request: Request, take_id: str, index: int) -> HttpResponse:
    take = get_object_or_404(watchable_by(request.user).exclude(results_name=""), pk=take_id)
    if index > take.duration_s:
        raise Http404
    data = _existing(chunk_path(take.folder / take.results_name, index)).read_bytes()
    return HttpResponse(data, "application/jsonl", headers={"Content-Encoding": "gzip"})


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise Http404
    return path


def part_of(path: Path, wanted: str, content_type: str) -> HttpResponse:
    """Never more than `MAX_ANSWER_BYTES`, as the answer is read into memory.

    A player asks again for the rest. Django's FileResponse knows nothing of Range.
    """
    size = _existing(path).stat().st_size
    headers = {"Accept-Ranges": "bytes", "ETag": f'"{path.parent.name}-{path.stem}"'}
    match = _RANGE.fullmatch(wanted)
    first, last = match.groups() if match else ("", "")
    if not (first or last):
        if size <= MAX_ANSWER_BYTES:
            return HttpResponse(path.read_bytes(), content_type, headers=headers)
        refusal = "This file is sent only in parts: ask with a Range header."
        return HttpResponse(refusal, "text/plain", HTTPStatus.BAD_REQUEST, headers=headers)
    start = int(first) if first else max(0, size - int(last))
    end = min(int(last) + 1 if first and last else size, size, start + MAX_ANSWER_BYTES)
    if start >= end:
        headers["Content-Range"] = f"bytes */{size}"
        return HttpResponse(status=HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, headers=headers)
    headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    data = storage.read(path, start, end)
    return HttpResponse(data, content_type, HTTPStatus.PARTIAL_CONTENT, headers=headers)
