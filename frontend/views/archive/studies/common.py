"""What the two studies' pages share: the work under way, the part shown, its curves, and the tables."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from frontend.request import Request
from frontend.views.takes.downloads import attachment
from sessions.archive.elan import file_stem
from sessions.archive.models import Video
from sessions.archive.studies import curves, runs
from sessions.archive.studies.models import Study
from sessions.models import Run
from vision.io.limits import MAX_TIME_S

METHOD_NAMES = {"difference": "Frame differencing", "flow": "Optical flow", "track": "Tracking"}
PART_NAMES = {"head": "Head", "upper_body": "Upper body", "other": "Other"}
_PAGES: dict[str, str] = {Run.Job.COMPARE: "motion-capture", Run.Job.COORDINATE: "together"}
_TABLES: dict[str, dict[str, str]] = {
    Run.Job.COMPARE: {"agreement": "Agreement", "series": "Every frame"},
    Run.Job.COORDINATE: {
        "pairs": "Pairs",
        "windows": "Every window",
        "coherence": "Coherence",
        "periods": "Periods",
    },
}
# Lines of every frame cannot be told apart over more.
_LINES_S = 60


class ShownForm(forms.Form):
    pair = forms.IntegerField(min_value=0, required=False)
    from_s = forms.FloatField(min_value=0, max_value=MAX_TIME_S, required=False)
    to_s = forms.FloatField(min_value=0, max_value=MAX_TIME_S, required=False)


def shown_part(request: Request, study: Study, first: int = 0) -> tuple[int, float, float]:
    """The pair and the stretch that the address asks for, kept to those that there are."""
    (form := ShownForm(request.GET)).is_valid()
    asked, summary = form.cleaned_data, study.summary
    place = first if asked.get("pair") is None else min(asked["pair"], len(summary["pairs"]) - 1)
    start_s = asked.get("from_s") or 0
    if not summary["start_s"] <= start_s < summary["end_s"]:
        start_s = summary["start_s"]
    end_s = asked.get("to_s") or 0
    if end_s <= start_s:
        end_s = start_s + (_LINES_S if study.job == Run.Job.COMPARE else MAX_TIME_S)
    return place, start_s, min(end_s, summary["end_s"])


def page_context(
    request: Request, video: Video, job: str, study: Study | None, first: int = 0
) -> dict[str, Any]:
    run = runs.latest_run(video, job)
    context = {"video": video, "job": job, "study": study, "run": run, "stage": _stage(run)}
    if study:
        place, start_s, end_s = shown_part(request, study, first)
        shown = {"place": place, "start_s": start_s, "end_s": end_s, "pair": study.summary["pairs"][place]}
        context |= shown | {"tables": _TABLES[job], "file_stem": file_stem(video)}
        context["chart_data"] = shown | {"file_stem": file_stem(video), "simulated": video.take.simulated}
    return context


def study_of(request: Request, video_id: str, job: str) -> Study:
    studies = Study.objects.filter(video__in=Video.objects.visible_to(request.user))
    return get_object_or_404(studies.select_related("video__take"), video=video_id, job=job)


def _stage(run: Run | None) -> str:
    return f"{run.pk}-{run.is_active}" if run else ""


@require_safe
def progress(request: Request, video_id: str, study: str) -> HttpResponse:
    if study not in runs.JOBS:
        raise Http404
    run = runs.latest_run(get_object_or_404(Video.objects.visible_to(request.user), pk=video_id), study)
    return JsonResponse({"stage": _stage(run), "progress": (run and run.progress) or None})


@require_POST
def cancel(request: Request, video_id: str, study: str) -> HttpResponse:
    if study not in runs.JOBS:
        raise Http404
    runs.cancel(get_object_or_404(Video.objects.editable_by(request.user), pk=video_id), study)
    return redirect(_PAGES[study], video_id)


@require_safe
def pair_curves(request: Request, video_id: str, study: str) -> HttpResponse:
    found = study_of(request, video_id, study)
    read = curves.of_comparison if study == Run.Job.COMPARE else curves.of_coordination
    return JsonResponse(read(found, *shown_part(request, found)))


@require_safe
def table(request: Request, video_id: str, study: str, study_table: str) -> HttpResponse:
    found = study_of(request, video_id, study)
    if study_table not in _TABLES[study]:
        raise Http404
    name = f"{file_stem(found.video)}-{study_table}.csv"
    return attachment(request, found.folder / f"{study_table}.csv", "text/csv; charset=utf-8", name)
