"""What teaching adds to the live page and to a take's page."""

from dataclasses import asdict
from typing import Any

from django import template
from django.template import Context

from frontend.views.teaching.teaching_status import status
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


@register.inclusion_tag("frontend/teaching/parts/guided_result.html")
def guided_result(take: Take) -> dict[str, Any]:
    return {"take": take, "shown": take.labels.exists(), "status": status(take.student)}


@register.inclusion_tag("frontend/teaching/parts/labelling.html", takes_context=True)
def labelling(context: Context, take: Take) -> dict[str, Any]:
    """Empty for anybody but the student's teachers."""
    if not Student.objects.editable_by(context["user"]).filter(pk=take.student_id).exists():
        return {}
    categories = categories_for(take.student)
    rows = take.labels.values("id", "side", "start_s", "end_s", "label")
    return {"take": take, "postures": list(categories), "labels": list(rows), "sides": ("left", "right")}
