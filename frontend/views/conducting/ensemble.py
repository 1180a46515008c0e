"""Who may follow a conductor's beat, and the page on which they do."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from frontend.request import Request
from sessions.conducting.models import Ensemble
from students.models import NAME_LENGTH, Student, StudentQuerySet


class EnsembleForm(forms.Form):
    name = forms.CharField(
        label="The ensemble's name",
        max_length=NAME_LENGTH,
        help_text="Players see this, and not who is conducting.",
    )
    players = forms.ModelMultipleChoiceField(
        Student.objects.none(), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, candidates: StudentQuerySet, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        cast(forms.ModelChoiceField, self.fields["players"]).queryset = candidates


def ensemble(request: Request, student_id: str) -> HttpResponse:
    taught = Student.objects.editable_by(request.user)
    student = get_object_or_404(taught, pk=student_id)
    classmates = taught.exclude(pk=student.pk).filter(own_playing=None).order_by(Lower("name"))
    candidates = classmates.exclude(account=None)
    found = Ensemble.objects.filter(conductor=student).first()
    initial = {"name": found.name, "players": candidates.filter(account__ensembles=found)} if found else {}
    form = EnsembleForm(candidates, request.POST or None, initial=initial)
    if form.is_valid():
        with transaction.atomic():
            named = {"name": form.cleaned_data["name"]}
            found, _ = Ensemble.objects.update_or_create(conductor=student, defaults=named)
            # Players whom another teacher of the conductor's let in are that teacher's business.
            found.players.remove(*candidates.values_list("account", flat=True))
            found.players.add(*(each.account_id for each in form.cleaned_data["players"]))
        where = (
            " Each player finds “Follow the beat” on their own page." if form.cleaned_data["players"] else ""
        )
        messages.success(request, f"Saved.{where}")
        return redirect("ensemble", student.pk)
    others = found.players.exclude(student__in=taught).count() if found else 0
    context = {"student": student, "form": form, "ensemble": found, "others": others}
    context["without_sign_in"] = classmates.filter(account=None)
    return render(request, "frontend/conducting/ensemble.html", context)


@require_POST
def end(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
    Ensemble.objects.filter(conductor=student).delete()
    messages.success(request, f"Nobody can follow {student.name}'s beat any more.")
    return redirect("ensemble", student.pk)


@require_safe
def follow(request: Request, ensemble_id: str) -> HttpResponse:
    name = get_object_or_404(Ensemble.objects.visible_to(request.user), pk=ensemble_id).name
    return render(request, "frontend/conducting/follow.html", {"name": name})
