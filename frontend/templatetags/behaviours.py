"""The pieces of the behaviour pages, and what they add to a student's history."""

from datetime import timedelta
from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from frontend.templatetags.camit import icon
from frontend.views.behaviours.playable import playable_url
from frontend.views.behaviours.strip import strip
from sessions.behaviours import series, sources
from sessions.behaviours.models import KIND, OfRecording, Survey
from sessions.behaviours.results import Behaviour, Clip
from sessions.behaviours.weeks import weekly_shares
from sessions.models import Take
from sessions.scoring.readings import CHUNK_S
from students.models import Student

register = template.Library()

_LONGEST_CLIP_S = 10


@register.simple_tag
def behaviour_chip(of: Behaviour) -> SafeString:
    """Its colour, symbol and name, which always go together."""
    return format_html('<span class="chip" data-colour="{}">{}{}</span>', of.colour, icon(of.symbol), of.name)


@register.filter
def recording_title(of: OfRecording) -> str:
    return " · ".join(filter(None, [sources.title_of(of.take), of.lane]))


@register.filter
def region_number(take: Take, lane: str) -> int | str:
    """As the take's readings number their boxes. Empty if it has no such region, or no longer."""
    lanes = series.lanes_of(take, sources.PERFORMERS) if lane else []
    return lanes.index(lane) if lane in lanes else ""


@register.simple_tag
def recording_url(of: OfRecording, survey: Survey, time_s: float = 0, until_s: float = 0) -> str:
    """With `until_s`, the stretch is ready to be marked."""
    place = {"survey": survey.pk, "lane": of.lane, "t": time_s, "until": until_s}
    query = {name: value for name, value in place.items() if value}
    return reverse("take-behaviours", args=[of.take_id], query=query)


@register.inclusion_tag("frontend/behaviours/parts/clip.html", takes_context=True)
def clip(context: Context, clip: Clip, whole: bool = False) -> dict[str, Any]:
    """Unless it is wanted whole, a long one is shown by its middle, which is the most like itself."""
    survey, take = context["survey"], clip.of.take
    spare_s = 0 if whole else max(clip.length_s - _LONGEST_CLIP_S, 0) / 2
    return {
        "clip": clip,
        "survey": survey,
        "start_s": round(clip.start_s + spare_s, 3),
        "end_s": round(clip.end_s - spare_s, 3),
        "is_table": sources.is_table(survey.source),
        "video_url": playable_url(take),
        "chunk_s": None if take.kind == KIND else CHUNK_S,
    }


register.simple_tag(strip)


@register.inclusion_tag("frontend/behaviours/parts/weeks.html")
def behaviour_weeks(student: Student, days: int | None) -> dict[str, Any]:
    since = timezone.localdate() - timedelta(days=days - 1) if days else None
    found = weekly_shares(student, since)
    return {
        "student": student,
        "found": [(sources.source_name(each.results.survey.source), each) for each in found],
    }
