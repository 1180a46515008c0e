"""Small pieces that many templates use."""

from datetime import datetime
from uuid import UUID

from django import template
from django.template import Context
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.html import format_html, json_script
from django.utils.safestring import SafeString

from sessions.posture.categories import GOOD, Categories, Posture, categories_by_student
from students.models import Student

register = template.Library()


@register.simple_tag
def icon(name: str) -> SafeString:
    sprite = static("frontend/icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


def _student_id(context: Context, student: Student | None = None) -> UUID | None:
    """Whose postures are meant: the given student's, or else those of the template's `take` or `student`."""
    if student:
        return student.pk
    return getattr(context.get("take"), "student_id", None) or getattr(context.get("student"), "pk", None)


def _categories(context: Context, student: Student | None = None) -> Categories:
    request, student_id = context.get("request"), _student_id(context, student)
    if request is None or student_id is None or not request.user.is_authenticated:
        return Categories()
    # Read once for a page. One that lists many students finds their postures itself, and uses `chip`.
    known = vars(request).setdefault("categories", {})
    if student_id not in known:
        students = Student.objects.visible_to(request.user).filter(pk=student_id)
        known[student_id] = categories_by_student(students)[student_id]
    return known[student_id]


@register.simple_tag(takes_context=True)
def posture_icon(context: Context, label: str) -> SafeString:
    return icon(_categories(context)[label].symbol)


@register.simple_tag(takes_context=True)
def posture_drawing(context: Context, label: str) -> str:
    return _categories(context)[label or GOOD].drawing


@register.simple_tag(takes_context=True)
def posture(context: Context, label: str, student: Student | None = None) -> SafeString:
    return chip(_categories(context, student)[label])


@register.simple_tag
def chip(of: Posture) -> SafeString:
    """A posture's colour, symbol and name, which always go together."""
    html = '<span class="chip" data-posture="{}" data-colour="{}">{}{}</span>'
    return format_html(html, of.label, of.colour, icon(of.symbol), of.name)


@register.simple_tag(takes_context=True)
def postures_json(context: Context) -> SafeString:
    categories = _categories(context)
    shown = ("name", "symbol", "colour", "kind", "drawing")
    postures = {
        label: {name: getattr(categories[label], name) for name in shown} for label in categories.defined
    }
    return json_script(postures, "postures")


@register.simple_tag(takes_context=True)
def posture_colours(context: Context) -> SafeString:
    """Gives whatever has a `data-posture` the colour that it has for this page's student."""
    if _categories(context).defined == Categories().defined:
        return SafeString()
    return format_html(
        '<link rel="stylesheet" href="{}">', reverse("posture-colours", args=[_student_id(context)])
    )


@register.filter
def clock(seconds: float) -> str:
    """Rounded down, as the player's clock is, so that both give a moment the same name."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"


@register.filter
def day(moment: datetime) -> str:
    local, today = timezone.localtime(moment), timezone.localdate()
    near = {0: "Today", 1: "Yesterday"}.get((today - local.date()).days)
    return near or format_date(local, "D j M" if local.year == today.year else "j M Y")


@register.filter
def when(moment: datetime) -> str:
    return f"{day(moment)}, {timezone.localtime(moment):%H:%M}"


@register.filter
def sentence(text: str) -> str:
    """A message from the analysis, which is written to follow a file's name, as a sentence of its own."""
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", ")")) else ".")
