"""What the pages need of each kind of practice, beside its `KIND/*.html` and `KIND/live.js`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from frontend.views.conducting import live as conducting_live
from frontend.views.conducting import panel as conducting_panel
from frontend.views.posture import panel as posture_panel
from sessions.models import Take
from students.models import Student


@dataclass(frozen=True)
class Pages:
    panel: Callable[[Take], Any]
    """For a finished take's result and player."""
    score_means: str
    """For the report."""
    live: Callable[[Student], dict[str, Any]] = lambda _: {}
    """More context for the live page."""


PAGES = {
    "posture": Pages(
        posture_panel.describe,
        "The score is the share of playing time in which the hands kept a good posture, from 0 to 100. "
        "It says nothing of the notes.",
    ),
    "conducting": Pages(
        conducting_panel.describe,
        "The score, from 0 to 100, is for the right pattern, a steady tempo and a clear beat. "
        "It says nothing of expression.",
        conducting_live.context,
    ),
}


def part(kind: str, name: str) -> str:
    """The kind's own template of this name."""
    return f"frontend/{kind}/{name}.html"
