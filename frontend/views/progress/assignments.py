"""Setting and ending a student's assignments."""

from django import forms
from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from frontend.request import Request
from students.assignments import Assignment, Exercise
from students.models import Student
from students.turns import take_turn, turn

_HIGHEST_GOAL: dict[str, int] = {Assignment.Unit.MINUTES: 240, Assignment.Unit.SCORE: 100}


class AssignmentForm(forms.Form):
    exercise = forms.CharField(
        max_length=80,
        help_text="Type the name of a piece or a scale, or pick one of your exercises.",
        widget=forms.TextInput({"list": "exercises", "autocomplete": "off"}),
    )
    unit = forms.ChoiceField(
        label="Kind of goal",
        choices=Assignment.Unit,
        initial=Assignment.Unit.MINUTES,
        widget=forms.RadioSelect,
    )
    goal = forms.IntegerField(min_value=1, initial=10, help_text="The minutes, or the score out of 100.")

    def clean_goal(self) -> int:
        goal: int = self.cleaned_data["goal"]
        highest = _HIGHEST_GOAL.get(self.cleaned_data.get("unit", ""))
        if highest and goal > highest:
            raise forms.ValidationError(f"This kind of goal can be {highest} at most.")
        return goal


def assignments(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
    current = Assignment.objects.current().filter(student=student)
    exercises = Exercise.objects.editable_by(request.user)
    form = AssignmentForm(request.POST or None)
    if form.is_valid():
        name, goal = form.cleaned_data["exercise"], {key: form.cleaned_data[key] for key in ("unit", "goal")}
        with turn(request.user.pk):
            take_turn(student.pk)
            exercise = exercises.named(name) or Exercise.objects.create(teacher=request.user, name=name)
            # Assigning it again changes the goal, and keeps what was played today.
            assignment, _ = current.update_or_create(student=student, exercise=exercise, defaults=goal)
        messages.success(request, f"Assigned. {assignment}.")
        return redirect("assignments", student.pk)
    context = {
        "student": student,
        "form": form,
        "assignments": current.select_related("exercise"),
        "exercises": exercises.order_by(Lower("name")),
    }
    return render(request, "frontend/progress/assignments.html", context)


@require_POST
def end(request: Request, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(Assignment.objects.editable_by(request.user), pk=assignment_id)
    assignment.ended_at = assignment.ended_at or timezone.now()
    assignment.save()
    messages.success(request, f"“{assignment.exercise}” is no longer assigned.")
    return redirect("assignments", assignment.student_id)
