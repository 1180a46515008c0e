"""The video that a request is about. A request that may change it needs the right to."""

from django.shortcuts import get_object_or_404

from frontend.request import Request
from sessions.archive.models import Video, VideoQuerySet


def videos_for(request: Request) -> VideoQuerySet:
    only_looks = request.method in ("GET", "HEAD")
    return Video.objects.visible_to(request.user) if only_looks else Video.objects.editable_by(request.user)


def any_video(request: Request, video_id: str) -> Video:
    return get_object_or_404(videos_for(request), pk=video_id)


def ready_video(request: Request, video_id: str) -> Video:
    return get_object_or_404(videos_for(request).ready(), pk=video_id)


def measured_video(request: Request, video_id: str) -> Video:
    return get_object_or_404(videos_for(request).measured(), pk=video_id)
