"""Labels, as the replay and the guided minute send them."""

from datetime import timedelta
from http import HTTPStatus

from django import forms
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_POST

from frontend.request import Request
from sessions.models import Take
from sessions.teaching import labels
from students.models import Student
from vision.errors import InputError
from vision.results import Span

_GUIDING = timedelta(minutes=30)
"""After this, only a teacher may say what a guided take shows."""


class SpanForm(forms.Form):
    start_s = forms.FloatField()
    end_s = forms.FloatField()
    side = forms.CharField()
    label = forms.CharField()


def teachable_take(request: Request, take_id: str) -> Take:
    taught = Take.objects.filter(student__in=Student.objects.editable_by(request.user), state=Take.State.DONE)
    return get_object_or_404(taught.select_related("student"), pk=take_id, kind="posture")


@require_POST
def add(request: Request, take_id: str) -> HttpResponse:
    return _add(request, teachable_take(request, take_id), "replay")


@require_POST
def add_guided(request: Request, take_id: str) -> HttpResponse:
    """The page tells what it asked for and when, so time in which nothing was asked never gets a label."""
    own = Take.objects.filter(student__in=Student.objects.recordable_by(request.user), made_by=request.user)
    take = get_object_or_404(own, pk=take_id, guided=True, started_at__gt=timezone.now() - _GUIDING)
    answer = _add(request, take, "guided")
    take.refresh_from_db()
    if take.state == Take.State.DONE:
        labels.learn(take.student)
    return answer


def _add(request: Request, take: Take, source: str) -> HttpResponse:
    form = SpanForm(request.POST)
    try:
        if not form.is_valid():
            raise InputError("An example needs a start, an end, a hand and a posture.")
        span = Span(*(form.cleaned_data[name] for name in form.fields))
        label = labels.add(take, span, source, request.user)
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=HTTPStatus.BAD_REQUEST)
    return JsonResponse({"id": label.pk, "end_s": label.end_s})


@require_POST
def remove(request: Request, take_id: str, label_id: int) -> HttpResponse:
    take = teachable_take(request, take_id)
    labels.remove(take, take.labels.filter(pk=label_id))
    return JsonResponse({})
