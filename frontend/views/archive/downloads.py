"""A video's results, to take into a paper or another program."""

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from frontend.request import Request
from frontend.views.archive.files import measured
from frontend.views.takes.downloads import attachment
from sessions.archive import exports
from sessions.archive.elan import file_stem
from sessions.archive.models import Video
from sessions.archive.table import TABLE_NAME
from sessions.models import Take

_TYPES = {".mp4": "video/mp4", ".zip": "application/zip"}


@require_safe
def original(request: Request, video_id: str) -> HttpResponse:
    videos = Video.objects.visible_to(request.user).exclude(take__state=Take.State.UPLOADING)
    video = get_object_or_404(videos, pk=video_id)
    path = video.take.upload_path
    return attachment(request, path, "application/octet-stream", file_stem(video) + path.suffix)


@require_safe
def table(request: Request, video_id: str) -> HttpResponse:
    video = measured(request, video_id)
    name = f"{file_stem(video)}-series.csv"
    return attachment(request, video.results_folder / TABLE_NAME, "text/csv; charset=utf-8", name)


@require_http_methods(["GET", "POST"])
def export_state(request: Request, video_id: str, job: str) -> HttpResponse:
    """A POST asks for the file to be made, unless it is there."""
    video = measured(request, video_id)
    if request.method == "POST":
        exports.ask_for(video, job)
    run = exports.latest_run(video, job)
    state = {"active": run.is_active, "progress": run.progress, "error": run.error} if run else {}
    return JsonResponse({"active": False, **state, "ready": exports.made(video, job) is not None})


@require_safe
def export_file(request: Request, video_id: str, job: str) -> HttpResponse:
    video = measured(request, video_id)
    if not (path := exports.made(video, job)):
        raise Http404
    return attachment(request, path, _TYPES[path.suffix], f"{file_stem(video)}-{job}{path.suffix}")


@require_POST
def cancel_exports(request: Request, video_id: str) -> HttpResponse:
    exports.cancel(measured(request, video_id))
    return JsonResponse({})
