"""Uploading a lesson video or a table, only to find its behaviours."""

from pathlib import PurePath

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from frontend.access import explains_missing_consent, only_for
from frontend.request import Request
from frontend.views.behaviours.scopes import overview_url
from frontend.views.sending import announced_file, position_of, refuses_in_json
from sessions.archive.models import RESEARCH_ROLES, holder_of
from sessions.behaviours.models import KIND
from sessions.behaviours.sources import Scope
from sessions.footage import uploads
from students.models import Student, User
from vision.errors import CamitError
from vision.io.formats import TABLE_SUFFIXES
from vision.io.tables.series import MAX_SERIES_BYTES


@only_for(User.Role.TEACHER)
@explains_missing_consent
def for_student(request: Request, student_id: str) -> HttpResponse:
    return _upload(request, get_object_or_404(Student.objects.recordable_by(request.user), pk=student_id))


@only_for(*RESEARCH_ROLES)
def own(request: Request) -> HttpResponse:
    return _upload(request, holder_of(request.user))


@refuses_in_json
def _upload(request: Request, student: Student) -> HttpResponse:
    if request.method != "POST":
        context = {
            "student": student,
            "within": overview_url(Scope(student)),
            "suffixes": uploads.suffixes_for(KIND),
            "max_gb": uploads.MAX_BYTES // 10**9,
            "max_table_mb": MAX_SERIES_BYTES >> 20,
        }
        return render(request, "frontend/behaviours/upload.html", context)
    file = announced_file(request)
    name, suffix = file["name"], PurePath(file["name"]).suffix.lower()
    if suffix in TABLE_SUFFIXES and file["size"] > MAX_SERIES_BYTES:
        raise CamitError(f"“{name}” is over the limit of {MAX_SERIES_BYTES >> 20} MB for a table.")
    return position_of(uploads.begin(student, request.user, **file, kind=KIND))
