"""The page behind an invitation's link."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from frontend.views.people.sign_in import NewAccountForm, let_in
from students import invitations
from students.models import Invitation, User
from students.turns import take_turn


class NewResearcherForm(NewAccountForm):
    consent = forms.BooleanField(label="I will upload recordings only of people who have agreed to it")


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Looking changes nothing, as mail and chat programs open links to preview them."""
    invitation = _open(token)
    posted = request.method == "POST"
    context: dict[str, object] = {"invitation": invitation}
    if isinstance(user := request.user, User):
        context["suits"] = suits = invitations.suits(invitation, user)
        if posted and suits:
            return _accept(request, token, user)
    else:
        form_class = NewResearcherForm if invitation.role == User.Role.RESEARCHER else NewAccountForm
        context["form"] = form = form_class(
            request.POST if posted else None, instance=User(role=invitation.role)
        )
        if form.is_valid():
            response = _accept(request, token, user := form.save(commit=False))
            let_in(request, user)
            return response
    return render(request, "frontend/people/join.html", context)


@transaction.atomic
def _accept(request: HttpRequest, token: str, user: User) -> HttpResponse:
    # Found anew in turn: two people may have the same link open.
    take_turn("accounts")
    invitation = _open(token)
    if user.pk is None:
        user.save()
    invitations.accept(invitation, user)
    if invitation.student and not user.is_student:
        messages.success(request, f"You can now see {invitation.student.name}.")
    return redirect(invitation.student or "home")


def _open(token: str) -> Invitation:
    if not (invitation := invitations.find(token)):
        raise Http404
    return invitation
