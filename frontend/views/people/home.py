"""A teacher's roster, or a parent's children. Anybody else goes straight to their own page."""

from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from frontend.request import Request
from frontend.views.people.tour import tour_of
from sessions.kinds import KINDS
from sessions.posture.categories import categories_by_student
from sessions.progress.standing import standings
from students.models import Student

_STUDENTS_A_PAGE = 50


def home(request: Request) -> HttpResponse:
    if request.user.is_researcher:
        return redirect("collections")
    students = Student.objects.visible_to(request.user)
    if not (request.user.is_teacher or request.user.is_parent):
        return redirect(get_object_or_404(students, account=request.user))
    rows = standings(students.order_by(Lower("name"), "pk"))
    if (tour := request.user.simulated and tour_of(request.user)) and tour.stage:
        # A simulated student whose takes are still being made is nobody to worry about.
        rows = [row for row in rows if row.days_away is not None or not row.student.simulated]
    by_name = request.user.is_parent or request.GET.get("order") == "name"
    if not by_name:
        rows.sort(key=lambda row: (-row.urgency, not row.unseen_takes))
    page = Paginator(rows, _STUDENTS_A_PAGE).get_page(request.GET.get("page"))
    categories = categories_by_student(students.filter(pk__in=[row.student.pk for row in page]))
    context = {
        "page": page,
        "rows": [
            (row, row.main_fault and KINDS[row.kind].fault(categories[row.student.pk], row.main_fault))
            for row in page
        ],
        "by_name": by_name,
        "tour": tour,
        "practised": sum(row.total_s > 0 for row in rows),
        "concerned": sum(row.needs_attention for row in rows),
        "unseen_takes": sum(row.unseen_takes for row in rows),
    }
    return render(
        request, f"frontend/people/{'children' if request.user.is_parent else 'roster'}.html", context
    )
