"""The part of a study that a page shows: one pair, over one stretch of the video."""

from typing import Any

from django import forms
from django.shortcuts import get_object_or_404

from frontend.request import Request
from frontend.views.archive.lookup import videos_for
from frontend.views.archive.studies.names import TABLE_NAMES
from frontend.views.work import stage_of_run
from sessions.archive.models import Video
from sessions.archive.studies import runs
from sessions.archive.studies.models import Study
from sessions.models import Run
from vision.io.limits import MAX_TIME_S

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
    context = {"video": video, "job": job, "study": study, "run": run, "stage": stage_of_run(run)}
    if study:
        place, start_s, end_s = shown_part(request, study, first)
        shown = {"place": place, "start_s": start_s, "end_s": end_s, "pair": study.summary["pairs"][place]}
        context |= shown | {"tables": TABLE_NAMES[job]}
        context["chart_data"] = shown | {"file_stem": video.file_stem, "simulated": video.take.simulated}
    return context


def study_of(request: Request, video_id: str, job: str) -> Study:
    studies = Study.objects.filter(video__in=videos_for(request))
    return get_object_or_404(studies.select_related("video__take"), video=video_id, job=job)
