"""What a page's Start and Stop do to a take, and what the page is told of it, whichever camera it has."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.utils import timezone

from sessions.kinds.choosing import chosen_fields
from sessions.live.groups import Message
from sessions.models import Take, TakeQuerySet


def begin_take(student_id: UUID, start: Mapping[Any, object], **fields: object) -> Take:
    """`start` is the page's message."""
    return Take.objects.create(
        student_id=student_id, state=Take.State.RECORDING, **chosen_fields(student_id, start), **fields
    )


def note_stop(takes: TakeQuerySet) -> None:
    """An agent that cannot hear the stop goes on recording; the site keeps nothing past this moment."""
    for take in takes.filter(state=Take.State.RECORDING, stopped_after_s=None):
        take.set(stopped_after_s=_elapsed_s(take))


def describe_take(take: Take) -> Message:
    return {
        "id": str(take.pk),
        "url": take.get_absolute_url(),
        "student": take.student.name,
        "elapsed_s": _elapsed_s(take),
    }


def _elapsed_s(take: Take) -> float:
    return (timezone.now() - take.started_at).total_seconds()
