"""A researcher's uploads."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from frontend.access import only_for
from frontend.request import Request
from sessions.models import Take
from students.models import Student, User

_TAKES_A_PAGE = 30


@only_for(User.Role.RESEARCHER)
def uploads(request: Request) -> HttpResponse:
    takes = Take.objects.visible_to(request.user).defer("summary")
    context = {
        "holder": get_object_or_404(Student.objects.uploadable_by(request.user)),
        "takes": Paginator(takes, _TAKES_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "frontend/researcher.html", context)
