"""A teacher's students. A student goes straight to their own page."""

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from frontend.request import Request
from sessions.models import Take
from students.models import Student


def home(request: Request) -> HttpResponse:
    students = Student.objects.visible_to(request.user)
    if not request.user.is_teacher:
        return redirect(get_object_or_404(students, account=request.user))
    newest = Take.objects.filter(student=OuterRef("pk"), state=Take.State.DONE).values("pk")[:1]
    listed = list(students.annotate(latest_id=Subquery(newest)).order_by(Lower("name")))
    takes = Take.objects.in_bulk([student.latest_id for student in listed if student.latest_id])
    rows = [(student, takes.get(student.latest_id)) for student in listed]
    return render(request, "frontend/home.html", {"rows": rows})
