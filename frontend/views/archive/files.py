"""What a video's player fetches."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from frontend.request import Request
from frontend.views.media import part_of
from sessions.archive.models import Video


@require_safe
def play(request: Request, video_id: str) -> HttpResponse:
    video = get_object_or_404(Video.objects.visible_to(request.user).ready(), pk=video_id)
    return part_of(video.take.upload_path, request.headers.get("Range", ""), "video/mp4")
