"""The order in which the demo fills: something of each analysis first, and the students' past last."""

import time
from itertools import chain, zip_longest

from camit_site.demo import concert, lessons, practice, studio
from camit_site.demo.pianists import PIANISTS
from sessions.models import Run, Take


def fill() -> None:
    """Goes on where an earlier start left off."""
    teacher, (first, *others) = studio.teacher(), PIANISTS
    pasts = [practice.played(first), practice.conducted()]
    for past in pasts:
        practice.record(teacher, next(past))

    filmed, video = lessons.upload(teacher), concert.upload(teacher)
    _await_work_on(filmed)
    lessons.survey(filmed)
    if video:
        _await_work_on([video.take])
        concert.study(video)

    # These join with their first take, so that the roster never has a row of blanks.
    for pianist in others:
        studio.enrol(teacher, pianist)
        pasts.append(past := practice.played(pianist))
        practice.record(teacher, next(past))
    for plan in filter(None, chain.from_iterable(zip_longest(*pasts))):
        practice.record(teacher, plan)


def _await_work_on(takes: list[Take]) -> None:
    while Run.objects.active().filter(take__in=takes).exists():
        time.sleep(0.25)
