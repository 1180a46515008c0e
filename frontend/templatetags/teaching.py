"""What teaching adds to the live page and to a take's page."""

from dataclasses import asdict
from typing import Any

from django import template
from django.template import Context
from django.urls import reverse

from frontend.views.teaching.status import status
from sessions.models import Take
from sessions.posture.categories import categories_for
from sessions.teaching import guided
from students.models import Student

register = template.Library()


@register.inclusion_tag("frontend/teaching/parts/guided.html")
def guided_minute(student: Student) -> dict[str, Any]:
    categories = categories_for(student)
    steps = guided.steps(categories)
    return {"steps": [asdict(step) for step in steps], "postures": [categories[step.label] for step in steps]}


@register.simple_tag(takes_context=True)
def guided_url(context: Context, take: Take) -> str:
    """With this take's camera if it is the user's, as what is learnt holds for one view."""
    if take.device_id and take.made_by_id == context["user"].pk:
        return reverse("live", args=[take.student_id, take.device_id]) + "?guided=1"
    return reverse("live-browser", args=[take.student_id]) + "?guided=1"


@register.inclusion_tag("frontend/teaching/parts/guided_result.html", takes_context=True)
def guided_result(context: Context, take: Take, recordable: bool) -> dict[str, Any]:
    again = guided_url(context, take) if recordable else ""
    now = status(take.student, context["user"])
    return {"take": take, "shown": take.labels.exists(), "status": now, "again": again}


@register.inclusion_tag("frontend/teaching/parts/labelling.html", takes_context=True)
def labelling(context: Context, take: Take) -> dict[str, Any]:
    """Empty for anybody but the student's teachers."""
    if not Student.objects.editable_by(context["user"]).filter(pk=take.student_id).exists():
        return {}
    categories = categories_for(take.student)
    rows = take.labels.values("id", "side", "start_s", "end_s", "label")
    return {"take": take, "postures": list(categories), "labels": list(rows), "sides": ("left", "right")}
