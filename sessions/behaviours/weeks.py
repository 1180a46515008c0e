"""Each behaviour's share of a student's time, week by week."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from sessions.behaviours.results import Behaviour, Results, results_of
from sessions.models import Take
from students.models import Student


@dataclass(frozen=True)
class Weeks:
    results: Results
    mondays: list[date]
    """Of the weeks in which anything was measured."""
    percents: list[tuple[Behaviour, list[float]]]


def weekly_shares(student: Student, since: date | None) -> list[Weeks]:
    """One for each survey of the student's whole history that has anything to show."""
    surveys = student.surveys.filter(take=None, collection=None, sought="").exclude(found_at=None)
    found = (_weeks(results, since.toordinal() if since else 0) for results in results_of(surveys))
    return [weeks for weeks in found if weeks.mondays and weeks.percents]


def _weeks(results: Results, first_day: int) -> Weeks:
    measured_s: dict[date, float] = defaultdict(float)
    seconds: dict[tuple[Behaviour, date], float] = defaultdict(float)
    for finding in results.findings:
        if finding.measured_s and finding.take.day_number >= first_day:
            monday = _monday(finding.take)
            measured_s[monday] += finding.measured_s
            for behaviour, clip in results.line(finding):
                seconds[behaviour, monday] += clip.length_s
    mondays = sorted(measured_s)
    percents = [
        (behaviour, [min(100 * seconds[behaviour, day] / measured_s[day], 100) for day in mondays])
        for behaviour in results.shown
    ]
    return Weeks(results, mondays, percents)


def _monday(take: Take) -> date:
    # Day 1 of the ordinals was a Monday.
    return date.fromordinal(take.day_number - (take.day_number - 1) % 7)
