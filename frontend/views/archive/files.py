"""What a video's player fetches."""

import json
import math
from typing import Any

import cv2
import numpy as np
from django import forms
from django.http import Http404, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from frontend.request import Request
from frontend.views.takes.media import part_of
from sessions.archive import motiongrams, timeline
from sessions.archive.intake import POSTER_NAME, frames_of
from sessions.archive.measuring import boxes_of, series_of
from sessions.archive.models import Video
from sessions.scoring.readings import CHUNK_S

_POINTS = 900
_MOST_SPANS = 300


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


def ready(request: Request, video_id: str) -> Video:
    return get_object_or_404(Video.objects.visible_to(request.user).ready(), pk=video_id)


def measured(request: Request, video_id: str) -> Video:
    return get_object_or_404(Video.objects.visible_to(request.user).measured(), pk=video_id)


@require_safe
def play(request: Request, video_id: str) -> HttpResponse:
    path = ready(request, video_id).playable_path
    form = "webm" if path.suffix in (".webm", ".mkv") else "mp4"
    return part_of(path, request.headers.get("Range", ""), f"video/{form}")


@require_safe
def poster(request: Request, video_id: str) -> HttpResponse:
    return part_of(ready(request, video_id).intake_folder / POSTER_NAME, "", "image/jpeg")


@require_safe
def motiongram(request: Request, video_id: str, axis: str) -> HttpResponse:
    video = measured(request, video_id)
    if not (form := StretchForm(request, video)).is_valid():
        return form.refusal()
    whole_s = video.take.summary["motiongrams"]
    picture = motiongrams.motiongram(video.results_folder, whole_s, axis, *form.times_s)
    return HttpResponse(cv2.imencode(".png", picture)[1].tobytes(), "image/png")


@require_safe
@gzip_page
def readings(request: Request, video_id: str, index: int) -> HttpResponse:
    """As a lesson's, with a line for every frame of the video, whether it was measured or not."""
    video = ready(request, video_id)
    if index > video.take.duration_s / CHUNK_S:
        raise Http404
    frames = frames_of(video)
    rows = frames.rows(index * CHUNK_S, (index + 1) * CHUNK_S)
    # A frame may be on show for longer than a chunk lasts.
    rows = slice(min(rows.start, rows.stop - 1), rows.stop)
    size = [video.width, video.height]
    lines = [
        {"time_s": time_s, "frame": frame, "size": size, "turn": 0, "values": {}, "boxes": []}
        for frame, time_s in enumerate(frames.times_s[rows].tolist(), rows.start)
    ]
    if video.take.results_name:
        series, boxes = series_of(video), boxes_of(video)
        near = series.rows(lines[0]["time_s"] - 1, lines[-1]["time_s"] + 1)
        columns = {name: _listed(column[near]) for name, column in series.columns.items()}
        for line in lines:
            if (row := series.row_of(line["time_s"])) is not None:
                line["values"] = {name: column[row - near.start] for name, column in columns.items()}
                line["boxes"] = boxes.at(row)
    return HttpResponse(
        "\n".join(json.dumps(line, separators=(",", ":")) for line in lines), "application/jsonl"
    )


@require_safe
@gzip_page
def stretch(request: Request, video_id: str) -> HttpResponse:
    video = measured(request, video_id)
    if not (form := StretchForm(request, video)).is_valid():
        return form.refusal()
    times_s = form.times_s
    regions = timeline.region_curves(video, form.cleaned_data["measure"], *times_s, _POINTS)
    faults = [
        {
            "name": line.name,
            "is_regions": line.is_regions,
            "spans": [
                [*span_s, fault.name, fault.colour] for *span_s, fault in line.within(*times_s, _MOST_SPANS)
            ],
        }
        for line in timeline.fault_lines(video)
    ]
    return JsonResponse(
        {
            "regions": [_curves(curves) for curves in regions.values()],
            "sound": _curves(timeline.sound_curves(video, *times_s, _POINTS)),
            "faults": faults,
            "tiers": {
                tier.pk: timeline.within(tier.annotations, *times_s, _MOST_SPANS)
                for tier in video.tiers.all()
            },
        }
    )


def _curves(curves: timeline.Curves) -> dict[str, Any]:
    lines = {name: [_listed(least), _listed(most)] for name, (least, most) in curves.lines.items()}
    return {"times_s": _listed(curves.times_s), "lines": lines}


def _listed(values: np.ndarray) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.round(4).tolist()]
