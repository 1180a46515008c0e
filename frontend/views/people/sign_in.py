"""The two pages that come before a login."""

from http import HTTPStatus
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.db.models import Sum
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone

from students import first_teacher as link
from students.models import User
from students.turns import take_turn

FAILURES_AN_ADDRESS = 200
"""Under any names, in ten minutes. Generous, as a whole school may sit behind one address."""

NAME_RULE = "A sign-in name is one word of letters and numbers, such as clara or clara2."


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password don't go together. Capital letters count.",
    }


class NewAccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        labels = {"username": "Sign-in name"}
        help_texts = {"username": "One word, such as your first name."}
        error_messages = {
            "username": {"unique": "Somebody else signs in with that name.", "invalid": NAME_RULE}
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters."
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""

    def validate_password_for_user(self, user: User, password_field_name: str = "password1") -> None:
        """What is wrong with a password is said where it was first typed."""
        # The stubs leave this method off the form.
        super().validate_password_for_user(user, password_field_name)  # type: ignore[misc]


def let_in(request: HttpRequest, new_user: User) -> None:
    # The first backend only turns away those who have guessed too often.
    login(request, new_user, backend=settings.AUTHENTICATION_BACKENDS[-1])


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST" and _wrong_passwords(request.META["REMOTE_ADDR"]) >= FAILURES_AN_ADDRESS:
        return render(request, settings.AXES_LOCKOUT_TEMPLATE, status=HTTPStatus.TOO_MANY_REQUESTS)
    view = LoginView.as_view(
        template_name="frontend/people/sign_in.html",
        authentication_form=SignInForm,
        extra_context={"site_is_new": not User.objects.exists()},
    )
    return view(request)


def _wrong_passwords(address: str) -> int:
    recent = AccessAttempt.objects.filter(attempt_time__gt=timezone.now() - settings.AXES_COOLOFF_TIME)
    return recent.filter(ip_address=address).aggregate(sum=Sum("failures_since_start", default=0))["sum"]


@login_not_required
@transaction.atomic
def first_teacher(request: HttpRequest, key: str) -> HttpResponse:
    take_turn("accounts")
    if not link.opens(key):
        raise Http404
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        let_in(request, form.save())
        return redirect("home")
    return render(request, "frontend/people/first_teacher.html", {"form": form})
