"""A video's page."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from frontend.request import Request
from sessions.archive.models import Video


def video(request: Request, video_id: str) -> HttpResponse:
    video = get_object_or_404(Video.objects.visible_to(request.user), pk=video_id)
    return render(request, "frontend/archive/video.html", {"video": video, "take": video.take})
