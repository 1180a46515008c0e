"""The few clips whose answers would teach the most."""

from http import HTTPStatus

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from frontend.request import Request
from frontend.views.teaching.status import status
from sessions.posture.categories import categories_for
from sessions.posture.models import Question
from sessions.scoring.readings import CHUNK_S
from sessions.teaching import labels
from students.models import Student
from vision.errors import InputError


def questions(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
    context = {"student": student, "postures": list(categories_for(student)), "chunk_s": CHUNK_S}
    return render(request, "frontend/teaching/questions.html", context)


def batch(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
    # Before the questions: they appear as learning ends, and the page must not see neither.
    now = status(student, request.user)
    clips = [
        {
            "url": reverse("answer", args=[student.pk, each.pk]),
            "video": reverse("replay", args=[each.take_id]),
            "readings": f"{each.take.get_absolute_url()}readings/",
            "duration_s": each.take.duration_s,
            "side": each.side,
            "start_s": each.start_s,
            "end_s": each.end_s,
        }
        for each in labels.open_questions(student).select_related("take")
    ]
    return JsonResponse(now | {"questions": clips})


@require_POST
def answer(request: Request, student_id: str, question_id: int) -> HttpResponse:
    students = Student.objects.editable_by(request.user).filter(pk=student_id)
    question = get_object_or_404(Question.objects.filter(take__student__in=students), pk=question_id)
    try:
        labels.answer(question, request.POST.get("label", ""), request.user)
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=HTTPStatus.BAD_REQUEST)
    return JsonResponse({})
