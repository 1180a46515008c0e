"""Names, merges and hiding, against findings that are made up so that the right answer is plain."""

import csv
import io
import random
import re
import zipfile
from datetime import date, timedelta

from django.utils import timezone

from sessions.behaviours.models import Finding, Footage
from sessions.behaviours.naming import carry_names_on
from sessions.behaviours.results import results_of
from sessions.behaviours.weeks import weekly_shares
from sessions.keeping import retention
from sessions.keeping.models import Retention
from sessions.runs import lifecycle
from tests.every_url import body
from tests.made_up_takes import add_take
from tests.page_queries import page_queries
from tests.surveys import find, shown
from vision.io.elan.reader import parse_eaf
from vision.io.labels import parse_spans

LINE = "0000001111222?000000111122"


def take_of(survey, days_ago=0):
    return add_take(
        survey.student, days_ago, duration_s=len(LINE), results_name="results", replay_name="r.mp4"
    )


def test_a_name_follows_its_footage_when_the_groups_are_numbered_anew(survey, change):
    take = take_of(survey)
    change(find(survey, {take: LINE}), "rename", "Behaviour 2", name="  Slow \n scales ")
    assert shown(survey) == {"Behaviour 1": 12, "Slow scales": 8, "Behaviour 3": 5}
    find(survey, {take: "2222200000111?222222000011", take_of(survey): "0001"})
    assert shown(survey) == {"Behaviour 3": 11, "Slow scales": 12, "Behaviour 2": 6}


def test_finer_and_coarser_groups_keep_the_names_and_give_them_back(survey, change):
    take = take_of(survey)
    change(find(survey, {take: LINE}), "rename", "Behaviour 1", name="Scales")
    change(survey, "rename", "Behaviour 2", name="Chords")
    assert shown(find(survey, {take: "0000331111222?000033111122"})) == {
        "Scales": 8,
        "Chords": 8,
        "Behaviour 3": 5,
        "Scales (2)": 4,
    }
    change(survey, "rename", "Scales (2)", name="Turning round")
    assert shown(find(survey, {take: "0000000000111?000000000011"})).keys() == {
        "Scales + Chords + Turning round",
        "Behaviour 2",
    }
    assert shown(find(survey, {take: LINE})) == {"Scales": 12, "Chords": 8, "Behaviour 3": 5}


def test_a_small_named_behaviour_does_not_name_the_large_one_that_swallows_it(survey, change):
    take = take_of(survey)
    change(find(survey, {take: LINE}), "rename", "Behaviour 3", name="Page turn")
    change(survey, "hide", "Page turn")
    assert shown(find(survey, {take: "0" * len(LINE)})) == {"Page turn, and more": 26}


def test_merging_and_hiding_outlive_a_run_and_can_be_undone(survey, change):
    take = take_of(survey)
    change(find(survey, {take: LINE}), "rename", "Behaviour 2", name="Chords")
    change(survey, "merge", "Chords", into="Behaviour 1")
    change(survey, "rename", "Behaviour 1", name="Playing")
    change(survey, "hide", "Behaviour 3")
    find(survey, {take: LINE.translate(str.maketrans("012", "120"))})
    assert shown(survey) == {"Playing": 20}
    assert len(results_of([survey])[0].shown[0].clips) == 2
    change(survey, "part", "Playing")
    change(survey, "show", "Behaviour 1")
    assert shown(survey) == {"Playing": 12, "Chords": 8, "Behaviour 1": 5}


def test_a_name_given_in_one_take_shows_in_the_history_and_outlives_that_take(survey, change):
    old, new = take_of(survey, 9), take_of(survey)
    own = find(survey.student.surveys.create(source=survey.source, take=old), {old: LINE})
    change(own, "rename", "Behaviour 1", name="Scales")
    carry_names_on(*results_of([find(survey, {old: LINE, new: "0011"})]))
    survey.student.surveys.update(warnings=["Nothing was measured for 3 s"])
    lifecycle.delete(old)
    assert survey.student.surveys.get().warnings == []
    assert shown(survey) == {"Scales": 2, "Behaviour 2": 2}
    assert {row.take_id for model in (Finding, Footage) for row in model.objects.all()} == {new.pk}


def test_a_name_that_is_empty_taken_or_for_older_results_is_refused(survey, change):
    find(survey, {take_of(survey): LINE})
    for fields, words in [
        ({"name": " "}, "Give it a name"),
        ({"name": "x" * 61}, "at most 60"),
        ({"name": "a\0b"}, "Give it a name"),
        ({"name": "behaviour 2"}, "merge them"),
        ({"name": "Scales", "edition": "2020"}, "meant to call “Scales”"),
    ]:
        assert words in change(survey, "rename", "Behaviour 1", follow=True, **fields).text
    assert not survey.student.namings.exists()


