"""The kinds of practice, and all that the site does differently for each.

Takes of any other kind, such as a researcher's footage, never count as practice.
"""

from sessions.kinds import posture
from sessions.kinds.kind import Kind

DEFAULT_KIND = "posture"
KINDS = {
    "posture": Kind(
        name="Piano",
        verb="Play",
        judge=posture.judge,
        fault=posture.fault,
        legend=posture.legend,
        is_labelled=True,
    ),
}
"""By the names that `vision.catalog` has. Each also has `parts/KIND_*.html` templates."""


def known_kind(name: object) -> str:
    """What a page or a link asks for, if there is such a kind."""
    return name if isinstance(name, str) and name in KINDS else DEFAULT_KIND
