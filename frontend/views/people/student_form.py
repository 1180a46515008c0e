"""Adding a student, and their profile: name, sign-in, consent and who can see them."""

from copy import copy
from typing import Any

from axes.utils import reset as forget_wrong_passwords
from django import forms
from django.contrib import messages
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from frontend.access import only_for
from frontend.request import Request
from frontend.views.people.consent import ConsentForm
from frontend.views.people.sign_in import NAME_RULE
from students.models import Invitation, Student, User


class StudentForm(forms.ModelForm):
    consent = forms.BooleanField(
        label=ConsentForm.base_fields["consent"].label,
        required=False,
        help_text="You can note this later. Until then, nothing is recorded.",
    )
    username = forms.CharField(
        label="Sign-in name",
        required=False,
        max_length=150,
        validators=[User.username_validator],
        error_messages={"invalid": NAME_RULE},
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        required=False,
        strip=False,
        validators=[validate_password],
        help_text="At least 8 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    class Meta:
        model = Student
        fields = ["name"]
        widgets = {"name": forms.TextInput({"autocomplete": "off"})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].widget.attrs["autofocus"] = self.instance._state.adding
        if account := self.instance.account:
            self.fields["username"].initial, self.fields["username"].required = account.username, True
            self.fields["password"].label = "New password"
            self.fields["password"].help_text = "Leave it empty to keep the old one."

    def clean_username(self) -> str:
        username = User.normalize_username(self.cleaned_data["username"])
        if User.objects.filter(username__iexact=username).exclude(pk=self.instance.account_id).exists():
            raise forms.ValidationError("Somebody else signs in with that name.")
        return username

    def clean(self) -> None:
        super().clean()
        given = {name: bool(self.cleaned_data.get(name)) for name in ("username", "password")}
        if not self.errors and not self.instance.account and any(given.values()) and not all(given.values()):
            self.add_error("password" if given["username"] else "username", "A sign-in needs both.")

    def save(self, commit: bool = True) -> Student:
        if username := self.cleaned_data["username"]:
            account = self.instance.account or User(role=User.Role.STUDENT)
            account.username = username
            if password := self.cleaned_data["password"]:
                account.set_password(password)
                forget_wrong_passwords(username=username)
            account.save()
            self.instance.account = account
        return super().save(commit)


@only_for(User.Role.TEACHER)
def add(request: Request) -> HttpResponse:
    return _form_page(request, None)


def edit(request: Request, student_id: str) -> HttpResponse:
    return _form_page(request, get_object_or_404(Student.objects.editable_by(request.user), pk=student_id))


def _form_page(request: Request, student: Student | None) -> HttpResponse:
    # A copy, as a form that is refused has still written what was typed into its instance.
    form = StudentForm(request.POST or None, instance=copy(student))
    if not form.is_valid():
        if not student:
            return render(request, "frontend/people/add_student.html", {"form": form})
        context = {"form": form, "student": student, **_people(student)}
        return render(request, "frontend/people/profile.html", context)
    with transaction.atomic():
        saved = form.save()
        if not student:
            saved.teachers.add(request.user)
            if form.cleaned_data["consent"]:
                saved.note_consent(request.user)
    next_step = "is ready for a first take." if saved.consented_at else "is added. Recording needs consent."
    messages.success(request, "Saved." if student else f"{saved.name} {next_step}")
    return redirect(saved)


def _people(student: Student) -> dict[str, object]:
    teachers = list(student.teachers.order_by("username"))
    return {
        "people": [*teachers, *student.parents.order_by("username")],
        "is_shared": len(teachers) > 1,
        "invitations": Invitation.objects.open().filter(student=student).select_related("student"),
    }
