"""The answers that `sending.js` expects as it brings a file, and the refusal that any page's script does."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any, ParamSpec

from django import forms
from django.conf import settings
from django.http import HttpResponse, JsonResponse
from django.urls import reverse

from frontend.request import Request
from sessions.footage import uploads
from sessions.models import Take
from vision.errors import CamitError

Given = ParamSpec("Given")


class FileForm(forms.Form):
    name = forms.CharField(max_length=255)
    size = forms.IntegerField()
    fingerprint = forms.CharField(max_length=64)


def refuses_in_json(view: Callable[Given, HttpResponse]) -> Callable[Given, HttpResponse]:
    """A CamitError becomes `{"error": why}`, which the script shows."""

    @wraps(view)
    def answer(*args: Given.args, **kwargs: Given.kwargs) -> HttpResponse:
        try:
            return view(*args, **kwargs)
        except CamitError as error:
            return JsonResponse({"error": str(error)}, status=HTTPStatus.BAD_REQUEST)

    return answer


def announced_file(request: Request) -> dict[str, Any]:
    """The `name`, `size` and `fingerprint` of the file that is about to come."""
    if not (form := FileForm(request.POST)).is_valid():
        raise CamitError("The file's name is too long, or its name or size could not be read.")
    return form.cleaned_data


def position(page_url: str, upload_url: str, offset: int, status: int = HTTPStatus.OK) -> JsonResponse:
    """Under `upload_url` are `chunk/OFFSET` and `delete`. The script goes to `page_url` at the end."""
    where = {"url": page_url, "take": upload_url, "offset": offset}
    return JsonResponse(where | {"chunk_bytes": settings.DATA_UPLOAD_MAX_MEMORY_SIZE}, status=status)


def position_of(take: Take, status: int = HTTPStatus.OK) -> JsonResponse:
    upload_url = reverse("take", args=[take.pk])
    return position(take.get_absolute_url(), upload_url, uploads.received_bytes(take), status)