def test_whatever_is_done_every_second_has_one_name_and_a_change_touches_no_other(survey, change):
    chance, take = random.Random(1), take_of(survey)
    for turn in range(30):
        if not turn % 5:
            line = "".join(chance.choice([each] * 5 + ["3", "0"]) for each in LINE.replace("?", "3"))
            find(survey, {take: line})
        before = results_of([survey])[0].behaviours
        assert sum(each.seconds for each in before) == len(LINE)
        assert len({each.name.casefold() for each in before}) == len(before)
        one, other = chance.choice(before), chance.choice(before)
        action = chance.choice(["rename", "rename", "merge", "hide", "show", "part"])
        change(survey, action, one.name, into=other.name, name=f"Name {turn}")
        after = {group: each for each in results_of([survey])[0].behaviours for group in each.groups}
        if action == "rename":
            assert (after[one.key].name, after[one.key].groups) == (f"Name {turn}", one.groups)
        if action == "merge":
            assert set(after[one.key].groups) == {*one.groups, *other.groups}
        if action in ("hide", "show"):
            assert after[one.key].hidden == (action == "hide")


def test_exports_and_pages_carry_the_names_as_text(cast, survey, change):
    name, take = '=1+"<b>ü"', take_of(survey)
    page = change(find(survey, {take: LINE}), "rename", "Behaviour 1", follow=True, name=name)
    change(survey, "hide", "Behaviour 3")
    client, student, path = cast.clara.client, survey.student.get_absolute_url(), survey.get_absolute_url()
    for text in (
        page.text,
        client.get(f"{student}history/").text,
        client.get(f"/takes/{take.pk}/behaviours/").text,
    ):
        assert "&lt;b&gt;ü" in text and "<b>ü" not in text
    table = client.get(f"{path}spans.csv").content
    assert list(csv.reader(io.StringIO(table.decode())))[1][:4] == ["0", "6", "behaviour", f"'{name}"]
    for spans in (parse_spans(table), parse_eaf(client.get(f"{path}elan").content)):
        assert sorted((each.start_s, each.label) for each in spans) == [
            (0, name),
            (6, "Behaviour 2"),
            (13, "unusual"),
            (14, name),
            (20, "Behaviour 2"),
        ]
    archive = zipfile.ZipFile(io.BytesIO(body(client.get(f"{student}export.zip"))))
    assert [archive.read(each) for each in archive.namelist() if each.startswith("behaviours/")] == [table]
    find(survey, {take: LINE, take_of(survey, 1): "01"})
    assert len(zipfile.ZipFile(io.BytesIO(client.get(f"{path}elan").content)).namelist()) == 2


def test_shares_are_added_up_by_week_and_what_follows_what_is_counted(cast, survey):
    find(survey, {take_of(survey, 14): "0001", take_of(survey): "0110", take_of(survey): "111111111?0?"})
    [weeks] = weekly_shares(survey.student, None)
    assert [day.weekday() for day in weeks.mondays] == [0, 0]
    assert {each.name: shares for each, shares in weeks.percents} == {
        "Behaviour 1": [75, 18.75],
        "Behaviour 2": [25, 68.75],
    }
    follows = {(first.key, second.key): times for (first, second), times in weeks.results.follows.items()}
    assert follows == {(0, 1): 2, (1, 0): 2}
    page = cast.ngozi.client.get(f"{survey.student.get_absolute_url()}history/").text
    assert re.findall(r"</svg>(\d+)%</td>", page) == ["25", "69", "75", "19"]


def test_pages_ask_no_more_of_the_database_as_a_survey_grows(cast, survey, change):
    takes = [take_of(survey)]
    change(find(survey, {takes[0]: LINE}), "rename", "Behaviour 1", name="Scales")
    student = survey.student.get_absolute_url()
    paths = [survey.get_absolute_url(), f"{student}history/", f"{student}behaviours/"]
    paths = dict(enumerate([*paths, f"/takes/{takes[0].pk}/behaviours/"]))
    few = page_queries({"clara": cast.clara.client}, paths)
    takes += [take_of(survey, days_ago) for days_ago in range(1, 9)]
    change(find(survey, dict.fromkeys(takes, f"{LINE}345")), "rename", "Behaviour 5", name="Chords")
    assert page_queries({"clara": cast.clara.client}, paths) == few and len(few) == 4


def test_a_lesson_that_is_uploaded_late_can_be_moved_to_its_week(cast, survey):
    lesson = add_take(survey.student, kind="behaviour")
    find(survey, {lesson: "01"})
    for day in ("2024-03-07", "9999-01-01", "soon"):
        cast.clara.client.post(f"/takes/{lesson.pk}/day", {"day": day})
    assert weekly_shares(survey.student, None)[0].mondays == [date(2024, 3, 4)]


def test_naming_a_behaviour_keeps_no_video_beyond_its_time(cast, survey, change):
    take = take_of(survey, 900)
    change(find(survey, {take: LINE}), "rename", "Behaviour 1", name="Scales")
    Retention.objects.create(teacher=cast.clara, days=min(Retention.Days.values), chosen_at=timezone.now())
    assert list(retention.due(timezone.now() + timedelta(days=2))) == [take]
