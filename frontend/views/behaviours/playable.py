"""Where a browser can play a take of any kind."""

from django.urls import reverse

from sessions.archive.models import KIND as MOVEMENT
from sessions.behaviours.models import KIND
from sessions.models import Take


def playable_url(take: Take) -> str | None:
    """Of a video whose clock is that of the take's `series.csv`. None if there is no picture, or not yet.

    It asks nothing of the database, so it suits lists.
    """
    if take.kind == MOVEMENT:
        return reverse("video-file", args=[take.pk]) if take.duration_s else None
    if take.kind == KIND:
        return reverse("lesson-file", args=[take.pk]) if take.results_name and not take.is_table else None
    return reverse("replay", args=[take.pk]) if take.replay_name else None
