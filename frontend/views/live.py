"""The page to play by."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from frontend.request import Request
from students.models import Device, Student


def choose_camera(request: Request, student_id: str) -> HttpResponse:
    """Go on with the likeliest camera: a connected one, and a real one for a real student."""
    student = get_object_or_404(Student.objects.visible_to(request.user), pk=student_id)
    devices = Device.objects.visible_to(request.user)
    if not devices:
        return render(request, "frontend/no_camera.html", {"student": student})
    device = max(
        devices, key=lambda each: (each.connected, each.simulated == student.simulated, each.created_at)
    )
    return redirect("live", student.pk, device.pk)


def live(request: Request, student_id: str, device_id: str) -> HttpResponse:
    devices = Device.objects.visible_to(request.user)
    context = {
        "student": get_object_or_404(Student.objects.visible_to(request.user), pk=student_id),
        "device": get_object_or_404(devices, pk=device_id),
        "other_devices": devices.exclude(pk=device_id),
    }
    return render(request, "frontend/live.html", context)
