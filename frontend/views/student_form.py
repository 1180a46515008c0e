"""Adding a student, and changing their name or sign-in."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from frontend.request import Request
from students.models import Student, User


class StudentForm(forms.ModelForm):
    username = forms.CharField(
        label="Sign-in name",
        required=False,
        max_length=150,
        validators=[User.username_validator],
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
        widgets = {"name": forms.TextInput({"autofocus": True, "autocomplete": "off"})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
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
            account.save()
            self.instance.account = account
        return super().save(commit)


def add(request: Request) -> HttpResponse:
    if not request.user.is_teacher:
        raise Http404
    return _form_page(request, None)


def edit(request: Request, student_id: str) -> HttpResponse:
    return _form_page(request, get_object_or_404(Student.objects.editable_by(request.user), pk=student_id))


def _form_page(request: Request, student: Student | None) -> HttpResponse:
    form = StudentForm(request.POST or None, instance=student)
    if not form.is_valid():
        return render(request, "frontend/student_form.html", {"form": form, "student": student})
    with transaction.atomic():
        saved = form.save()
        saved.teachers.add(request.user)
    messages.success(request, "Saved." if student else f"{saved.name} is ready for a first take.")
    return redirect(saved)
