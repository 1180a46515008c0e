"""What a video's player fetches."""

import json
from typing import Any

import cv2
from django import forms
from django.http import Http404, HttpResponse, HttpResponseBadRequest, HttpResponseBase, JsonResponse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from frontend.request import Request
from frontend.views.archive.lookup import measured_video, ready_video
from frontend.views.files import media
from sessions.archive import motiongrams, timeline
from sessions.archive.intake import POSTER_NAME
from sessions.archive.models import Video
from sessions.archive.readings import chunk_of
from sessions.archive.stored import listed
from sessions.scoring.readings import CHUNK_S

_POINTS = 900


class StretchForm(forms.Form):
    """Without its fields: the whole video, and the first of its measures."""

    start_s = forms.FloatField(required=False, min_value=0)
    end_s = forms.FloatField(required=False, min_value=0)
    measure = forms.ChoiceField(required=False)

    def __init__(self, request: Request, video: Video) -> None:
        super().__init__(request.GET)
        self._video, self._measures = video, timeline.measures_of(video)
        self.fields["measure"].choices = [(key, key) for key in self._measures]  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        given, duration_s = self.cleaned_data, self._video.take.duration_s
        start_s, end_s = given.get("start_s") or 0, min(given.get("end_s") or duration_s, duration_s)
        if end_s - start_s < 1e-3:
            raise forms.ValidationError("The stretch must start within the video, and end after it starts.")
        measure = self._measures[given.get("measure") or next(iter(self._measures))]
        return given | {"start_s": start_s, "end_s": end_s, "measure": measure}

    @property
    def times_s(self) -> tuple[float, float]:
        return self.cleaned_data["start_s"], self.cleaned_data["end_s"]

    def refusal(self) -> HttpResponse:
        return HttpResponseBadRequest(self.errors.as_text(), content_type="text/plain")


@require_safe
def play(request: Request, video_id: str) -> HttpResponseBase:
    path = ready_video(request, video_id).playable_path
    form = "webm" if path.suffix in (".webm", ".mkv") else "mp4"
    return media(request, path, f"video/{form}")


@require_safe
def poster(request: Request, video_id: str) -> HttpResponseBase:
    return media(request, ready_video(request, video_id).intake_folder / POSTER_NAME, "image/jpeg")


@require_safe
def motiongram(request: Request, video_id: str, axis: str) -> HttpResponse:
    video = measured_video(request, video_id)
    if not (form := StretchForm(request, video)).is_valid():
        return form.refusal()
    whole_s = video.take.summary["motiongrams"]
    picture = motiongrams.motiongram(video.results_folder, whole_s, axis, *form.times_s)
    return HttpResponse(cv2.imencode(".png", picture)[1].tobytes(), "image/png")


@require_safe
@gzip_page
def readings(request: Request, video_id: str, index: int) -> HttpResponse:
    video = ready_video(request, video_id)
    if index > video.take.duration_s / CHUNK_S:
        raise Http404
    lines = chunk_of(video, index)
    return HttpResponse(
        "\n".join(json.dumps(line, separators=(",", ":")) for line in lines), "application/jsonl"
    )


@require_safe
@gzip_page
def stretch(request: Request, video_id: str) -> HttpResponse:
    video = measured_video(request, video_id)
    if not (form := StretchForm(request, video)).is_valid():
        return form.refusal()
    times_s = form.times_s
    regions = timeline.region_curves(video, form.cleaned_data["measure"], *times_s, _POINTS)
    faults = [
        {
            "name": line.name,
            "is_regions": line.is_regions,
            "spans": [[*span_s, fault.name, fault.colour] for *span_s, fault in line.within(*times_s)],
        }
        for line in timeline.fault_lines(video)
    ]
    return JsonResponse(
        {
            "regions": [_curves(curves) for curves in regions.values()],
            "sound": _curves(timeline.sound_curves(video, *times_s, _POINTS)),
            "faults": faults,
            "tiers": {tier.pk: timeline.within(tier.annotations, *times_s) for tier in video.tiers.all()},
        }
    )


def _curves(curves: timeline.Curves) -> dict[str, Any]:
    lines = {name: [listed(least, 4), listed(most, 4)] for name, (least, most) in curves.lines.items()}
    return {"times_s": listed(curves.times_s, 4), "lines": lines}
