"""A video's results, to take into a paper or another program."""

from django.http import Http404, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from frontend.request import Request
from frontend.views.archive.lookup import measured_video, videos_for
from frontend.views.files import attachment
from frontend.views.work import making_answer
from sessions.archive import exports
from sessions.archive.table import TABLE_NAME
from sessions.models import Take

_TYPES = {".mp4": "video/mp4", ".zip": "application/zip"}


@require_safe
def original(request: Request, video_id: str) -> HttpResponseBase:
    video = get_object_or_404(videos_for(request).exclude(take__state=Take.State.UPLOADING), pk=video_id)
    return attachment(request, video.take.upload_path, "application/octet-stream", video.original_name)


@require_safe
def table(request: Request, video_id: str) -> HttpResponseBase:
    video = measured_video(request, video_id)
    name = f"{video.file_stem}-series.csv"
    return attachment(request, video.results_folder / TABLE_NAME, "text/csv; charset=utf-8", name)


@require_http_methods(["GET", "POST"])
def export_state(request: Request, video_id: str, job: str) -> HttpResponse:
    """A POST asks for the file to be made, unless it is there."""
    video = measured_video(request, video_id)
    if request.method == "POST":
        exports.ask_for(video, job)
    return making_answer(exports.latest_run(video, job), exports.made(video, job) is not None)


@require_safe
def export_file(request: Request, video_id: str, job: str) -> HttpResponseBase:
    video = measured_video(request, video_id)
    if not (path := exports.made(video, job)):
        raise Http404
    return attachment(request, path, _TYPES[path.suffix], f"{video.file_stem}-{job}{path.suffix}")


@require_POST
def cancel_exports(request: Request, video_id: str) -> HttpResponse:
    exports.cancel(measured_video(request, video_id))
    return JsonResponse({})
