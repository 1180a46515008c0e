"""One recording in the player, with its behaviours on the timeline and the means to mark a moment."""

from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from frontend.request import Request
from frontend.views.behaviours import scopes
from frontend.views.behaviours.playable import playable_url
from frontend.views.work import stage_of, stage_of_run
from sessions.archive.models import KIND as MOVEMENT
from sessions.behaviours import series
from sessions.behaviours.models import KIND, Mark, Survey
from sessions.behaviours.results import Behaviour, results_of
from sessions.behaviours.sources import Scope, is_table, title_of
from sessions.footage.sound import has_sound
from sessions.models import Take
from sessions.scoring.readings import CHUNK_S


def recording(request: Request, take_id: str) -> HttpResponse:
    take = get_object_or_404(Take.objects.visible_to(request.user).select_related("student"), pk=take_id)
    own, around = Scope(take.student, take), Scope.around(take)
    if request.method == "POST":
        return scopes.begin(request, own)
    run, sources = take.runs.last(), list(own.sources())
    context = {
        "take": take,
        "video": take.video if take.kind == MOVEMENT else None,
        "title": title_of(take),
        "is_upload": take.kind == KIND,
        "editable": scopes.may_change(request, take.student),
        "within": scopes.overview_url(around),
        "upload_url": scopes.upload_url(take.student),
        "run": run,
        "stage": stage_of(take, run),
    }
    if sources:
        context |= _measured(request, take, sources, around)
    return render(request, "frontend/behaviours/recording.html", context)


def _measured(request: Request, take: Take, sources: list[str], around: Scope) -> dict[str, Any]:
    asked = request.GET
    reaching = Survey.objects.filter(Q(take=take) | Q(**around.fields)).select_related("run")
    surveys = list(reaching.annotate(marked=Count("marks")))
    linked = next((each for each in surveys if str(each.pk) == asked.get("survey")), None)
    source = _one_of(sources, linked.source if linked else asked.get("source"))
    lane = _one_of(series.lanes_of(take, source), asked.get("lane"))
    surveys = [each for each in surveys if each.source == source]
    own = next((each for each in surveys if each.take_id), None)
    context = {
        "source": source,
        "subjects": [(each, name) for each in sources for name in series.lanes_of(take, each)],
        "lane": lane,
        "own": own,
        "own_stage": stage_of_run(own.run if own else None),
        "searches": [each for each in surveys if each.sought],
        "marks": Mark.objects.filter(take=take, lane=lane, survey__source=source).select_related("survey"),
        "is_table": is_table(source),
        "start_s": series.start_s(take),
        "video_url": playable_url(take),
        "replay": {"chunk_s": CHUNK_S, "has_sound": _may_sound(take), "step": "Behaviour"},
    }
    # The survey that led here, or else the recording's own, or else that of all the recordings round it.
    wanted = [each for each in surveys if each is linked or not each.sought]
    for results in results_of(sorted(wanted, key=lambda each: (each is not linked, each is not own))):
        for finding in results.findings:
            if finding.recording == (take.pk, lane):
                line = results.line(finding)
                shown: list[Behaviour] = [each for each in results.shown if any(each is b for b, _ in line)]
                return context | {"survey": results.survey, "finding": finding, "line": line, "shown": shown}
    return context


def _may_sound(take: Take) -> bool:
    # A lesson's own sound is not looked for: the button does no harm if it has none.
    return take.video.has_sound if take.kind == MOVEMENT else take.kind == KIND or has_sound(take)


def _one_of(choices: list[str], asked: str | None) -> str:
    return asked if asked is not None and asked in choices else choices[0]
