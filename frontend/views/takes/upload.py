"""The upload page, and the two requests that its script makes."""

from http import HTTPStatus

from django import forms
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods

from frontend.access import explains_missing_consent
from frontend.request import Request
from frontend.views.sending import announced_file, position_of, refuses_in_json
from sessions.archive import shelving
from sessions.archive.models import KIND
from sessions.footage import uploads
from sessions.kinds import KINDS
from sessions.kinds.choosing import chosen_fields
from sessions.models import Take
from students.models import Student


@explains_missing_consent
@refuses_in_json
def upload(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.uploadable_by(request.user), pk=student_id)
    chosen = chosen_fields(student.pk, request.GET)
    del chosen["guided"]
    if request.method != "POST":
        limits = {"suffixes": uploads.suffixes_for(chosen["kind"]), "max_gb": uploads.MAX_BYTES // 10**9}
        return render(
            request, "frontend/takes/upload.html", {"student": student, "kinds": KINDS} | chosen | limits
        )
    file = announced_file(request)
    if uploads.must_wait(file["name"]):
        note = "The site is fetching its hand models. This happens only once."
        return JsonResponse({"wait": note}, status=HTTPStatus.ACCEPTED)
    mirrored = forms.BooleanField(required=False).clean(request.POST.get("mirrored"))
    return position_of(uploads.begin(student, request.user, **file, mirrored=mirrored, **chosen))


@require_http_methods(["PUT"])
@refuses_in_json
def chunk(request: Request, take_id: str, offset: int) -> HttpResponse:
    students = Student.objects.uploadable_by(request.user)
    takes = Take.objects.filter(student__in=students, made_by=request.user).exclude(upload_name="")
    take = get_object_or_404(takes, pk=take_id)
    in_step = uploads.append(take, offset, request.body)
    if in_step and take.kind == KIND and take.state != Take.State.UPLOADING:
        shelving.refuse_without_picture(take)
    return position_of(take, HTTPStatus.OK if in_step else HTTPStatus.CONFLICT)
