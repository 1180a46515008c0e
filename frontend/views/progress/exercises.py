"""A teacher's exercises."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from frontend.access import only_for
from frontend.request import Request
from frontend.views.conducting.passages import PassageRows
from sessions.kinds import DEFAULT_KIND, KINDS, known_kind
from students.assignments import Assignment, Exercise
from students.models import Student, User

_READY = "“{}” is ready. Assign it from a student's page."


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
            return redirect(reverse("edit-exercise", args=[exercise.pk], query={"new": 1}))
        messages.success(request, _READY.format(exercise))
        return redirect("exercises")
    taught = Student.objects.editable_by(request.user)
    set_for = Count("assignments", filter=Q(assignments__ended_at=None, assignments__student__in=taught))
    listed = Exercise.objects.editable_by(request.user).annotate(students=set_for).order_by(Lower("name"))
    return render(request, "frontend/progress/exercises.html", {"form": form, "exercises": listed})


def edit(request: Request, exercise_id: int) -> HttpResponse:
    exercise = get_object_or_404(Exercise.objects.editable_by(request.user), pk=exercise_id)
    form = ExerciseForm(request.user, request.POST or None, instance=exercise)
    sent, is_new = request.POST or None, "new" in request.GET
    passages = PassageRows(request.user, exercise, sent, is_new) if exercise.kind == "conducting" else None
    if not (form.is_valid() and (passages is None or passages.is_valid())):
        context = {"form": form, "exercise": exercise, "passages": passages, "is_new": is_new}
        return render(request, "frontend/progress/exercise.html", context)
    exercise.passages = passages.cleaned() if passages else []
    form.save()
    messages.success(request, _READY.format(exercise) if is_new else "Saved.")
    return redirect("exercises")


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
