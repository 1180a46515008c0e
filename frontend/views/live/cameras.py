"""Pairing and removing cameras."""

from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from frontend.access import only_for
from frontend.request import Request
from frontend.views.people import trust
from sessions.live.groups import dismiss_agent
from sessions.runs import lifecycle
from students import pairing
from students.models import Device, User


@only_for(User.Role.TEACHER, User.Role.STUDENT)
def cameras(request: Request) -> HttpResponse:
    devices = Device.objects.visible_to(request.user).order_by("created_at")
    # An agent connects a moment after it has paired, and only then is there good news to show.
    reached = devices.exclude(seen_at=None).count()
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"count": reached})
    context = {
        "devices": devices,
        "reached": reached,
        "code": pairing.new_code(request.user) if request.method == "POST" else None,
        "site": request.build_absolute_uri("/").rstrip("/"),
        "fingerprint": trust.fingerprint(),
    }
    return render(request, "frontend/live/cameras.html", context)


@require_POST
def remove(request: Request, device_id: str) -> HttpResponse:
    device = get_object_or_404(Device.objects.editable_by(request.user), pk=device_id)
    dismiss_agent(device.pk)
    for take in device.takes.filter(awaits_frames=True):
        lifecycle.analyse_what_arrived(take)
    device.delete()
    messages.success(request, f"{device.name} can no longer connect. Its takes are kept.")
    return redirect("cameras")


@login_not_required
@csrf_exempt
@require_POST
def pair(request: HttpRequest) -> HttpResponse:
    """For agents. The code stands in for a login, and no cookie is read."""
    name = "".join(filter(str.isprintable, request.POST.get("name", ""))).strip()[:80] or "Camera"
    try:
        token = pairing.pair(request.POST.get("code", ""), name, request.META.get("REMOTE_ADDR", ""))
    except pairing.WrongCode as error:
        return HttpResponse(str(error), "text/plain", HTTPStatus.FORBIDDEN)
    except pairing.TooManyTries as error:
        return HttpResponse(str(error), "text/plain", HTTPStatus.TOO_MANY_REQUESTS)
    return JsonResponse({"token": token})
