"""A study's curves for its charts, and its tables to download."""

from django.http import Http404, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.http import require_safe

from frontend.request import Request
from frontend.views.archive.studies.names import TABLE_NAMES
from frontend.views.archive.studies.shown import shown_part, study_of
from frontend.views.files import attachment
from sessions.archive.studies import curves
from sessions.models import Run


@require_safe
def pair_curves(request: Request, video_id: str, study: str) -> HttpResponse:
    found = study_of(request, video_id, study)
    read = curves.of_comparison if study == Run.Job.COMPARE else curves.of_coordination
    return JsonResponse(read(found, *shown_part(request, found)))


@require_safe
def table(request: Request, video_id: str, study: str, study_table: str) -> HttpResponseBase:
    found = study_of(request, video_id, study)
    if study_table not in TABLE_NAMES[study]:
        raise Http404
    name = f"{found.video.file_stem}-{study_table}.csv"
    return attachment(request, found.folder / f"{study_table}.csv", "text/csv; charset=utf-8", name)
