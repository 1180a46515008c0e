"""Downloading or deleting all that the site holds about a student."""

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.text import slugify
from django.views.decorators.http import require_GET

from frontend.request import Request
from frontend.views.files import one_by_one, saved_as
from sessions.keeping.export import archive
from sessions.keeping.forgetting import delete_student
from students.models import Student
from vision.errors import CamitError


@require_GET
def export(request: Request, student_id: str) -> StreamingHttpResponse:
    student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
    name = f"camit-{slugify(student.name, allow_unicode=True) or 'student'}-{timezone.localdate()}.zip"
    return StreamingHttpResponse(one_by_one(archive(student)), headers=saved_as(name, "application/zip"))


def delete(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
    error = ""
    if request.method == "POST":
        try:
            if request.POST.get("name", "").casefold().split() != student.name.casefold().split():
                raise CamitError("That is not the name, so nothing was deleted.")
            delete_student(student)
        except CamitError as refusal:
            error = str(refusal)
        else:
            messages.success(request, f"{student.name} and all their takes are deleted.")
            return redirect("home")
    context = {
        "student": student,
        "error": error,
        "take_count": student.takes.count(),
        "other_teachers": student.teachers.exclude(pk=request.user.pk),
    }
    return render(request, "frontend/people/delete_student.html", context)
