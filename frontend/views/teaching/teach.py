"""What CAMIT has learnt of one student, how well, and the ways to teach it more."""

from dataclasses import dataclass

from django.contrib import messages
from django.db.models import Count, Max
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from frontend.request import Request
from frontend.views.teaching.labels import teachable_take
from frontend.views.teaching.status import Standing, neediest, standings, status
from sessions.models import Run, Take
from sessions.posture.categories import Categories, categories_for
from sessions.posture.models import Label, PostureModel
from sessions.runs import lifecycle
from sessions.teaching import labels, versions
from sessions.teaching.rescoring import outdated_takes
from students.models import Student
from vision.posture.categories import UNUSUAL

_STANDARD_LABELS = {"low_wrists", "flat_hands"}


@dataclass(frozen=True)
class Line:
    """The versions for one kind of camera, newest first."""

    camera: str
    versions: list[PostureModel]
    in_use: PostureModel | None
    shown: PostureModel
    standings: list[Standing]
    neediest: Standing | None

    @property
    def good_only(self) -> bool:
        return UNUSUAL.label in self.shown.knows


def _line(camera: str, line: list[PostureModel], categories: Categories) -> Line:
    in_use = next((each for each in line if each.in_use), None)
    shown = in_use or line[0]
    found = standings(shown, categories)
    wanted = _STANDARD_LABELS if camera == PostureModel.Camera.DEPTH and not in_use else set()
    return Line(camera, line, in_use, shown, found, neediest(found, wanted))


def teach(request: Request, student_id: str) -> HttpResponse:
    """Students and parents see how it stands; only teachers change anything."""
    student = get_object_or_404(Student.objects.visible_to(request.user), pk=student_id)
    categories, models = categories_for(student), list(student.posture_models.all())
    lines = {
        camera: [each for each in models if each.camera == camera] for camera in PostureModel.Camera.values
    }
    taught = Label.objects.filter(take__student=student, take__state=Take.State.DONE)
    newest_label = taught.aggregate(newest=Max("pk"))["newest"]
    context = {
        "student": student,
        "editable": Student.objects.editable_by(request.user).filter(pk=student.pk).exists(),
        "recordable": Student.objects.recordable_by(request.user).filter(pk=student.pk).exists(),
        "status": status(student, request.user),
        "lines": [_line(camera, line, categories) for camera, line in lines.items() if line],
        "postures": list(categories),
        "labelled": student.takes.annotate(examples=Count("labels"))
        .filter(examples__gt=0)
        .order_by("-started_at"),
        "unlearnt": newest_label and not any(newest_label in each.label_ids for each in models),
        "latest": student.takes.filter(kind="posture", guided=False).exclude(replay_name="").first(),
        "outdated": outdated_takes(student).count(),
        "rescoring": student.runs.filter(job=Run.Job.RESCORE).last(),
    }
    return render(request, "frontend/teaching/teach.html", context)


def progress(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.visible_to(request.user), pk=student_id)
    rescoring = student.runs.active().filter(job=Run.Job.RESCORE).first()
    now = status(student, request.user)
    return JsonResponse(now | {"rescoring": rescoring.progress if rescoring else None})


def _editable(request: Request, student_id: str) -> Student:
    return get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)


@require_POST
def learn(request: Request, student_id: str) -> HttpResponse:
    labels.learn(_editable(request, student_id))
    return redirect("teach", student_id) if request.accepts("text/html") else JsonResponse({})


@require_POST
def use(request: Request, student_id: str) -> HttpResponse:
    """Version 0 is the standard, which nobody taught."""
    student, camera, number = (
        _editable(request, student_id),
        request.POST.get("camera"),
        request.POST.get("number"),
    )
    line = {str(each.number): each for each in student.posture_models.filter(camera=camera)}
    if not camera or not line or number not in (*line, "0"):
        raise Http404
    versions.use(student, camera, line.get(number))
    messages.success(request, "New takes are judged by this version from now on.")
    return redirect("teach", student_id)


@require_POST
def forget(request: Request, take_id: str) -> HttpResponse:
    take = teachable_take(request, take_id)
    labels.remove(take, take.labels.all())
    labels.learn(take.student)
    return redirect("teach", take.student_id)


@require_POST
def rescore(request: Request, student_id: str) -> HttpResponse:
    student = _editable(request, student_id)
    running = student.runs.active().filter(job=Run.Job.RESCORE)
    if "cancel" in request.POST:
        running.cancel()
    elif not running.exists():
        lifecycle.start_student_run(student, Run.Job.RESCORE)
    return redirect("teach", student_id)
