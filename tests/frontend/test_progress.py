import json
import re
from html import unescape

import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from students.assignments import Assignment, Exercise
from tests.made_up_takes import add_students, add_take


@pytest.fixture
def amara(cast):
    return cast.amara.student


def words(user, path):
    return " ".join(unescape(strip_tags(user.client.get(path, follow=True).text)).split())


def assign(cast, exercise="Scales", unit="minutes", goal=5):
    path = reverse("assignments", args=[cast.amara.student.pk])
    return cast.clara.client.post(path, {"exercise": exercise, "unit": unit, "goal": goal})


def test_the_roster_puts_first_who_needs_attention_and_says_why(cast, amara):
    chloe, dev = (
        cast.clara.students.create(name=name, consented_at=timezone.now()) for name in ("Chloe", "Dev")
    )
    cast.clara.students.create(name="Eve")
    cast.clara.students.create(name="Farid", consented_at=timezone.now())
    add_take(amara, 0, 90, seen_by_teacher=True)
    add_take(cast.ben.student, 0, 90)
    add_take(chloe, 9, 80)
    add_take(dev, 8, 85)
    add_take(dev, 1, 60)
    page = words(cast.clara, "/")
    assert re.search(
        "Eve Consent is not noted.*Dev Score down by 25.*Chloe No practice for 9 days.*Farid No takes yet"
        ".*Ben.*Amara",
        page,
    )
    assert "3 of 6 practised in the last 7 days · 3 need attention · 4 new takes" in page
    assert re.search("Amara.*Ben.*Chloe.*Dev.*Eve", words(cast.clara, "/?order=name"))


def test_after_a_guided_minute_the_next_step_is_todays_assignment(cast, done_take):
    assign(cast, "Minuet")
    done_take.set(guided=True)
    assert "Start Minuet" in words(cast.amara, done_take.get_absolute_url())


def test_a_comment_names_its_moment_as_the_players_clock_does(cast, done_take):
    cast.clara.client.post(reverse("add-comment", args=[done_take.pk]), {"time_s": 0.9, "text": "Lift"})
    assert re.search("Lift.* at 0:00", words(cast.amara, "/"))


def test_every_tab_that_is_shown_opens_and_is_marked(cast, amara):
    for user, count in ((cast.clara, 6), (cast.amara, 4), (cast.ngozi, 3)):
        nav = re.search('(?s)<nav class="tabs".*?</nav>', user.client.get(amara.get_absolute_url()).text)[0]
        tabs = re.findall('href="(.*?)"', nav)
        assert len(tabs) == count
        for path in tabs:
            page = user.client.get(path).text
            assert f'href="{path}" aria-current="page"' in page, path
            assert 'href="/" aria-current="true"' in page


def test_a_long_roster_goes_on_in_the_same_order(cast):
    add_students(cast.clara, 50, 0)
    assert 'href="?order=name&amp;page=2"' in cast.clara.client.get("/?order=name").text
    assert words(cast.clara, "/?order=name&page=2").count("Play with") == 2


def test_a_take_is_seen_once_its_teacher_opens_it_or_says_so(cast, amara, done_take):
    add_take(amara, 1)
    add_take(cast.ben.student, 1)
    for user in (cast.amara, cast.ngozi):
        user.client.get(done_take.get_absolute_url())
    assert "3 new takes" in words(cast.clara, "/")
    cast.clara.client.get(done_take.get_absolute_url())
    assert "2 new takes" in words(cast.clara, "/")
    cast.clara.client.post(reverse("mark-seen", args=[amara.pk]))
    assert "1 new take " in words(cast.clara, "/")


def test_the_start_button_leads_to_the_first_goal_not_met(cast, amara):
    assign(cast)
    assign(cast, "Minuet", "score", 80)
    scales, minuet = amara.assignments.all()
    assert "Start Scales" in words(cast.amara, "/")
    add_take(amara, 0, 50, 300, assignment=scales)
    assert "Start Minuet" in words(cast.amara, "/")
    assert "Start Minuet" not in words(cast.ngozi, amara.get_absolute_url())
    add_take(amara, 0, 80, assignment=minuet)
    assert "All done for today" in words(cast.amara, "/")


