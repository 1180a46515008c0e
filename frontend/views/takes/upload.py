"""The upload page, and the two requests that its script makes."""

from http import HTTPStatus

from django import forms
from django.conf import settings
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from frontend.access import explains_missing_consent
from frontend.request import Request
from sessions.archive import shelving
from sessions.archive.models import KIND
from sessions.footage import uploads
from sessions.kinds import KINDS
from sessions.kinds.choosing import chosen_fields
from sessions.models import Take
from students.models import Student
from vision.errors import CamitError


class FileForm(forms.Form):
    name = forms.CharField(max_length=255)
    size = forms.IntegerField()
    fingerprint = forms.CharField(max_length=64)
    mirrored = forms.BooleanField(required=False)


@explains_missing_consent
def upload(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.uploadable_by(request.user), pk=student_id)
    chosen = chosen_fields(student.pk, request.GET)
    del chosen["guided"]
    if request.method != "POST":
        limits = {"suffixes": uploads.suffixes_for(chosen["kind"]), "max_gb": uploads.MAX_BYTES // 10**9}
        return render(
            request, "frontend/takes/upload.html", {"student": student, "kinds": KINDS} | chosen | limits
        )
    form = FileForm(request.POST)
    if not form.is_valid():
        return refusal("The file's name or size could not be read.")
    try:
        if uploads.must_wait(form.cleaned_data["name"]):
            note = "The site is fetching its hand models. This happens only once."
            return JsonResponse({"wait": note}, status=HTTPStatus.ACCEPTED)
        return position(uploads.begin(student, request.user, **form.cleaned_data, **chosen))
    except CamitError as error:
        return refusal(str(error))


@require_http_methods(["PUT"])
def chunk(request: Request, take_id: str, offset: int) -> HttpResponse:
    students = Student.objects.uploadable_by(request.user)
    takes = Take.objects.filter(student__in=students, made_by=request.user).exclude(upload_name="")
    take = get_object_or_404(takes, pk=take_id)
    try:
        in_step = uploads.append(take, offset, request.body)
        if in_step and take.kind == KIND and take.state != Take.State.UPLOADING:
            shelving.refuse_without_picture(take)
    except Take.DoesNotExist as error:
        raise Http404 from error
    except CamitError as error:
        return refusal(str(error))
    return position(take, HTTPStatus.OK if in_step else HTTPStatus.CONFLICT)


def position(take: Take, status: int = HTTPStatus.OK) -> JsonResponse:
    where = {
        "url": take.get_absolute_url(),
        "take": reverse("take", args=[take.pk]),
        "offset": uploads.received_bytes(take),
        "chunk_bytes": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    }
    return JsonResponse(where, status=status)


def refusal(error: str) -> JsonResponse:
    return JsonResponse({"error": error}, status=HTTPStatus.BAD_REQUEST)
