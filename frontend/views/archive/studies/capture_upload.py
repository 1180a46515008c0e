"""The requests with which `sending.js` brings a motion capture file, and the one that removes it."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from frontend.request import Request
from frontend.views.archive.lookup import measured_video
from frontend.views.sending import announced_file, position, refuses_in_json
from sessions.archive.studies import captures
from sessions.archive.studies.models import MotionCapture


@require_POST
@refuses_in_json
def begin(request: Request, video_id: str) -> HttpResponse:
    return _position(captures.begin(measured_video(request, video_id), **announced_file(request)))


@require_http_methods(["PUT"])
@refuses_in_json
def chunk(request: Request, capture_id: int, offset: int) -> HttpResponse:
    capture = get_object_or_404(MotionCapture.objects.editable_by(request.user), pk=capture_id)
    captures.append(capture, offset, request.body)
    return _position(capture)


@require_POST
def delete(request: Request, capture_id: int) -> HttpResponse:
    capture = get_object_or_404(MotionCapture.objects.editable_by(request.user), pk=capture_id)
    captures.remove(capture)
    return redirect("motion-capture", capture.video_id)


def _position(capture: MotionCapture) -> JsonResponse:
    page_url = reverse("motion-capture", args=[capture.video_id])
    upload_url = reverse("delete-capture", args=[capture.pk]).removesuffix("delete")
    return position(page_url, upload_url, captures.received_bytes(capture))
