import json

from sessions.posture.categories import categories_for
from sessions.posture.models import PostureCategory
from sessions.scoring.analysis import Watching
from sessions.teaching import guided
from sessions.teaching.rescoring import outdated_takes
from tests.vision.posture.test_webcam import frames

FIELDS = {"name": "Pancake", "colour": "teal", "symbol": "star", "kind": "fault", "cue": "", "cue_after_s": 3}


def add(cast, prefix="", **fields):
    assert cast.clara.client.post(f"{prefix}/postures/add/", FIELDS | fields).status_code == 302
    return PostureCategory.objects.last().label


def names(student):
    return [each.name for each in categories_for(student)]


def test_a_posture_is_for_the_studio_or_for_one_student(cast):
    add(cast)
    add(cast, f"/students/{cast.amara.student.pk}", name="Tense thumb")
    assert names(cast.amara.student)[-2:] == ["Pancake", "Tense thumb"]
    assert names(cast.ben.student)[-1] == "Pancake"
    assert "Pancake" not in cast.franz.client.get("/postures/").text
    assert (
        "already a posture" in cast.clara.client.post("/postures/add/", FIELDS | {"name": "low WRIST"}).text
    )
    assert guided.steps(categories_for(cast.amara.student))[-1].request == "Show me “Tense thumb”"


def test_a_students_own_cue_and_its_delay_reach_the_live_page(cast):
    mine = f"/students/{cast.amara.student.pk}/postures/flat_hands/"
    cast.clara.client.post("/postures/flat_hands/", FIELDS | {"cue": "Studio"})
    cast.clara.client.post(mine, FIELDS | {"cue": "{hand} {paw} up", "cue_after_s": 1})

    def first_cue(student):
        watching = Watching("posture", student)
        readings = (json.loads(watching.feed(frame)[0]) for frame in frames(["flat_hands"], 6))
        faulty = [each for each in readings if each["values"]["right_posture"] == "flat_hands"]
        cued = next(each for each in faulty if each["cue"])
        return cued["cue"]["text"], round(cued["time_s"] - faulty[0]["time_s"])

    assert first_cue(cast.amara.student) == ("right {paw} up", 1)
    assert first_cue(cast.ben.student) == ("Studio", 3)
    cast.clara.client.post(f"{mine}follow")
    assert first_cue(cast.amara.student) == ("Studio", 3)


def test_renaming_merging_and_retiring_lose_no_labels(cast, play, show, work):
    own, take = add(cast), play()
    show(take, ["correct", "low_wrists", own])
    cast.clara.client.post(f"/postures/{own}/", FIELDS | {"name": "<b>Crêpe</b>"})
    later = play(["flat_hands"])
    text = cast.amara.client.get(later.get_absolute_url()).text
    assert "&lt;b&gt;Crêpe" in text and "<b>Crêpe" not in text
    assert "var(--teal)" in cast.amara.client.get(f"/students/{take.student_id}/postures.css").text

    for fields, known in (
        ({"action": "merge", "into": "flat_hands"}, ["flat_hands"]),
        ({"action": "retire"}, []),
        ({"action": "restore"}, [own]),
    ):
        cast.clara.client.post(f"/postures/{own}/move", fields)
        work()
        assert set(take.student.posture_models.in_use().get().knows) == {"correct", "low_wrists", *known}
        assert take.labels.count() == 3
        assert cast.clara.client.get("/postures/").status_code == 200


def test_good_posture_cannot_be_retired_nor_anything_merged_into_itself(cast):
    move = cast.clara.client.post
    assert move("/postures/correct/move", {"action": "retire"}).status_code == 400
    assert move("/postures/low_wrists/move", {"action": "merge", "into": "low_wrists"}).status_code == 400
    assert not PostureCategory.objects.exists()


def test_calling_a_fault_fine_changes_the_score_and_outdates_older_takes(cast, play, show):
    show(play())
    before = play(["correct", "flat_hands"])
    assert before not in outdated_takes(before.student)
    cast.clara.client.post("/postures/flat_hands/", FIELDS | {"kind": "fine"})
    assert before in outdated_takes(before.student)
    assert before.score < 70 and play(["correct", "flat_hands"]).score == 100


def test_a_student_who_is_handed_over_keeps_the_postures_that_they_have_examples_of(cast, play, show):
    used, _ = add(cast), add(cast, name="Unused")
    show(play(), ["correct", used])
    cast.amara.student.teachers.set([cast.franz])
    assert names(cast.amara.student)[5:] == ["Pancake"]


def test_the_guided_minute_lasts_a_minute_and_leaves_time_to_change(cast):
    steps = guided.steps(categories_for(cast.amara.student))
    assert (steps[0].label, steps[-1].end_s) == ("correct", 60)
    assert all(step.start_s - step.ask_s >= 4 for step in steps)
