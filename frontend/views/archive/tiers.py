"""Tiers from ELAN, on a video's timeline."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from frontend.request import Request
from frontend.views.archive.lookup import measured_video
from sessions.archive.elan import import_tiers
from vision.errors import InputError


@require_POST
def add(request: Request, video_id: str) -> HttpResponse:
    video = measured_video(request, video_id)
    if not (file := request.FILES.get("file")):
        messages.error(request, "Choose an ELAN (.eaf) file first.")
        return redirect(video)
    try:
        tiers = import_tiers(video, file.read())
    except InputError as error:
        messages.error(request, f"“{file.name}” was not imported: {error}.")
        return redirect(video)
    messages.success(request, f"{len(tiers)} tier{pluralize(tiers, ' is,s are')} now on the timeline.")
    if late := sum(start_s > video.take.duration_s for tier in tiers for start_s, *_ in tier.annotations):
        late_ones = f"{late:,} annotation{pluralize(late, ' starts,s start')}"
        messages.warning(request, f"{late_ones} after the video has ended. Is the file for another video?")
    return redirect(video)


@require_POST
def remove(request: Request, video_id: str) -> HttpResponse:
    video = measured_video(request, video_id)
    video.tiers.all().delete()
    return redirect(video)
