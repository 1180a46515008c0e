"""What a researcher or a teacher has uploaded for research, other than into a collection."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from frontend.access import only_for
from frontend.request import Request
from sessions.archive.models import KIND, RESEARCH_ROLES, holder_of
from sessions.models import Take

_TAKES_A_PAGE = 30


@only_for(*RESEARCH_ROLES)
def uploads(request: Request) -> HttpResponse:
    holder = holder_of(request.user)
    takes = Take.objects.visible_to(request.user).filter(student=holder).exclude(kind=KIND).defer("summary")
    context = {
        "holder": holder,
        "takes": Paginator(takes, _TAKES_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "frontend/people/researcher.html", context)
