"""Small pieces that many templates use."""

from datetime import datetime

from django import template
from django.templatetags.static import static
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.html import format_html, json_script
from django.utils.safestring import SafeString

from frontend.posture_panel import category
from vision.posture.categories import BUILT_IN

register = template.Library()

_SYMBOLS = {"correct": "check", "low_wrists": "down", "flat_hands": "flat"}


@register.simple_tag
def icon(name: str) -> SafeString:
    sprite = static("frontend/icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.simple_tag
def posture_icon(label: str) -> SafeString:
    return icon(_SYMBOLS.get(label, "alert"))


@register.simple_tag
def posture(label: str) -> SafeString:
    """A posture's colour, symbol and name, which always go together."""
    chip = '<span class="chip" data-posture="{}">{}{}</span>'
    return format_html(chip, label, posture_icon(label), category(label).name)


@register.simple_tag
def postures_json() -> SafeString:
    postures = {
        each.label: {"name": each.name, "symbol": _SYMBOLS.get(each.label, "alert")} for each in BUILT_IN
    }
    return json_script(postures, "postures")


@register.filter
def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


@register.filter
def day(moment: datetime) -> str:
    local, today = timezone.localtime(moment), timezone.localdate()
    near = {0: "Today", 1: "Yesterday"}.get((today - local.date()).days)
    return near or format_date(local, "D j M" if local.year == today.year else "j M Y")


@register.filter
def sentence(text: str) -> str:
    """A message from the analysis, which is written to follow a file's name, as a sentence of its own."""
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", ")")) else ".")
