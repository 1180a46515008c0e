"""A video beside its motion capture: choose the markers, turn the view, and see how well the two agree."""

from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from frontend.middleware import allow_plotly
from frontend.request import Request
from frontend.views.archive.lookup import measured_video
from frontend.views.archive.studies.names import METHOD_NAMES
from frontend.views.archive.studies.shown import page_context, shown_part, study_of
from sessions.archive.models import Video
from sessions.archive.studies import curves, runs
from sessions.archive.studies.models import MotionCapture
from sessions.models import Run
from vision.movement.studies.mocap.capture import MAX_CAPTURE_BYTES, find_marker
from vision.movement.studies.mocap.comparison import BANDWIDTH_S, MAX_BANDWIDTH_S
from vision.movement.studies.mocap.tables import agreement_rows
from vision.movement.studies.mocap.view import UP_AXES, Viewpoint

JOB = Run.Job.COMPARE


class MarkersForm(forms.Form):
    lag_s = forms.FloatField(
        label="Lag, in seconds",
        required=False,
        help_text="The motion capture's time less the video's. Leave it empty to have it found.",
    )
    bandwidth_s = forms.FloatField(
        label="Smoothing, in seconds",
        min_value=0,
        max_value=MAX_BANDWIDTH_S,
        help_text="Of the overall movement (the kernel's bandwidth). The published method uses 1.",
    )

    def __init__(self, data: Any, video: Video, capture: MotionCapture, earlier: dict[str, Any]) -> None:
        super().__init__(data, initial={"bandwidth_s": BANDWIDTH_S} | earlier)
        self._regions = [region["name"] for region in video.take.summary["regions"]]
        self._earlier = {pair["region"]: pair for pair in earlier.get("pairs", [])}
        seen = [
            (name, name if share == 1 else f"{name} (seen {int(100 * share)}%)")
            for name, share in capture.markers
            if share
        ]
        for place, region in enumerate(self._regions):
            namesake = find_marker([name for name, _ in seen], region)
            self.fields[f"marker_{place}"] = forms.ChoiceField(
                label=region,
                choices=[("", "Leave it out"), *seen],
                required=False,
                initial=self._earlier.get(region, {}).get("marker") if self._earlier else namesake,
            )

    def markers(self) -> list[forms.BoundField]:
        return [self[f"marker_{place}"] for place in range(len(self._regions))]

    def clean(self) -> dict[str, Any]:
        pairs = []
        for region, field in zip(self._regions, self.markers(), strict=True):
            if marker := self.cleaned_data.get(field.name):
                earlier = self._earlier.get(region, {})
                view = earlier["view"] if earlier.get("marker") == marker else None
                pairs.append({"region": region, "marker": marker, "view": view})
        if not pairs:
            raise forms.ValidationError("Choose a marker for at least one region.")
        return {"pairs": pairs} | {name: self.cleaned_data.get(name) for name in self.declared_fields}


def _angle(label: str, limit: int) -> forms.FloatField:
    slider = forms.NumberInput({"type": "range"})
    return forms.FloatField(label=label, min_value=-limit, max_value=limit, widget=slider)


class ViewForm(forms.Form):
    turn_deg = _angle("Turn round the performer", 180)
    tilt_deg = _angle("Tilt to look down", 90)
    roll_deg = _angle("Lean to the right", 180)
    up = forms.ChoiceField(
        label="The file's axis that points up", choices=[(axis, axis.upper()) for axis in UP_AXES]
    )


@require_http_methods(["GET", "POST"])
def motion_capture(request: Request, video_id: str) -> HttpResponse:
    video = measured_video(request, video_id)
    study, capture = video.studies.filter(job=JOB).first(), video.captures.read().first()
    context = page_context(request, video, JOB, study)
    context |= {"capture": capture, "max_mb": MAX_CAPTURE_BYTES >> 20}
    if capture:
        asked = context["run"] if context["run"] and context["run"].job == JOB else study
        data = request.POST if request.method == "POST" else None
        context["form"] = form = MarkersForm(data, video, capture, asked.options if asked else {})
        if form.is_valid():
            runs.start(video, JOB, form.cleaned_data)
            return redirect(request.path)
    if study:
        places = {pair["region"]: place for place, pair in enumerate(study.summary["pairs"])}
        context["rows"] = [
            row | {"place": places[row["region"]], "method_name": METHOD_NAMES[row["method"]]}
            for row in agreement_rows(study.summary)
        ]
        context["view_form"] = ViewForm(initial=context["pair"]["view"])
        context["chart_data"] |= {"lag_s": study.summary["lag_s"], "options": study.summary["options"]}
    return allow_plotly(render(request, "frontend/archive/studies/motion_capture.html", context))


@require_http_methods(["GET", "POST"])
def view(request: Request, video_id: str) -> HttpResponse:
    """A GET shows how a pair's marker looks in a view. A POST keeps the view, or has one fitted."""
    study = study_of(request, video_id, JOB)
    place, start_s, end_s = shown_part(request, study)
    form = ViewForm(request.POST if request.method == "POST" else request.GET)
    if request.method == "GET":
        if not form.is_valid():
            return JsonResponse({"error": "That is not a view."}, status=HTTPStatus.BAD_REQUEST)
        return JsonResponse(curves.in_view(study, place, Viewpoint(**form.cleaned_data), start_s, end_s))
    if "fit" in request.POST or form.is_valid():
        study.options["pairs"][place]["view"] = (
            None if "fit" in request.POST else asdict(Viewpoint(**form.cleaned_data))
        )
        runs.start(study.video, JOB, study.options)
    else:
        messages.error(request, "That is not a view.")
    return redirect(reverse("motion-capture", args=[video_id], query={"pair": place}))
