"""Marking a moment as an example, and taking the mark off again."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from frontend.request import Request
from frontend.views.behaviours.changes import clean_name
from sessions.behaviours.marking import add_mark
from sessions.behaviours.models import Mark, studied_by
from sessions.models import Take
from vision.errors import CamitError


class MarkForm(forms.Form):
    source = forms.CharField()
    lane = forms.CharField(required=False, strip=False)
    start_s = forms.FloatField()
    end_s = forms.FloatField()


@require_POST
def add(request: Request, take_id: str) -> HttpResponse:
    take = get_object_or_404(Take.objects.filter(student__in=studied_by(request.user)), pk=take_id)
    form, name = MarkForm(request.POST), request.POST.get("name", "")
    try:
        if not form.is_valid():
            raise CamitError("Say where the moment starts and where it ends.")
        search = add_mark(take, name=clean_name(name), **form.cleaned_data)
    except CamitError as error:
        messages.error(request, str(error))
    else:
        if "from_search" in request.POST:
            return redirect(search)
    # Back to the same place in the player, ready for the next mark of the same thing.
    known = form.cleaned_data
    place = {"source": known.get("source", ""), "lane": known.get("lane", ""), "t": known.get("end_s", 0)}
    place |= {"survey": request.POST.get("survey", ""), "name": name}
    return redirect(reverse("take-behaviours", args=[take.pk], query=place))


@require_POST
def remove(request: Request, mark_id: int) -> HttpResponse:
    mark = get_object_or_404(Mark.objects.editable_by(request.user), pk=mark_id)
    mark.delete()
    return redirect(mark.survey)
