"""The page to play by."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from frontend.access import explains_missing_consent
from frontend.request import Request
from students.models import Device, Student


@explains_missing_consent
def choose_camera(request: Request, student_id: str) -> HttpResponse:
    """Go on with the likeliest camera: connected, real for a real student, or else the browser's."""
    student = get_object_or_404(Student.objects.recordable_by(request.user), pk=student_id)
    device = max(
        Device.objects.visible_to(request.user),
        key=lambda each: (each.connected, each.simulated == student.simulated, each.created_at),
        default=None,
    )
    page = (
        reverse("live", args=[student.pk, device.pk])
        if device
        else reverse("live-browser", args=[student.pk])
    )
    return redirect(page + _query(request))


@explains_missing_consent
def live(request: Request, student_id: str, device_id: str | None = None) -> HttpResponse:
    """With no device, the page uses the browser's own camera."""
    devices = Device.objects.visible_to(request.user)
    context = {
        "student": get_object_or_404(Student.objects.recordable_by(request.user), pk=student_id),
        "device": device_id and get_object_or_404(devices, pk=device_id),
        "webcam": device_id is None,
        "other_devices": devices.exclude(pk=device_id) if device_id else devices,
        "query": _query(request),
    }
    return render(request, "frontend/live.html", context)


def _query(request: Request) -> str:
    """The assignment or the guided minute, which stays chosen when the camera is changed."""
    return f"?{request.GET.urlencode()}" if request.GET else ""
