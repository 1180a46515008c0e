"""The requests with which `sending.js` brings a motion capture file, and the one that removes it."""

from django.conf import settings
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from frontend.request import Request
from frontend.views.takes.upload import FileForm, refusal
from sessions.archive.models import Video
from sessions.archive.studies import captures
from sessions.archive.studies.models import MotionCapture
from vision.errors import CamitError


@require_POST
def begin(request: Request, video_id: str) -> HttpResponse:
    video = get_object_or_404(Video.objects.editable_by(request.user).measured(), pk=video_id)
    if not (form := FileForm(request.POST)).is_valid():
        return refusal("This file's name is too long, or it has none.")
    try:
        return _position(
            captures.begin(video, *(form.cleaned_data[key] for key in ("name", "size", "fingerprint")))
        )
    except CamitError as error:
        return refusal(str(error))


@require_http_methods(["PUT"])
def chunk(request: Request, capture_id: int, offset: int) -> HttpResponse:
    capture = get_object_or_404(MotionCapture.objects.editable_by(request.user), pk=capture_id)
    try:
        captures.append(capture, offset, request.body)
    except CamitError as error:
        return refusal(str(error))
    return _position(capture)


@require_POST
def delete(request: Request, capture_id: int) -> HttpResponse:
    capture = get_object_or_404(MotionCapture.objects.editable_by(request.user), pk=capture_id)
    captures.remove(capture)
    return redirect("motion-capture", capture.video_id)


def _position(capture: MotionCapture) -> JsonResponse:
    return JsonResponse(
        {
            "url": reverse("motion-capture", args=[capture.video_id]),
            "take": reverse("delete-capture", args=[capture.pk]).removesuffix("delete"),
            "offset": captures.received_bytes(capture),
            "chunk_bytes": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        }
    )
