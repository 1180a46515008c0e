import pytest

from sessions.models import Run, Take
from sessions.posture.models import Label, Question
from sessions.runs import lifecycle
from sessions.scoring.analysis import Watching
from sessions.teaching.rescoring import outdated_takes
from tests.vision.posture.test_webcam import FROM_ABOVE, frames

POSTURES = ["correct", "low_wrists", "flat_hands"]
SWAPPED = ["low_wrists", "flat_hands", "correct"]


def page(cast, path="teach/"):
    return cast.clara.client.get(f"/students/{cast.amara.student.pk}/{path}")


def post(cast, path, **fields):
    return cast.clara.client.post(f"/students/{cast.amara.student.pk}/{path}", fields)


def guide(user, take, postures=POSTURES):
    spans = [
        {"side": "both", "label": each, "start_s": 3 * n, "end_s": 3 * n + 3}
        for n, each in enumerate(postures)
    ]
    return {user.client.post(f"/takes/{take.pk}/labels/guided", span).status_code for span in spans}


def test_labels_make_a_model_that_scores_this_students_next_take_and_nobody_elses(cast, play, show):
    first = play()
    assert first.score is None
    assert show(first).in_use
    assert "cannot check itself yet" in page(cast).text

    second = play(["correct", "correct", "correct", "low_wrists"])
    assert (second.model_name, second.main_fault) == ("webcam version 1", "low_wrists")
    assert 70 <= second.score <= 85
    frame = next(frames(["correct"]))
    assert '"right_posture":"correct"' in Watching("posture", cast.amara.student).feed(frame)[0]
    assert '"right_posture":null' in Watching("posture", cast.ben.student).feed(frame)[0]

    assert show(second, ["correct"]).recall == {"correct": 1.0}
    assert "100% of the time" in page(cast).text
    own = cast.amara.client.get(f"/students/{cast.amara.student.pk}/teach/").text
    assert "has learnt these hands" in own and "of the time" not in own and "version" not in own.lower()
    assert page(cast).context["lines"][0].neediest.posture.label in ("low_wrists", "flat_hands")


def test_learning_again_from_the_same_labels_makes_no_new_version(play, show):
    take = play()
    assert show(take).number == show(take, []).number == 1


def test_a_worse_version_waits_until_it_is_asked_for_and_can_be_rolled_back(cast, play, show):
    good = show(play())
    worse = show(play(), SWAPPED)
    models = cast.amara.student.posture_models
    assert (worse.doubt, models.in_use().get()) == ("worse", good)
    assert "Use version 2 anyway" in page(cast).text
    for number, wanted in ((2, [worse]), (1, [good]), (0, [])):
        post(cast, "teach/use", camera="webcam", number=number)
        assert list(models.in_use()) == wanted
    assert post(cast, "teach/use", camera="webcam", number=3).status_code == 404


def test_good_examples_alone_make_everything_else_unusual(play, show):
    show(play(["correct"]), ["correct"])
    assert play(["correct", "low_wrists"]).main_fault == "unusual"


def test_faults_alone_are_too_few_to_learn_from(cast, play, show):
    assert show(play(["low_wrists", "flat_hands"]), ["low_wrists", "flat_hands"]) is None
    assert "too few examples" in page(cast).text


def test_one_correction_does_not_replace_the_standard_depth_model(cast, done_take, work):
    fields = {"side": "right", "label": "correct", "start_s": 0, "end_s": 60}
    cast.clara.client.post(f"/takes/{done_take.pk}/labels", fields)
    post(cast, "teach/learn")
    work()
    version = cast.amara.student.posture_models.get()
    assert (version.camera, version.doubt, version.in_use) == ("depth", "forgets", False)
    assert page(cast).context["lines"][0].neediest.posture.label in ("low_wrists", "flat_hands")


