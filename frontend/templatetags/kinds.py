"""Words and templates that depend on the kind of practice."""

from django import template

from sessions.kinds import DEFAULT_KIND, KINDS

register = template.Library()


@register.filter
def kind_name(kind: str) -> str:
    return KINDS[kind].name


@register.filter
def verb(kind: str) -> str:
    return KINDS[kind].verb


@register.filter
def part(kind: str, name: str) -> str:
    """The kind's own template of this name."""
    return f"frontend/parts/{kind}_{name}.html"


@register.simple_tag
def score_name(kind: str) -> str:
    return "Score" if kind == DEFAULT_KIND else f"{KINDS[kind].name} score"
