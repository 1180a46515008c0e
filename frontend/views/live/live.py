"""The page to play by."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from frontend.access import explains_missing_consent
from frontend.request import Request
from frontend.views.kinds import PAGES, part
from sessions.kinds.choosing import chosen_fields
from students.models import Device, Student


@explains_missing_consent
def choose_camera(request: Request, student_id: str) -> HttpResponse:
    """Go on with the likeliest camera: connected, real for a real student, or else the browser's.

    A camera over the keys cannot see a conductor, so the last take of the same kind has a say.
    """
    student = get_object_or_404(Student.objects.recordable_by(request.user), pk=student_id)
    kind = chosen_fields(student.pk, request.GET)["kind"]
    last = student.takes.filter(kind=kind, made_by=request.user, upload_name="").defer("summary").first()
    devices = Device.objects.visible_to(request.user)
    if last and not last.device_id:
        devices = devices.filter(created_at__gt=last.started_at)
    device = max(
        devices,
        key=lambda each: (
            each.connected,
            each.simulated == student.simulated,
            last is not None and each.pk == last.device_id,
            each.created_at,
        ),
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
    student = get_object_or_404(Student.objects.recordable_by(request.user), pk=student_id)
    chosen = chosen_fields(student.pk, request.GET)
    kind = chosen["kind"]
    context = {
        "student": student,
        "assignment": chosen["assignment"],
        "kind": kind,
        "device": device_id and get_object_or_404(devices, pk=device_id),
        "webcam": device_id is None,
        "other_devices": devices.exclude(pk=device_id) if device_id else devices,
        "query": _query(request),
    }
    return render(request, part(kind, "live"), context | PAGES[kind].live(student))


def _query(request: Request) -> str:
    """The kind, the assignment or the guided minute, which stays chosen when the camera is changed."""
    return f"?{request.GET.urlencode()}" if request.GET else ""
