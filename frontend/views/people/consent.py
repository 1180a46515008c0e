"""Noting and withdrawing consent to record."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from frontend.request import Request
from sessions.keeping.forgetting import withdraw_consent
from students.models import Student


class ConsentForm(forms.Form):
    consent = forms.BooleanField(label="A parent or guardian, or an adult student, has agreed to recording")
    note = forms.CharField(
        label="Who agreed, and how (optional)",
        required=False,
        max_length=200,
        help_text="Such as “Her father, on the form of 3 September”.",
    )


def consent(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
    form = ConsentForm(request.POST or None, initial={"note": student.consent_note})
    if not form.is_valid():
        return render(request, "frontend/people/consent.html", {"form": form, "student": student})
    student.note_consent(request.user, form.cleaned_data["note"])
    messages.success(request, f"Consent is noted. {student.name} can be recorded.")
    return redirect(student)


@require_POST
def withdraw(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
    withdraw_consent(student)
    messages.success(request, f"Nothing more will be recorded of {student.name}. Earlier takes are kept.")
    return redirect("edit-student", student.pk)
