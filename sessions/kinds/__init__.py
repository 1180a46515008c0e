"""The kinds of practice, and all that the site does differently for each.

Takes of any other kind, such as a researcher's footage, never count as practice.
"""

from sessions.conducting import hindsight, path_table
from sessions.kinds import conducting, posture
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
    "conducting": Kind(
        name="Conducting",
        verb="Conduct",
        judge=conducting.judge,
        fault=conducting.fault,
        legend=conducting.legend,
        hindsight=hindsight.revised_values,
        draw_table=path_table.pictures,
        followed=("beats", "beat", "metre", "tempo_bpm"),
    ),
}
"""By the names that `vision.catalog` has. `frontend.views.kinds` adds what only pages need."""


def known_kind(name: object) -> str:
    """What a page or a link asks for, if there is such a kind."""
    return name if isinstance(name, str) and name in KINDS else DEFAULT_KIND
