"""The postures of a studio or of one student."""

from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from frontend.request import Request
from frontend.views.teaching.scope import Scope
from sessions.posture.categories import categories_for, studio_categories
from sessions.posture.models import PostureCategory
from students.models import Student


def categories(request: Request, student_id: str | None = None) -> HttpResponse:
    scope = Scope.of(request, student_id)
    every = scope.categories
    active = [each for each in every.defined.values() if every[each.label] == each and not each.retired]
    context = {
        "scope": scope,
        "active": active,
        "put_away": [(each, every[each.label]) for each in every.defined.values() if each not in active],
        "own_labels": set(PostureCategory.objects.filter(**scope.owner).values_list("label", flat=True)),
        "studio_labels": studio_categories(request.user).defined,
    }
    return render(request, "frontend/teaching/categories.html", context)


@require_POST
@transaction.atomic
def follow_studio(request: Request, label: str, student_id: str) -> HttpResponse:
    """Drop a student's own version of a posture that the studio has too."""
    scope = Scope.of(request, student_id)
    if label not in studio_categories(request.user).defined:
        raise Http404
    PostureCategory.objects.filter(label=label, **scope.owner).delete()
    scope.learn_again()
    return redirect(scope.url)


@require_safe
def colours(request: Request, student_id: str) -> HttpResponse:
    """A style sheet, as the site's policy allows no style inside a page. No text of a user's is in it."""
    students = Student.objects.visible_to(request.user) | Student.objects.uploadable_by(request.user)
    every = categories_for(get_object_or_404(students, pk=student_id))
    rule = '[data-posture="{}"]:not([data-colour]) {{ --tone: var(--{}); }}\n'
    return HttpResponse(
        "".join(rule.format(label, every[label].colour) for label in every.defined), "text/css"
    )
