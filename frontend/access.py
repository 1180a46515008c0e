"""Who may open a page at all. Which rows they get there is up to `visible_to` and its kin."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import render

from frontend.request import Request
from students.models import Student

View = Callable[..., HttpResponse]


def only_for(*roles: str) -> Callable[[View], View]:
    """Anybody else gets 404."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, **route: Any) -> HttpResponse:
            if request.user.role not in roles:
                raise Http404
            return view(request, **route)

        return guarded

    return decorate


def explains_missing_consent(view: View) -> View:
    """For a view that records: where only consent is lacking, say so instead of its 404."""

    @wraps(view)
    def guarded(request: Request, student_id: str, **route: Any) -> HttpResponse:
        waiting = Student.objects.visible_to(request.user).filter(pk=student_id, consented_at=None)
        if request.user.is_parent or not (student := waiting.first()):
            return view(request, student_id=student_id, **route)
        if request.method == "POST":
            error = f"Nothing can be recorded for {student.name} until a teacher has noted consent."
            return JsonResponse({"error": error}, status=HTTPStatus.FORBIDDEN)
        return render(
            request, "frontend/people/no_consent.html", {"student": student}, status=HTTPStatus.FORBIDDEN
        )

    return guarded
