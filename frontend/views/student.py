"""One student's takes."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from frontend.request import Request
from students.models import Student

_TAKES_A_PAGE = 20
_RECENT_SCORES = 10


def student(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.visible_to(request.user), pk=student_id)
    context = {
        "student": student,
        "takes": Paginator(student.takes.all(), _TAKES_A_PAGE).get_page(request.GET.get("page")),
        "recent": list(student.takes.exclude(score=None)[:_RECENT_SCORES])[::-1],
        "editable": Student.objects.editable_by(request.user).filter(pk=student_id).exists(),
    }
    return render(request, "frontend/student.html", context)
