"""A take's score and replay, and the state of the work on it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from frontend.request import Request
from frontend.views.kinds import PAGES
from frontend.views.takes import replay_panel
from frontend.views.work import progress_answer, stage_of
from sessions.models import Run, Take
from sessions.progress.counting import today_number
from sessions.progress.goals import Goal, goals_today
from sessions.runs import lifecycle
from students.assignments import Assignment
from students.models import Student


def take(request: Request, take_id: str) -> HttpResponse:
    takes = Take.objects.visible_to(request.user).select_related("student", "assignment__exercise")
    take = get_object_or_404(takes, pk=take_id)
    if take.kind not in PAGES:
        return redirect(take)
    if request.user.is_teacher and take.state == Take.State.DONE and not take.seen_by_teacher:
        take.set(seen_by_teacher=True)
    run, goals = _shown_run(take), _goals_beside(take)
    context = {
        "take": take,
        "run": run,
        "stage": stage_of(take, run),
        "recordable": Student.objects.recordable_by(request.user).filter(pk=take.student_id).exists(),
        "untaught": _is_untaught(take),
        "goals": goals,
        "next_goal": next((goal for goal in goals if not goal.met), None),
        "editable": Take.objects.editable_by(request.user).filter(pk=take_id).exists(),
        "panel": PAGES[take.kind].panel(take) if take.state == Take.State.DONE else None,
        "replay": replay_panel.describe(take, request.user) if take.replay_name else None,
    }
    return render(request, "frontend/takes/take.html", context)


def _goals_beside(take: Take) -> list[Goal]:
    """Today's, after a take for an assignment, or after the guided minute that came in its way."""
    if take.day_number != today_number() or not (take.assignment_id or take.guided):
        return []
    return goals_today(Assignment.objects.filter(student=take.student_id))


def _is_untaught(take: Take) -> bool:
    """Whether it has no score only because the webcam has not been shown these hands, and still has not."""
    options = (take.summary or {}).get("options", {})
    if take.kind != "posture" or take.guided or options.get("camera") != "webcam" or options.get("model"):
        return False
    return not take.student.posture_models.filter(in_use=True, camera="webcam").exists()


def progress(request: Request, take_id: str) -> HttpResponse:
    take = get_object_or_404(Take.objects.visible_to(request.user), pk=take_id)
    run = _shown_run(take)
    return progress_answer(stage_of(take, run), run)


def _shown_run(take: Take) -> Run | None:
    """Learning a pattern from a take is no step in making its replay, and is followed only while it lasts."""
    over = [Run.State.DONE, Run.State.FAILED, Run.State.CANCELLED]
    return take.runs.exclude(job=Run.Job.PATTERN, state__in=over).last()


@require_POST
def cancel(request: Request, take_id: str) -> HttpResponse:
    take = get_object_or_404(Take.objects.editable_by(request.user), pk=take_id)
    lifecycle.cancel(take)
    return redirect(take)


@require_POST
def retry(request: Request, take_id: str) -> HttpResponse:
    take = get_object_or_404(Take.objects.editable_by(request.user), pk=take_id)
    run = _shown_run(take)
    is_stopped = run and run.state in (Run.State.FAILED, Run.State.CANCELLED)
    if run and is_stopped and take.has_footage and take.state != Take.State.RECORDING:
        lifecycle.start_run(take, run.job)
    return redirect(take)


@require_POST
def delete(request: Request, take_id: str) -> HttpResponse:
    takes = Take.objects.editable_by(request.user).exclude(state=Take.State.RECORDING)
    take = get_object_or_404(takes, pk=take_id)
    lifecycle.delete(take)
    messages.success(request, "The take and its recording are deleted.")
    return redirect(take.student)
