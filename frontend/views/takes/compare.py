"""Two takes side by side: one of the same student's, or one that their teacher offers as an example."""

from datetime import timedelta

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Q
from django.forms import modelform_factory
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from frontend.request import Request
from frontend.views.kinds import PAGES
from frontend.views.takes import replay_panel
from sessions.models import Take, TakeQuerySet
from sessions.replay.models import Example, OwnPlaying, examples_for
from students.models import Student
from students.turns import take_turn

_PER_PAGE = 20
_MONTH = timedelta(days=28)

ExampleForm = modelform_factory(Example, fields=["title"])


@require_safe
def choose(request: Request, take_id: str) -> HttpResponse:
    take = _first(request, take_id)
    others = _partners(take).defer("summary")
    own = others.filter(student=take.student_id).select_related("assignment__exercise")
    context = {
        "take": take,
        "examples": others.exclude(student=take.student_id).select_related("example"),
        "month_before": own.filter(started_at__lte=take.started_at - _MONTH).first(),
        "page": Paginator(own, _PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "frontend/takes/compare_choose.html", context)


@require_safe
def compare(request: Request, take_id: str, other_id: str) -> HttpResponse:
    take = _first(request, take_id)
    other = get_object_or_404(_partners(take).select_related("student", "example"), pk=other_id)
    sides = [
        {"take": each, "panel": PAGES[each.kind].panel(each), "replay": replay_panel.player(each)}
        for each in (take, other)
    ]
    return render(request, "frontend/takes/compare.html", {"take": take, "sides": sides})


@require_POST
@transaction.atomic
def own_playing(request: Request) -> HttpResponse:
    """Go to where the teacher records themselves, which is made on the first visit."""
    if not (teacher := request.user).is_teacher:
        raise Http404
    take_turn(teacher.pk)
    if not (own := OwnPlaying.objects.filter(teacher=teacher, student__teachers=teacher).first()):
        student = teacher.students.create(
            name="My own playing",
            simulated=teacher.simulated,
            consented_at=timezone.now(),
            consent_note="The teacher's own playing",
            consent_noted_by=teacher,
        )
        own, _ = OwnPlaying.objects.update_or_create(teacher=teacher, defaults={"student": student})
    if request.GET.get("kind") == "conducting":
        return redirect(f"{reverse('play', args=[own.student_id])}?kind=conducting")
    messages.success(request, "Record yourself here. Each take can then be offered to your students.")
    return redirect(own.student)


@require_POST
def offer(request: Request, take_id: str) -> HttpResponse:
    takes = Take.objects.visible_to(request.user).filter(student__own_playing__teacher=request.user)
    take = get_object_or_404(takes, pk=take_id)
    if "withdraw" in request.POST:
        Example.objects.filter(take=take).delete()
        messages.success(request, "Your students can no longer watch this take.")
    elif (form := ExampleForm(request.POST)).is_valid():
        Example.objects.update_or_create(take=take, defaults=form.cleaned_data)
        messages.success(request, "Your students can now watch this take beside their own.")
    else:
        messages.error(request, "An example needs a name of up to 80 letters.")
    return redirect(take)


def _first(request: Request, take_id: str) -> Take:
    takes = Take.objects.visible_to(request.user).exclude(replay_name="").select_related("student")
    return get_object_or_404(takes, pk=take_id, kind__in=list(PAGES))


def _partners(take: Take) -> TakeQuerySet:
    """Never another child's, even for their teacher: a child is usually looking at the screen."""
    examples = examples_for(Student.objects.filter(pk=take.student_id)).values("pk")
    takes = Take.objects.filter(Q(student=take.student_id) | Q(pk__in=examples), kind=take.kind)
    return takes.exclude(pk=take.pk).exclude(replay_name="")
