"""Following and cancelling the run behind a study."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from frontend.request import Request
from frontend.views.archive.lookup import any_video
from frontend.views.work import progress_answer, stage_of_run
from sessions.archive.studies import runs
from sessions.models import Run

_PAGES: dict[str, str] = {Run.Job.COMPARE: "motion-capture", Run.Job.COORDINATE: "together"}


@require_safe
def progress(request: Request, video_id: str, study: str) -> HttpResponse:
    if study not in _PAGES:
        raise Http404
    run = runs.latest_run(any_video(request, video_id), study)
    return progress_answer(stage_of_run(run), run)


@require_POST
def cancel(request: Request, video_id: str, study: str) -> HttpResponse:
    if study not in _PAGES:
        raise Http404
    runs.cancel(any_video(request, video_id), study)
    return redirect(_PAGES[study], video_id)
