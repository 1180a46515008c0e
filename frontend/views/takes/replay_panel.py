"""What a page needs to show a take in the player."""

from typing import Any

from django.utils import timezone
from django.utils.text import slugify

from frontend.views.kinds import part
from sessions.footage.sound import has_sound
from sessions.models import Take
from sessions.replay.models import Example, OwnPlaying
from sessions.scoring.readings import CHUNK_S
from students.models import Student, User


def player(take: Take) -> dict[str, Any]:
    return {"template": part(take.kind, "player"), "chunk_s": CHUNK_S, "has_sound": has_sound(take)}


def describe(take: Take, user: User) -> dict[str, Any]:
    """The player, and what stands round it on the take's own page."""
    return player(take) | {
        "comments": list(take.comments.select_related("author")),
        "may_comment": Student.objects.editable_by(user).filter(pk=take.student_id).exists(),
        "may_offer": OwnPlaying.objects.filter(teacher=user, student=take.student_id).exists(),
        "example": Example.objects.filter(take=take).first(),
        "download_name": download_name(take),
    }


def download_name(take: Take) -> str:
    name = slugify(take.student.name, allow_unicode=True) or "take"
    return f"{name}-{timezone.localtime(take.started_at):%Y-%m-%d-%H%M}"
