from datetime import UTC, date, datetime

import pytest

from sessions.models import Take
from sessions.posture.models import PostureCategory
from sessions.progress.bests import bests, compare
from sessions.progress.goals import goals_today
from sessions.progress.history import History
from sessions.progress.standing import standings
from students.assignments import Assignment
from students.models import Student
from tests.made_up_takes import add_take


@pytest.fixture
def amara(cast):
    return cast.amara.student


def standing(student):
    [found] = standings(Student.objects.filter(pk=student.pk))
    return found


def assign(cast, name, **goal):
    return cast.amara.student.assignments.create(exercise=cast.clara.exercises.create(name=name), **goal)


def test_a_streak_stands_until_a_whole_day_is_missed(cast, amara):
    add_take(cast.ben.student, 4)
    add_take(amara, 4, state=Take.State.UNFINISHED)
    for days_ago in (2, 3, 3, 5, 6, 7, 8, 9):
        add_take(amara, days_ago)
    assert standing(amara).streak_days == 0
    add_take(amara, 1, score=None)
    assert standing(amara).streak_days == 3
    add_take(amara, 0)
    found = standing(amara)
    assert (found.streak_days, found.week_s) == (4, [120, 120, 0, 240, 120, 120, 120])
    assert (bests(amara).streak_days, bests(amara).day_s) == (5, 240)


def test_a_take_belongs_to_the_studios_day(amara, settings):
    settings.TIME_ZONE = "Pacific/Auckland"
    take = amara.takes.create(started_at=datetime(2026, 3, 1, 20, tzinfo=UTC))
    assert date.fromordinal(take.day_number) == date(2026, 3, 2)


def test_the_trend_is_the_latest_week_against_those_before(amara):
    add_take(amara, 28, 0)
    add_take(amara, 20, 90)
    add_take(amara, 7, 80, 600)
    add_take(amara, 6, 50, main_fault="flat_hands")
    add_take(amara, 0, 90)
    found = standing(amara)
    assert (found.score, found.trend, found.main_fault) == (70, -15, "flat_hands")
    assert [words for _, words in found.concerns] == ["Score down by 15"]


def test_a_guided_take_counts_as_practice_and_for_no_score(cast, amara):
    assignment = assign(cast, "Scales", unit="score", goal=90)
    first = add_take(amara, 8, 60)
    guided = add_take(amara, 0, 99, guided=True, assignment=assignment, main_fault="flat_hands")
    latest = add_take(amara, 0, 70)
    found, history = standing(amara), History(amara, None)
    assert (found.total_s, found.score, found.trend) == (240, 70, 10)
    assert bests(amara).takes == {"posture": latest}
    assert compare(guided) is None
    assert (compare(latest).last, compare(latest).change, compare(latest).is_best) == (first, 10, True)
    assert not goals_today(Assignment.objects.all())[0].met
    assert history.score == 65
    assert [posture.label for posture, _ in history.shares["left"]] == ["correct", "low_wrists"]


@pytest.mark.parametrize("change", [{"model_name": "depth version 1"}, {"scoring_key": "other"}])
def test_scores_that_were_judged_differently_are_never_compared(amara, change):
    add_take(amara, 10, 95)
    latest = add_take(amara, 0, 60, **change)
    history = History(amara, None)
    assert standing(amara).trend is compare(latest).change is history.change is None
    assert not compare(latest).is_best
    assert (bests(amara).takes["posture"], history.score, history.mixed_models) == (latest, 60, True)


def test_last_time_means_the_same_exercise_and_kind_of_camera(cast, amara):
    scales = assign(cast, "Scales", goal=5)
    last = add_take(amara, 3, 50, assignment=scales)
    add_take(amara, 2, 90)
    webcam = add_take(amara, 1, 20, assignment=scales, camera="webcam", model_name="webcam version 1")
    since = compare(add_take(amara, 0, 56, assignment=scales))
    assert (since.last, since.change, since.is_best) == (last, 6, False)
    assert compare(webcam).last is None
    assert not History(amara, None).mixed_models


def test_a_goal_counts_todays_takes_of_its_own_assignment(cast, amara):
    scales, minuet = assign(cast, "Scales", goal=4), assign(cast, "Minuet", unit="score", goal=80)
    add_take(amara, 1, 100, 600, assignment=minuet)
    add_take(amara, 0, 100, 600)
    add_take(amara, 0, None, assignment=scales)
    add_take(amara, 0, 60, assignment=minuet)
    assert [goal.share for goal in goals_today(Assignment.objects.all())] == [0.5, 0.75]
    add_take(amara, 0, assignment=scales)
    add_take(amara, 0, 80, assignment=minuet)
    assert [goal.met for goal in goals_today(Assignment.objects.all())] == [True, True]


def test_history_follows_a_merge_a_period_and_an_exercise(cast, amara):
    scales = assign(cast, "Scales", goal=4)
    add_take(amara, 28, 10)
    add_take(amara, 27, 40, main_fault="flat_hands", assignment=scales)
    add_take(amara, 0, 60)
    PostureCategory.objects.create(
        teacher=cast.clara, label="flat_hands", name="Flat", merged_into="low_wrists"
    )
    history = History(amara, 28)
    assert [(posture.label, share) for posture, share in history.shares["left"]] == [
        ("correct", 50),
        ("low_wrists", 50),
    ]
    assert (history.change, history.focus[1]) == (20, "Keep your left wrist up")
    assert {total.name: total.score for total in history.by_exercise()} == {"Scales": 40, "Free play": 60}
    assert History(amara, None, scales.exercise_id).score == 40
