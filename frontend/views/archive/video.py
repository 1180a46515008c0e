"""A video's page: the work on it, and then its measurements in the player."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from frontend.middleware import allow_plotly
from frontend.request import Request
from frontend.views.archive.lookup import any_video, videos_for
from frontend.views.archive.player import colour_of, player_of
from frontend.views.work import progress_answer, stage_of_run
from sessions.archive import runs, timeline
from sessions.archive.models import Video
from sessions.archive.plan import is_out_of_date
from sessions.models import Run, Take
from sessions.runs import lifecycle
from vision.movement.regions import WHOLE_PICTURE

_FORM_BYTES = 4096


class VideoForm(forms.ModelForm):
    class Meta:
        model = Video
        fields = ["title", "notes"]
        widgets = {"notes": forms.Textarea({"rows": 3})}


def video(request: Request, video_id: str) -> HttpResponse:
    video = any_video(request, video_id)
    step, take = runs.latest_step(video), video.take
    is_measuring = step is not None and step.job == Run.Job.MEASURE and step.is_active
    if video.intake_name and not take.results_name and not is_measuring:
        return redirect("regions", video.pk)
    context = page_of(video, step)
    if take.results_name:
        lines = timeline.fault_lines(video)
        context |= {
            "regions": [(each, colour_of(n)) for n, each in enumerate(take.summary["regions"])],
            "fault_lines": [(line, line.within(0, take.duration_s)) for line in lines],
            "is_whole_picture": not video.regions and take.summary["regions"][0]["name"] == WHOLE_PICTURE,
            "measures": timeline.measures_of(video),
            "tiers": video.tiers.defer("annotations"),
            "is_out_of_date": not is_measuring and is_out_of_date(video),
            "most_eaf_bytes": settings.DATA_UPLOAD_MAX_MEMORY_SIZE - _FORM_BYTES,
            "figure": {"file_stem": video.file_stem, "simulated": take.simulated},
        }
    return allow_plotly(render(request, "frontend/archive/video.html", context))


def page_of(video: Video, step: Run | None) -> dict[str, Any]:
    """What this page and the regions' have in common."""
    return player_of(video) | {"step": step, "stage": stage_of_run(step), "form": VideoForm(instance=video)}


def progress(request: Request, video_id: str) -> HttpResponse:
    step = runs.latest_step(get_object_or_404(videos_for(request).defer("take__summary"), pk=video_id))
    return progress_answer(stage_of_run(step), step)


@require_POST
def describe(request: Request, video_id: str) -> HttpResponse:
    video = any_video(request, video_id)
    if (form := VideoForm(request.POST, instance=video)).is_valid():
        video.save(update_fields=list(form.fields))
    else:
        messages.error(request, "A video needs a title of up to 255 letters. Its notes can have 5,000.")
    return redirect(video)


@require_POST
def cancel(request: Request, video_id: str) -> HttpResponse:
    runs.cancel_step(video := any_video(request, video_id))
    return redirect(video)


@require_POST
def retry(request: Request, video_id: str) -> HttpResponse:
    video = any_video(request, video_id)
    step = runs.latest_step(video)
    if video.take.state != Take.State.UPLOADING and not (step and step.is_active):
        runs.start_step(video, Run.Job.MEASURE if video.intake_name else Run.Job.INTAKE)
    return redirect(video)


@require_POST
def delete(request: Request, video_id: str) -> HttpResponse:
    video = any_video(request, video_id)
    lifecycle.delete(video.take)
    messages.success(request, f"“{video.title}” and all that was measured in it are deleted.")
    return redirect(video.collection)
