"""Saying what to measure in a video, and correcting a track afterwards. The pages' scripts post here."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from frontend.request import Request
from frontend.views.archive.lookup import measured_video, ready_video
from frontend.views.archive.video import page_of
from frontend.views.sending import refuses_in_json
from sessions.archive import plan, runs
from sessions.archive.models import Video
from sessions.models import Run
from students.turns import turn
from vision.errors import CamitError
from vision.movement.api import METHODS, Box, Region
from vision.movement.options import Options

_METHODS = {
    "difference": ("Quantity of motion", "How much of each region changes from frame to frame."),
    "flow": ("Flow", "How far what moves in each region goes, sideways and up and down."),
    "track": ("Track", "Follows what is in each box, and gives its centre. Draw such boxes tightly."),
}


class PlanForm(forms.Form):
    regions = forms.JSONField(required=False)
    methods = forms.MultipleChoiceField(required=False, choices=[(method, method) for method in METHODS])
    start_s = forms.FloatField(label="From", required=False)
    end_s = forms.FloatField(label="To", required=False)
    alpha = forms.FloatField()
    threshold = forms.FloatField()
    then = forms.ChoiceField(
        required=False, choices=[(job, job) for job in (Run.Job.PROPOSE, Run.Job.MEASURE)]
    )
    time_s = forms.FloatField(required=False, min_value=0)

    def clean_regions(self) -> list[Any]:
        if not isinstance(regions := self.cleaned_data["regions"] or [], list):
            raise forms.ValidationError("Enter a list.")
        return regions


class CorrectionForm(forms.Form):
    name = forms.CharField()
    time_s = forms.FloatField(min_value=0)
    x, y, w, h = (forms.FloatField() for _ in Box._fields)


def regions(request: Request, video_id: str) -> HttpResponse:
    video = ready_video(request, video_id)
    if request.method == "POST":
        return _save(request, video)
    step = runs.latest_step(video)
    context = {
        **page_of(video, step),
        "finding": step and step.job == Run.Job.PROPOSE and step.is_active,
        "options": asdict(plan.options_of(video)),
        "methods": _METHODS,
    }
    return render(request, "frontend/archive/regions.html", context)


@refuses_in_json
def _save(request: Request, video: Video) -> HttpResponse:
    given = _cleaned(PlanForm(request.POST))
    with turn(video.take.student_id):
        plan.save_regions(video, [Region.from_json(each) for each in given["regions"]])
        times_s = given["start_s"] or 0, given["end_s"]
        plan.save_options(
            video, Options(tuple(given["methods"]), *times_s, given["alpha"], given["threshold"])
        )
        if given["then"] == Run.Job.PROPOSE:
            runs.start_step(video, Run.Job.PROPOSE, time_s=given["time_s"])
        elif given["then"]:
            plan.check_measurable(video)
            runs.start_step(video, Run.Job.MEASURE)
    return JsonResponse({})


@require_POST
@refuses_in_json
def correct(request: Request, video_id: str) -> HttpResponse:
    video = measured_video(request, video_id)
    given = _cleaned(CorrectionForm(request.POST))
    with turn(video.take.student_id):
        video.refresh_from_db(fields=["regions"])
        plan.correct(video, given["name"], given["time_s"], Box(*(given[side] for side in Box._fields)))
        runs.start_step(video, Run.Job.MEASURE, continues=True)
    return JsonResponse({})


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        field = next(field for field in form if field.errors)
        raise CamitError(f"{field.label}: {field.errors[0]}")
    return form.cleaned_data
