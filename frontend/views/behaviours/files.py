"""What a behaviour page fetches, and what it offers to download."""

from django import forms
from django.http import Http404, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from frontend.request import Request
from frontend.views.files import media, saved_as
from sessions.behaviours import exports
from sessions.behaviours.intake import video_path
from sessions.behaviours.models import KIND, Survey
from sessions.behaviours.results import Results, results_of
from sessions.behaviours.traces import read as read_traces
from sessions.models import Take


class StretchForm(forms.Form):
    start_s = forms.FloatField(required=False)
    end_s = forms.FloatField(required=False)


@require_safe
def lesson(request: Request, lesson_id: str) -> HttpResponseBase:
    take = _upload(request, lesson_id, table=False)
    return media(request, video_path(take), "video/mp4")


@require_safe
def traces(request: Request, table_id: str) -> HttpResponse:
    take, form = _upload(request, table_id, table=True), StretchForm(request.GET)
    if not form.is_valid():
        raise Http404
    stretch = form.cleaned_data
    return JsonResponse(read_traces(take, stretch["start_s"] or 0, stretch["end_s"] or take.duration_s))


@require_safe
def spans_csv(request: Request, survey_id: str) -> HttpResponse:
    results = _results(request, survey_id)
    return _attachment(exports.as_csv(results), "text/csv; charset=utf-8", f"{_stem(results.survey)}.csv")


@require_safe
def elan(request: Request, survey_id: str) -> HttpResponse:
    """An ELAN file is of one recording, so several come in a zip."""
    results = _results(request, survey_id)
    spans, stem = exports.spans_by_take(results), _stem(results.survey)
    if len(spans) == 1:
        return _attachment(exports.as_eaf(*spans.popitem()), "application/xml", f"{stem}.eaf")
    return _attachment(exports.as_zipped_eafs(spans), "application/zip", f"{stem}-elan.zip")


def _upload(request: Request, take_id: str, table: bool) -> Take:
    take = get_object_or_404(
        Take.objects.visible_to(request.user), pk=take_id, kind=KIND, state=Take.State.DONE
    )
    if take.is_table != table:
        raise Http404
    return take


def _results(request: Request, survey_id: str) -> Results:
    return results_of([get_object_or_404(Survey.objects.visible_to(request.user), pk=survey_id)])[0]


def _stem(survey: Survey) -> str:
    subject = exports.file_stem(survey.take) if survey.take else (survey.collection or survey.student).name
    return slugify(f"{subject[:80]} {survey.sought or 'behaviours'}", allow_unicode=True) or "behaviours"


def _attachment(data: bytes, content_type: str, name: str) -> HttpResponse:
    return HttpResponse(data, headers=saved_as(name, content_type))
