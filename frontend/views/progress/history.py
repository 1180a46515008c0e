"""A student's history in charts, and the same as a report to print."""

from typing import Any

from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone

from frontend.middleware import allow_plotly
from frontend.request import Request
from sessions.kinds import DEFAULT_KIND, KINDS
from sessions.progress.bests import bests
from sessions.progress.counting import practised
from sessions.progress.history import FREE_PLAY, History
from sessions.replay.models import Comment
from sessions.teaching.rescoring import outdated_takes
from students.assignments import Exercise
from students.models import Student

_PERIODS = {
    "month": ("4 weeks", 28),
    "term": ("13 weeks", 91),
    "year": ("Year", 364),
    "all": ("All", None),
}
_REPORT_COMMENTS = 5


def history(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.visible_to(request.user), pk=student_id)
    kinds = _kinds(request, student)
    assigned = Exercise.objects.filter(assignments__student=student, kind=kinds[0])
    exercises = list(assigned.distinct().order_by("name"))
    chosen = next((each.pk for each in exercises if str(each.pk) == request.GET.get("exercise")), None)
    editable = Student.objects.editable_by(request.user).filter(pk=student_id).exists()
    context = _context(request, student, kinds, chosen) | {
        "exercises": exercises,
        "chosen_exercise": chosen,
        "outdated": outdated_takes(student).count() if editable and KINDS[kinds[0]].is_labelled else 0,
    }
    return allow_plotly(render(request, "frontend/progress/history.html", context))


def report(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.visible_to(request.user), pk=student_id)
    context = _context(request, student, _kinds(request, student), None)
    comments = Comment.objects.filter(
        take__student=student, take__day_number__gte=context["history"].first_day.toordinal()
    )
    context |= {
        "bests": (records := bests(student)),
        "best": records.takes.get(context["history"].kind),
        "assignments": student.assignments.filter(ended_at=None).select_related("exercise"),
        "comments": comments.select_related("author", "take").order_by("-created_at")[:_REPORT_COMMENTS],
    }
    return allow_plotly(render(request, "frontend/progress/report.html", context))


def _kinds(request: Request, student: Student) -> list[str]:
    """Those that the student has practised. First is the one asked for, or else the latest."""
    latest = practised().filter(student=student).values_list("kind").annotate(last=Max("started_at"))
    kinds = [kind for kind, _ in latest.order_by("-last")] or [DEFAULT_KIND]
    return sorted(kinds, key=lambda kind: kind != request.GET.get("kind"))


def _context(request: Request, student: Student, kinds: list[str], exercise_id: int | None) -> dict[str, Any]:
    period = request.GET.get("period", "")
    period = period if period in _PERIODS else "term"
    history = History(student, _PERIODS[period][1], exercise_id, kinds[0])
    return {
        "student": student,
        "period": period,
        "period_days": _PERIODS[period][1],
        "kinds": sorted(kinds, key=list(KINDS).index),
        "periods": {key: name for key, (name, _) in _PERIODS.items()},
        "history": history,
        "chart_data": _chart_data(history),
    }


def _chart_data(history: History) -> dict[str, Any]:
    zone = timezone.get_current_timezone()
    takes = [
        {
            "url": reverse("take", args=[entry.take_id]),
            # Plotly knows no time zones, so it is given the studio's clock time.
            "at": entry.started_at.astimezone(zone).strftime("%Y-%m-%d %H:%M:%S"),
            "duration_s": entry.duration_s,
            "guided": entry.guided,
            "score": None if entry.guided else entry.score,
            "camera": entry.camera,
            "scorer": entry.scorer,
            "exercise": "Guided minute" if entry.guided else entry.exercise or FREE_PLAY,
            "posture_s": {} if entry.guided else history.posture_s([entry]),
            "measures": {} if entry.guided else entry.measures or {},
        }
        for entry in history.entries
    ]
    return {"first_day": history.first_day, "last_day": history.last_day, "takes": takes}
