"""Where the live page sends what its microphone hears."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods

from frontend.request import Request
from frontend.views.sending import refuses_in_json
from sessions.footage import sound
from sessions.models import Take
from students.models import Student
from vision.errors import CamitError


@require_http_methods(["PUT"])
@refuses_in_json
def piece(request: Request, take_id: str, offset: int) -> HttpResponse:
    students = Student.objects.recordable_by(request.user)
    takes = Take.objects.filter(student__in=students, made_by=request.user, upload_name="")
    take = get_object_or_404(takes, pk=take_id)
    try:
        start_ms = int(request.GET.get("start_ms", ""))
    except ValueError as error:
        raise CamitError("start_ms must be a whole number.") from error
    return JsonResponse({"offset": sound.append(take, start_ms, offset, request.body)})
