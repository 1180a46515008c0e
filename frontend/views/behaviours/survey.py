"""A survey's gallery, or what a search found, and the run behind either."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from frontend.request import Request
from frontend.views.behaviours.follows import common_steps, places
from frontend.views.behaviours.scopes import may_change, overview_url
from frontend.views.work import progress_answer, stage_of_run
from sessions.behaviours import surveying
from sessions.behaviours.models import Mark, Survey
from sessions.behaviours.results import Clip, Results, results_of
from sessions.behaviours.sources import Scope, is_table, source_name, title_of
from vision.behaviour.api import GRAINS

_TYPICAL = 3
_CLIPS_A_PAGE = 12
_LINES_A_PAGE = 15
_STEPS = {"finer": 1, "coarser": -1}


def survey(request: Request, survey_id: str) -> HttpResponse:
    survey = get_object_or_404(Survey.objects.visible_to(request.user), pk=survey_id)
    [results] = results_of([survey])
    scope = Scope.around(survey.take) if survey.take else Scope.of(survey)
    context = {
        "survey": survey,
        "results": results,
        "stage": stage_of_run(survey.run),
        "editable": may_change(request, survey.student),
        "within": overview_url(scope),
        "subject": title_of(survey.take) if survey.take else (survey.collection or survey.student).name,
        "source_name": "" if is_table(survey.source) else source_name(survey.source),
        "simulated": any(finding.take.simulated for finding in results.findings),
        "take_count": len({finding.take_id for finding in results.findings}),
        "newer": _not_yet_surveyed(results),
    }
    if survey.sought:
        return render(request, "frontend/behaviours/search.html", context | _search(request, results))
    return render(request, "frontend/behaviours/gallery.html", context | _gallery(request, results))


def _gallery(request: Request, results: Results) -> dict[str, Any]:
    lines = Paginator(results.findings, _LINES_A_PAGE).get_page(request.GET.get("page"))
    follows = common_steps(results)
    return {
        "cards": [(behaviour, behaviour.typical(_TYPICAL)) for behaviour in results.shown],
        "unnamed": next((each for each in results.shown if each.needs_name), None),
        "mostly_once": 2 * sum(len(each.clips) == 1 for each in results.shown) > len(results.shown) > 1,
        "lines": lines,
        "follows": follows,
        "places": places(results, follows),
        "unusual": Paginator(results.unusual, _CLIPS_A_PAGE // 2).get_page(request.GET.get("unusual")),
        "steps": {name: results.survey.grain + step in GRAINS for name, step in _STEPS.items()},
    }


def _search(request: Request, results: Results) -> dict[str, Any]:
    marks = list(results.survey.marks.select_related("take", "take__video"))
    hits = [clip for behaviour in results.behaviours for clip in behaviour.clips]
    hits = [clip for clip in hits if not any(_overlap(clip, mark) for mark in marks)]
    hits.sort(key=lambda clip: -clip.confidence)
    return {
        "marks": [Clip(mark, mark.start_s, mark.end_s) for mark in marks],
        "enough": len(marks) >= Mark.FEWEST,
        "hits": Paginator(hits, _CLIPS_A_PAGE).get_page(request.GET.get("page")),
    }


def _overlap(clip: Clip, mark: Mark) -> bool:
    return clip.of.recording == mark.recording and clip.start_s < mark.end_s and mark.start_s < clip.end_s


def _not_yet_surveyed(results: Results) -> int:
    survey = results.survey
    offered = set(Scope.of(survey).sources().get(survey.source, ()))
    missing = offered - {finding.take_id for finding in results.findings}
    return 0 if surveying.OLDER_LEFT_OUT in survey.warnings else len(missing)


def progress(request: Request, survey_id: str) -> HttpResponse:
    survey = get_object_or_404(Survey.objects.visible_to(request.user), pk=survey_id)
    return progress_answer(stage_of_run(survey.run), survey.run)


@require_POST
def again(request: Request, survey_id: str) -> HttpResponse:
    survey = get_object_or_404(Survey.objects.editable_by(request.user), pk=survey_id)
    grain = survey.grain + _STEPS.get(request.POST.get("step", ""), 0)
    surveying.start(survey, grain if grain in GRAINS else survey.grain)
    return redirect(survey)


@require_POST
def cancel(request: Request, survey_id: str) -> HttpResponse:
    survey = get_object_or_404(Survey.objects.editable_by(request.user), pk=survey_id)
    surveying.cancel(survey)
    return redirect(survey)


@require_POST
def delete(request: Request, survey_id: str) -> HttpResponse:
    survey = get_object_or_404(Survey.objects.editable_by(request.user), pk=survey_id, take=None)
    surveying.cancel(survey)
    survey.delete()
    messages.success(request, "That is deleted. The recordings are kept.")
    return redirect(overview_url(Scope.of(survey)))
