"""A video's page: the work on it, and then its measurements in the player."""

from pathlib import PurePath
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from frontend.middleware import allow_plotly
from frontend.request import Request
from sessions.archive import runs, timeline
from sessions.archive.elan import file_stem, media_name
from sessions.archive.measuring import is_out_of_date
from sessions.archive.models import Video
from sessions.models import Run, Take
from sessions.runs import lifecycle
from sessions.scoring.readings import CHUNK_S

# The style sheet's, in the order in which regions get them.
_COLOURS = ("blue", "orange", "green", "pink", "olive", "purple")
_MOST_SPANS = 300
_FORM_BYTES = 4096


class VideoForm(forms.ModelForm):
    class Meta:
        model = Video
        fields = ["title", "notes"]
        widgets = {"notes": forms.Textarea({"rows": 3})}


def video(request: Request, video_id: str) -> HttpResponse:
    video = get_object_or_404(Video.objects.visible_to(request.user), pk=video_id)
    step, take = runs.latest_step(video), video.take
    is_measuring = step is not None and step.job == Run.Job.MEASURE and step.is_active
    if video.intake_name and not take.results_name and not is_measuring:
        return redirect("regions", video.pk)
    context = player_of(video, step)
    if take.results_name:
        lines = timeline.fault_lines(video)
        context |= {
            "regions": [
                (each, _COLOURS[n % len(_COLOURS)]) for n, each in enumerate(take.summary["regions"])
            ],
            "fault_lines": [(line, line.within(0, take.duration_s, _MOST_SPANS)) for line in lines],
            "measures": timeline.measures_of(video),
            "tiers": video.tiers.defer("annotations"),
            "is_out_of_date": not is_measuring and is_out_of_date(video),
            "media_name": media_name(video),
            "most_eaf_bytes": settings.DATA_UPLOAD_MAX_MEMORY_SIZE - _FORM_BYTES,
            "figure": {"file_stem": file_stem(video), "simulated": take.simulated},
        }
    return allow_plotly(render(request, "frontend/archive/video.html", context))


def player_of(video: Video, step: Run | None) -> dict[str, Any]:
    """What both of a video's pages need."""
    return {
        "video": video,
        "take": video.take,
        "step": step,
        "stage": _stage(video, step),
        "form": VideoForm(instance=video),
        "replay": {"chunk_s": CHUNK_S, "has_sound": video.has_sound},
        "colours": " ".join(_COLOURS),
        "stem": file_stem(video),
        "suffix": PurePath(video.take.upload_name).suffix,
    }


def progress(request: Request, video_id: str) -> HttpResponse:
    video = get_object_or_404(Video.objects.visible_to(request.user).defer("take__summary"), pk=video_id)
    step = runs.latest_step(video)
    share = step.progress if step and step.state == Run.State.RUNNING else None
    return JsonResponse({"stage": _stage(video, step), "progress": share})


def _stage(video: Video, step: Run | None) -> str:
    """Changes whenever the page would look different."""
    return f"{step.pk} {step.job} {'active' if step.is_active else step.state}" if step else video.take.state


def _own(request: Request, video_id: str) -> Video:
    return get_object_or_404(Video.objects.editable_by(request.user), pk=video_id)


@require_POST
def describe(request: Request, video_id: str) -> HttpResponse:
    video = _own(request, video_id)
    if (form := VideoForm(request.POST, instance=video)).is_valid():
        video.save(update_fields=list(form.fields))
    else:
        messages.error(request, "A video needs a title of up to 255 letters. Its notes can have 5,000.")
    return redirect(video)


@require_POST
def cancel(request: Request, video_id: str) -> HttpResponse:
    runs.cancel_step(video := _own(request, video_id))
    return redirect(video)


@require_POST
def retry(request: Request, video_id: str) -> HttpResponse:
    video = _own(request, video_id)
    step = runs.latest_step(video)
    if video.take.state != Take.State.UPLOADING and not (step and step.is_active):
        runs.start_step(video, Run.Job.MEASURE if video.intake_name else Run.Job.INTAKE)
    return redirect(video)


@require_POST
def delete(request: Request, video_id: str) -> HttpResponse:
    video = _own(request, video_id)
    lifecycle.delete(video.take)
    messages.success(request, f"“{video.title}” and all that was measured in it are deleted.")
    return redirect(video.collection)