def test_undoing_the_only_label_takes_its_model_out_of_use(cast, play, show):
    take = play(["correct"])
    show(take, ["correct"])
    cast.clara.client.post(f"/takes/{take.pk}/labels/{take.labels.get().pk}/remove")
    assert not take.labels.exists()
    assert not take.student.posture_models.in_use().exists()


def test_a_student_teaches_alone_in_a_guided_minute_and_again_when_the_camera_has_moved(cast, play, work):
    for number, turn in ((1, None), (2, FROM_ABOVE)):
        take = play(turn=turn, guided=True)
        take.set(made_by=cast.amara)
        assert guide(cast.ben, take) == guide(cast.ngozi, take) == {404}
        assert guide(cast.amara, take) == {200}
        work()
        assert take.score is None
        assert "has learnt these hands" in cast.amara.client.get(take.get_absolute_url()).text
        assert f"Version {number} is in use" in cast.clara.client.get(take.get_absolute_url()).text
        assert play(["correct"], turn).score == 100

    ordinary = play()
    ordinary.set(made_by=cast.amara)
    assert guide(cast.amara, ordinary) == {404}


def test_a_guided_take_has_no_cues(cast):
    def cues(watching):
        return sum(watching.feed(frame)[1].cue is not None for frame in frames(["flat_hands"], 5))

    assert cues(Watching("posture", cast.amara.student)) == 1
    assert cues(Watching("posture", cast.amara.student, cues=False)) == 0


def test_a_batch_of_answers_retrains_and_nothing_is_asked_twice(cast, play, work):
    play(POSTURES * 3)
    post(cast, "teach/learn")
    work()
    skipped, *asked = page(cast, "questions/batch").json()["questions"]
    assert len(asked) == 4
    cast.clara.client.post(skipped["url"], {"label": ""})
    # An answer that is given again replaces the first.
    cast.clara.client.post(asked[0]["url"], {"label": "high_wrists"})
    for question in asked:
        assert not Run.objects.active().exists()
        cast.clara.client.post(question["url"], {"label": POSTURES[int(question["start_s"] + 0.5) // 3 % 3]})
    assert page(cast, "questions/batch").json()["busy"]
    work()
    after = page(cast, "questions/batch").json()
    assert after["in_use"] == ["webcam version 1"]
    assert Label.objects.count() == 4
    assert len({each.start_s for each in Question.objects.all()}) == 10 == 5 + len(after["questions"])


def test_older_takes_are_scored_again_and_keep_their_labels_and_replay(cast, play, show, work):
    take = play()
    replay = (take.folder / take.results_name / take.replay_name).read_bytes()
    show(take)
    assert list(outdated_takes(take.student)) == [take]
    post(cast, "rescore")
    work()
    take.refresh_from_db()
    assert (take.model_name, take.labels.count()) == ("webcam version 1", 3)
    assert 30 <= take.score <= 45
    assert cast.clara.client.get(f"/takes/{take.pk}/replay.mp4").content == replay
    assert not outdated_takes(take.student)
    assert len(list(take.folder.glob("results-*"))) == 1


def test_deleting_a_take_while_learning_is_queued_harms_nothing(cast, play, show, work):
    take = play()
    show(take)
    post(cast, "teach/learn")
    post(cast, "rescore")
    lifecycle.delete(take)
    work()
    assert not Take.objects.exists()
    assert take.student.posture_models.get().in_use


@pytest.mark.parametrize(
    "wrong",
    [{"start_s": -1}, {"start_s": 50, "end_s": 60}, {"end_s": "nan"}, {"side": "foot"}, {"label": "unusual"}],
)
def test_a_label_that_makes_no_sense_is_refused(cast, play, wrong):
    take = play(["correct"])
    fields = {"side": "left", "label": "correct", "start_s": 0, "end_s": 1} | wrong
    answer = cast.clara.client.post(f"/takes/{take.pk}/labels", fields)
    assert answer.status_code == 400
    assert answer.json()["error"]
    assert not take.labels.exists()
