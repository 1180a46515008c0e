"""What a page's Start makes, and what the page is told of it, whichever camera it has."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.utils import timezone

from sessions.live.socket import Message
from sessions.models import Take
from students.assignments import Assignment


def begin_take(student_id: UUID, start: Mapping[Any, object], **fields: object) -> Take:
    """`start` is the page's message. An assignment that is not one of the student's is left out."""
    assignment = None
    with suppress(ValueError):
        current = Assignment.objects.current().filter(student=student_id)
        assignment = current.filter(pk=int(str(start.get("assignment")))).first()
    return Take.objects.create(
        student_id=student_id,
        state=Take.State.RECORDING,
        assignment=assignment,
        guided=start.get("guided") is True,
        **fields,
    )


def describe_take(take: Take) -> Message:
    return {
        "id": str(take.pk),
        "url": take.get_absolute_url(),
        "student": take.student.name,
        "elapsed_s": (timezone.now() - take.started_at).total_seconds(),
    }
