"""A teacher's exercises."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from frontend.access import only_for
from frontend.request import Request
from sessions.conducting.models import Pattern
from sessions.kinds import DEFAULT_KIND, KINDS, known_kind
from sessions.kinds.conducting import ideals
from students.assignments import Assignment, Exercise
from students.models import Student, User
from students.passages import MAX_PASSAGES, PassageForm

_BLANK_ROWS = 2


class ExerciseForm(forms.ModelForm):
    kind = forms.ChoiceField(
        label="For",
        choices=[(key, kind.name) for key, kind in KINDS.items()],
        initial=DEFAULT_KIND,
        required=False,
        widget=forms.RadioSelect,
    )

    class Meta:
        model = Exercise
        fields = ["name", "instructions", "kind"]
        labels = {"instructions": "What to tell the student (optional)"}
        widgets = {"name": forms.TextInput({"autocomplete": "off"})}

    def __init__(self, teacher: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.teacher = self._teacher = teacher
        # Its takes are of its kind, so that is chosen once.
        if self.instance.pk:
            del self.fields["kind"]

    def clean_kind(self) -> str:
        return known_kind(self.cleaned_data["kind"])

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Exercise.objects.editable_by(self._teacher).exclude(pk=self.instance.pk).named(name):
            raise forms.ValidationError("You have an exercise of that name already.")
        return name


@only_for(User.Role.TEACHER)
def exercises(request: Request) -> HttpResponse:
    form = ExerciseForm(request.user, request.POST or None)
    if form.is_valid():
        if (exercise := form.save()).kind == "conducting":
            return redirect("edit-exercise", exercise.pk)
        messages.success(request, f"“{exercise}” is ready. Assign it from a student's page.")
        return redirect("exercises")
    taught = Student.objects.editable_by(request.user)
    set_for = Count("assignments", filter=Q(assignments__ended_at=None, assignments__student__in=taught))
    listed = Exercise.objects.editable_by(request.user).annotate(students=set_for).order_by(Lower("name"))
    return render(request, "frontend/progress/exercises.html", {"form": form, "exercises": listed})


def edit(request: Request, exercise_id: int) -> HttpResponse:
    exercise = get_object_or_404(Exercise.objects.editable_by(request.user), pk=exercise_id)
    form = ExerciseForm(request.user, request.POST or None, instance=exercise)
    rows = _passage_rows(request, exercise) if exercise.kind == "conducting" else []
    filled = [row for row in rows if row.is_bound]
    if not (form.is_valid() and all(row.is_valid() for row in filled)):
        return render(
            request, "frontend/progress/exercise.html", {"form": form, "exercise": exercise, "rows": rows}
        )
    exercise.passages = [row.passage() for row in filled]
    form.save()
    messages.success(request, "Saved.")
    return redirect("edit-exercise", exercise.pk) if "more" in request.POST else redirect("exercises")


def _passage_rows(request: Request, exercise: Exercise) -> list[PassageForm]:
    """A row that was sent blank is left unbound, so that emptying one removes it."""
    offered = [
        *ideals(Pattern.objects.of_studio(request.user)),
        *(each["metre"] for each in exercise.passages),
    ]
    row = partial(PassageForm, metres=list(dict.fromkeys(offered)), use_required_attribute=False)
    if request.method != "POST":
        shown = [*exercise.passages, *[None] * _BLANK_ROWS][:MAX_PASSAGES]
        return [row(prefix=str(place), initial=passage) for place, passage in enumerate(shown)]
    sent = [
        row(request.POST, prefix=str(place))
        for place in range(MAX_PASSAGES)
        if f"{place}-bars" in request.POST
    ]
    return [each if each.has_changed() else row(prefix=each.prefix) for each in sent]


@require_POST
@transaction.atomic
def retire(request: Request, exercise_id: int) -> HttpResponse:
    exercise = get_object_or_404(Exercise.objects.editable_by(request.user), pk=exercise_id)
    exercise.retired = True
    exercise.save()
    Assignment.objects.editable_by(request.user).current().filter(exercise=exercise).update(
        ended_at=timezone.now()
    )
    messages.success(request, f"“{exercise}” is retired.")
    return redirect("exercises")
