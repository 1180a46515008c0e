"""One student's day: what to play, how it is going, the teacher's comments, and their takes."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from frontend.request import Request
from sessions.conducting.models import Ensemble
from sessions.kinds import KINDS
from sessions.posture.categories import categories_for
from sessions.progress.bests import bests
from sessions.progress.counting import unseen
from sessions.progress.goals import goals_today
from sessions.progress.standing import standings
from sessions.replay.models import Comment
from students.assignments import Assignment
from students.models import Student

_TAKES_A_PAGE = 20
_COMMENTS = 5


def student(request: Request, student_id: str) -> HttpResponse:
    students = Student.objects.visible_to(request.user).filter(pk=student_id)
    student = get_object_or_404(students)
    goals = goals_today(Assignment.objects.filter(student=student))
    takes = student.takes.filter(kind__in=list(KINDS)).select_related("assignment__exercise").defer("summary")
    comments = Comment.objects.filter(take__student=student).select_related("author", "take")
    page = Paginator(takes, _TAKES_A_PAGE).get_page(request.GET.get("page"))
    categories, [standing] = categories_for(student), standings(students)
    context = {
        "student": student,
        "standing": standing,
        "main_fault": standing.main_fault and KINDS[standing.kind].fault(categories, standing.main_fault),
        "bests": bests(student),
        "goals": goals,
        "other_kinds": [kind for kind in KINDS if kind != standing.kind],
        "ensembles": Ensemble.objects.followed_by(request.user) if request.user.is_student else [],
        "next_goal": next((goal for goal in goals if not goal.met), None),
        "comments": comments.order_by("-created_at")[:_COMMENTS],
        "page": page,
        "takes": [(take, KINDS[take.kind].fault(categories, take.main_fault)) for take in page],
        "editable": students.editable_by(request.user).exists(),
        "recordable": students.recordable_by(request.user).exists(),
    }
    return render(request, "frontend/progress/student.html", context)


@require_POST
def mark_seen(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
    unseen().filter(student=student).update(seen_by_teacher=True)
    return redirect(student)
