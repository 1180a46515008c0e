"""A take's files. There is no other way to them."""

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from frontend.request import Request
from frontend.views.files import existing, media
from sessions.replay.models import watchable_by
from sessions.scoring.readings import chunk_path


@require_safe
def replay(request: Request, take_id: str) -> HttpResponseBase:
    take = get_object_or_404(watchable_by(request.user).exclude(replay_name=""), pk=take_id)
    path = take.folder / take.results_name / take.replay_name
    return media(request, path, "video/mp4")


@require_safe
def readings(request: Request, take_id: str, index: int) -> HttpResponse:
    take = get_object_or_404(watchable_by(request.user).exclude(results_name=""), pk=take_id)
    if index > take.duration_s:
        raise Http404
    data = existing(chunk_path(take.folder / take.results_name, index)).read_bytes()
    return HttpResponse(data, "application/jsonl", headers={"Content-Encoding": "gzip"})
