"""The order in which the demo fills: something of each analysis first, and the students' past last."""

import time
from itertools import chain, zip_longest

from camit_site.demo import concert, lessons, practice, studio
from camit_site.demo.pianists import PIANISTS
from sessions.models import Run, RunQuerySet


def fill() -> None:
    """Goes on where an earlier start left off."""
    teacher, (first, *others) = studio.teacher(), PIANISTS
    pasts = [practice.played(first), practice.conducted()]
    for past in pasts:
        practice.record(teacher, next(past))

    filmed = lessons.upload(teacher)
    concert.upload(teacher)
    _await(Run.objects.filter(take__in=filmed))
    lessons.survey(filmed)
    _await(Run.objects.filter(take__video__isnull=False, take__simulated=True))

    # These join with their first take, so that the roster never has a row of blanks.
    for pianist in others:
        studio.enrol(teacher, pianist)
        pasts.append(past := practice.played(pianist))
        practice.record(teacher, next(past))
    for plan in filter(None, chain.from_iterable(zip_longest(*pasts))):
        practice.record(teacher, plan)


def _await(runs: RunQuerySet) -> None:
    while runs.active().exists():
        time.sleep(0.25)
