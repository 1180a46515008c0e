"""Marking examples of something, so that more like it can be found."""

from django.db import transaction

from sessions.behaviours import series
from sessions.behaviours.models import Mark, Survey
from sessions.behaviours.sources import Scope
from sessions.behaviours.surveying import survey_of
from sessions.models import Take
from vision.errors import CamitError


@transaction.atomic
def add_mark(take: Take, source: str, lane: str, name: str, start_s: float, end_s: float) -> Survey:
    """Gives the search that it belongs to, which reaches all recordings that the take is among."""
    if source not in Scope(take.student, take).sources() or lane not in series.lanes_of(take, source):
        raise CamitError("This recording has not been measured in that way.")
    start_s, end_s = max(start_s, series.start_s(take)), min(end_s, take.duration_s)
    if not Mark.SHORTEST_S <= end_s - start_s <= Mark.LONGEST_S:
        raise CamitError(
            f"A mark must lie in the recording, and be {Mark.SHORTEST_S} to {Mark.LONGEST_S} seconds long."
        )
    search = survey_of(Scope.around(take), source, name)
    if search.marks.filter(take=take, lane=lane, start_s__lt=end_s, end_s__gt=start_s).exists():
        raise CamitError(f"That moment is already marked as “{search.sought}”.")
    if search.marks.count() >= Mark.MOST:
        raise CamitError(f"“{search.sought}” has {Mark.MOST} marks, which is the most. Remove one first.")
    search.marks.create(take=take, lane=lane, start_s=start_s, end_s=end_s)
    return search
