"""What every behaviour page knows of its student, collection or take: its addresses, and who may begin."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from frontend.request import Request
from sessions.behaviours import surveying
from sessions.behaviours.models import studied_by
from sessions.behaviours.sources import Scope
from students.models import Student


def overview_url(scope: Scope) -> str:
    if scope.collection:
        return reverse("collection-behaviours", args=[scope.collection.pk])
    student = scope.student
    return reverse("own-behaviours") if student.holds_uploads else reverse("behaviours", args=[student.pk])


def upload_url(student: Student) -> str:
    return (
        reverse("upload-own-lesson") if student.holds_uploads else reverse("upload-lesson", args=[student.pk])
    )


def may_change(request: Request, student: Student) -> bool:
    return studied_by(request.user).filter(pk=student.pk).exists()


def begin(request: Request, scope: Scope) -> HttpResponse:
    """The answer to "Find behaviours"."""
    if not may_change(request, scope.student):
        raise Http404
    if (source := request.POST.get("source", "")) not in scope.sources():
        messages.error(request, "There is no recording of that kind here.")
        return redirect(request.path)
    survey = surveying.survey_of(scope, source)
    if not survey.is_busy:
        surveying.start(survey)
    return redirect(survey)
