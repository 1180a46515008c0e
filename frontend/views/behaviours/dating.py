"""Saying when an uploaded lesson took place, which decides its week."""

from datetime import date, datetime

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from frontend.request import Request
from sessions.behaviours.models import KIND, studied_by
from sessions.models import Take

_EARLIEST = date(1900, 1, 1)


class DayForm(forms.Form):
    day = forms.DateField()


@require_POST
def set_day(request: Request, lesson_id: str) -> HttpResponse:
    take = get_object_or_404(
        Take.objects.filter(student__in=studied_by(request.user)), pk=lesson_id, kind=KIND
    )
    form = DayForm(request.POST)
    if form.is_valid() and _EARLIEST <= (day := form.cleaned_data["day"]) <= timezone.localdate():
        started_at = datetime.combine(day, timezone.localtime(take.started_at).timetz())
        take.set(started_at=started_at, day_number=day.toordinal())
        messages.success(request, "The date is saved.")
    else:
        messages.error(request, "Give a date that is today or earlier.")
    return redirect(take)
