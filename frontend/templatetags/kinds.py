"""Words and templates that depend on the kind of practice."""

import json
from urllib.parse import urlencode

from django import template

from frontend.views.kinds import PAGES, part
from sessions.kinds import DEFAULT_KIND, KINDS
from sessions.models import Take

register = template.Library()
register.filter(part)


@register.filter
def kind_name(kind: str) -> str:
    return KINDS[kind].name


@register.filter
def verb(kind: str) -> str:
    return KINDS[kind].verb


@register.filter
def score_means(kind: str) -> str:
    return PAGES[kind].score_means


@register.filter
def played(take: Take) -> str:
    """What the take is of, unless that is free play at the piano."""
    if take.guided:
        return "Guided minute"
    if take.assignment:
        return take.assignment.exercise.name
    return "" if take.kind == DEFAULT_KIND else kind_name(take.kind)


@register.filter
def as_json(value: object) -> str:
    """For an attribute. The template escapes it."""
    return json.dumps(value)


@register.simple_tag
def again_query(take: Take) -> str:
    """For a live page that asks what this take's did."""
    if take.assignment_id:
        return urlencode({"assignment": take.assignment_id, "kind": take.kind})
    chosen = [{"metre": each["metre"], "tempo": each["tempo_bpm"]} for each in take.passages]
    return urlencode({"kind": take.kind, **(chosen[0] if chosen else {})})


@register.simple_tag
def score_name(kind: str) -> str:
    return "Score" if kind == DEFAULT_KIND else f"{KINDS[kind].name} score"
