"""Pieces of the pages that show how a student is getting on."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from sessions.models import Take
from sessions.progress.bests import Comparison, compare
from sessions.progress.counting import today_number
from sessions.progress.standing import WEEK_DAYS, Standing

register = template.Library()


@register.filter
def minutes(time_s: float) -> str:
    """Rounded down, so that a goal never looks met before it is."""
    if 0 < time_s < 60:
        return f"{max(1, int(time_s))}\N{NBSP}s"
    hours, rest = divmod(int(time_s // 60), 60)
    return f"{hours}\N{NBSP}h {rest}\N{NBSP}min" if hours > 1 else f"{60 * hours + rest}\N{NBSP}min"


@register.simple_tag
def week(standing: Standing) -> SafeString:
    """The last seven days, with those practised filled in."""
    # Day number 1 was a Monday.
    days = "".join(
        f'<i class="{"played" if time_s else "missed"}">{"SMTWTFS"[day_number % 7]}</i>'
        for day_number, time_s in enumerate(standing.week_s, today_number() - WEEK_DAYS + 1)
    )
    label = f"Practised on {standing.days_practised} of the last {WEEK_DAYS} days"
    return SafeString(f'<span class="week" role="img" aria-label="{label}">{days}</span>')


@register.simple_tag
def trend(change: int | None) -> SafeString | str:
    if change is None:
        return ""
    tone, arrow, word = ("up", "▲", "up") if change > 0 else ("down", "▼", "down")
    if not change:
        return format_html('<span class="trend">{}</span>', "steady")
    return format_html(
        '<span class="trend {}"><span aria-hidden="true">{}</span><span class="unseen">{}</span> {}</span>',
        tone,
        arrow,
        word,
        abs(change),
    )


@register.simple_tag
def comparison(take: Take) -> Comparison | None:
    return compare(take)