def test_assigning_again_changes_the_goal_and_ending_keeps_the_history(cast, amara):
    assign(cast, "Étude")
    assign(cast, "étude", "score", 75)
    assignment = Assignment.objects.get()
    assert str(assignment) == "Étude: Reach a score of 75"
    add_take(amara, assignment=assignment)
    cast.clara.client.post(reverse("end-assignment", args=[assignment.pk]))
    assert "Reach a score" not in words(cast.amara, "/")
    assert "Étude 1 2\N{NBSP}min 70" in re.sub(
        r"(<[^>]+>)+", " ", cast.amara.client.get(reverse("history", args=[amara.pk])).text
    )


@pytest.mark.parametrize(
    "wrong",
    [{"goal": 0}, {"goal": 241}, {"unit": "score", "goal": 101}, {"unit": "bars"}, {"exercise": "x" * 81}],
)
def test_an_impossible_assignment_is_refused(cast, wrong):
    assert "errorlist" in assign(cast, **wrong).text
    assert not Exercise.objects.exists()


def test_an_exercise_is_named_once_and_retiring_it_ends_its_assignments(cast):
    cast.clara.client.post("/exercises/", {"name": "Scales", "instructions": "Slowly."})
    assert "already" in cast.clara.client.post("/exercises/", {"name": "SCALES"}).text
    assign(cast)
    exercise = Exercise.objects.get()
    cast.clara.client.post(
        reverse("edit-exercise", args=[exercise.pk]), {"name": "Scales", "instructions": "Evenly."}
    )
    assert "Scales Evenly." in words(cast.amara, "/")
    assert "Scales" not in words(cast.franz, "/exercises/")
    cast.clara.client.post(reverse("retire-exercise", args=[exercise.pk]))
    assert "Scales" not in words(cast.amara, "/")


def test_a_result_is_compared_with_last_time(cast, amara, done_take):
    path = done_take.get_absolute_url()
    done_take.set(score=60)
    assert "A first score" in words(cast.amara, path)
    last = add_take(amara, 1, 48, model_name=done_take.model_name)
    assert "New personal best! Up 12 on last time (48)" in words(cast.amara, path)
    for change, said in [
        ({"score": 60}, "The same as last time"),
        ({"score": 65}, "Down 5 on last time"),
        ({"model_name": "depth version 1"}, "cannot be compared"),
    ]:
        last.set(**change)
        assert said in words(cast.amara, path)
        assert "personal best" not in words(cast.amara, path)


def test_only_the_teacher_is_offered_to_score_older_takes_again(cast, amara):
    path = reverse("history", args=[amara.pk])
    add_take(amara, 0, results_name="results")
    assert "judging" not in words(cast.clara, path)
    add_take(amara, 3, model_name="depth version 1", results_name="results")
    assert "Score 1 older take again" in words(cast.clara, path)
    assert "cannot be compared" in words(cast.ngozi, path)
    assert "older take again" not in words(cast.ngozi, path)


def test_the_charts_get_nothing_of_a_guided_take_but_its_time(cast, amara):
    add_take(amara, 0, 20, guided=True)
    page = cast.clara.client.get(reverse("history", args=[amara.pk]) + "?period=never&exercise=x").text
    [take] = json.loads(re.search(r'id="chart-data"[^>]*>(.*?)</script>', page)[1])["takes"]
    assert (take["duration_s"], take["score"], take["posture_s"], take["measures"]) == (120, None, {}, {})


def test_figures_from_a_simulated_take_are_marked_so(cast, amara):
    paths = ["/", reverse("history", args=[amara.pk]), reverse("report", args=[amara.pk])]
    add_take(amara, 1)
    assert not any("Simulated" in words(cast.clara, path) for path in paths)
    add_take(amara, 0, simulated=True)
    assert all("Simulated" in words(cast.clara, path) for path in paths)


def test_a_parent_sees_their_childs_week_and_report(cast, amara):
    assign(cast)
    assert "No takes were recorded" in words(cast.ngozi, reverse("report", args=[amara.pk]))
    add_take(amara, 1, 64, 600).comments.create(time_s=3, author=cast.clara, text="Lovely arch")
    assert re.search("Amara.*Streak 1 day.*10 min.*64", words(cast.ngozi, "/"))
    assert "Ben" not in words(cast.ngozi, "/")
    report = words(cast.ngozi, reverse("report", args=[amara.pk]))
    for expected in ("Keep your left wrist up", "Scales: play for 5 minutes", "Lovely arch"):
        assert expected in report
