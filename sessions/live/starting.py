"""What a page's Start makes, and what the page is told of it, whichever camera it has."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.utils import timezone

from sessions.kinds.choosing import chosen_fields
from sessions.live.socket import Message
from sessions.models import Take


def begin_take(student_id: UUID, start: Mapping[Any, object], **fields: object) -> Take:
    """`start` is the page's message."""
    return Take.objects.create(
        student_id=student_id, state=Take.State.RECORDING, **chosen_fields(student_id, start), **fields
    )


def describe_take(take: Take) -> Message:
    return {
        "id": str(take.pk),
        "url": take.get_absolute_url(),
        "student": take.student.name,
        "elapsed_s": (timezone.now() - take.started_at).total_seconds(),
    }
