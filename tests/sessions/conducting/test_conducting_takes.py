import io
import json
import re
import zipfile

import pytest
from django.urls import reverse

from sessions.conducting.models import Ensemble, Pattern
from sessions.live.browser_camera import BrowserCamera
from sessions.live.streams import TakeStream
from sessions.live.takes import begin_take
from sessions.models import Run, Take
from sessions.progress.bests import bests, compare
from sessions.progress.history import History
from sessions.progress.standing import standings
from sessions.replay.film import ask_for_film, film_path
from sessions.replay.models import OwnPlaying
from sessions.scoring.readings import read_readings
from students.models import Device, Student
from tests.conducting_takes import WALTZ, conducted, packets, path_table
from tests.every_url import body
from tests.made_up_takes import add_take
from tests.webcam_footage import browser_packet
from vision.errors import InputError
from vision.io.packets.codec import Encoder
from vision.io.video.reader import VideoReader
from vision.simulate.conducting.cameras import in_colour
from vision.simulate.conducting.paths import distract


@pytest.fixture
def conduct(new_take, work_off):
    def make(performance, student=None, **fields):
        take = new_take(packets(performance), kind="conducting", **fields)
        take.set(student=student or take.student)
        return work_off(take)

    return make


@pytest.fixture
def upload(cast, work_off):
    def send(data, query="kind=conducting", name="path.csv"):
        client, url = cast.clara.client, reverse("upload", args=[cast.amara.student.pk])
        answer = client.post(f"{url}?{query}", {"name": name, "size": len(data), "fingerprint": "1"}).json()
        if "error" in answer:
            return answer["error"]
        client.put(f"{answer['url']}chunk/0", data)
        return work_off(Take.objects.first())

    return send


def test_a_take_gets_feedback_a_timeline_and_a_film_and_teaches_no_posture(cast, conduct, work_off):
    take = conduct(conducted((6, "3/4", 140)), passages=WALTZ)
    assert (take.summary["metre"], take.main_fault) == ("3/4", "too_fast")
    page = cast.ngozi.client.get(take.get_absolute_url()).text
    assert all(words in page for words in ("A little slower", "6 bars of 3/4 at 120"))
    assert page.count("data-fault") >= 5
    assert "Teach this pattern" not in page
    # Live, the first bar is not yet known. The replay has the benefit of hindsight.
    values = [each["values"] for each in read_readings(take.folder / take.results_name)]
    assert {each["beat"] for each in values if each["bar"] == 1} == {1, 2, 3}

    ask_for_film(take)
    assert sum(1 for _ in VideoReader(film_path(work_off(take)))) == len(values)
    assert not take.student.runs.exists()
    label = {"start_s": 0, "end_s": 1, "side": "left", "label": "correct"}
    assert cast.clara.client.post(reverse("add-label", args=[take.pk]), label).status_code == 404

    other = conduct(distract(0, "page_turn", 3))
    assert other.score is None
    assert "No conducting was seen" in cast.amara.client.get(other.get_absolute_url()).text
    assert "Second take" in cast.amara.client.get(reverse("compare", args=[take.pk, other.pk])).text


def test_a_change_of_metre_is_told_and_left_out_of_a_lesson_which_needs_the_recording(cast, conduct):
    passages = [WALTZ[0] | {"bars": 4}, WALTZ[0] | {"bars": 3, "metre": "2/4"}]
    performance = conducted((4, "3/4", 120), (3, "2/4", 120), fps=15)
    take, client = conduct(performance, passages=passages), cast.clara.client
    teach = reverse("teach-pattern", args=[take.pk])
    page = client.get(take.get_absolute_url()).text
    assert re.search(r"<b>4 bars of 3/4 at 1\d\d, then 3 bars of 2/4 at 1\d\d\.", page)
    assert teach in page
    suggested = client.get(teach).context["form"].initial
    assert suggested["name"] == "3/4"
    assert suggested["end_s"] == pytest.approx(performance.bars[4].start_s, abs=0.2)

    # As retention leaves it.
    take.set(has_footage=False, replay_name="")
    assert teach not in client.get(take.get_absolute_url()).text
    assert client.get(teach).status_code == 404


@pytest.mark.parametrize(("rows", "target"), [(1, ("3/4", 120)), (2, (None, None))])
def test_after_an_agent_reconnects_a_steady_target_stays_and_a_changing_one_is_unknown(cast, rows, target):
    take = begin_take(cast.amara.student.pk, {"kind": "conducting"})
    take.set(passages=[*WALTZ, WALTZ[0] | {"metre": "2/4"}][:rows])
    encoder, targets = Encoder(), []
    for frame in conducted((1, "3/4", 120)).only(slice(2)).frames():
        stream = TakeStream(take)
        values = json.loads(stream.receive(encoder.encode(frame), shown=True).reading)["values"]
        stream.leave()
        targets.append((values.get("target_metre"), values.get("target_bpm")))
    assert targets == [("3/4", 120), target]


def test_an_uploaded_palm_path_counts_for_its_assignment_and_has_a_replay(cast, upload, tmp_path):
    exercise = cast.clara.exercises.create(name="Waltz", kind="conducting", passages=WALTZ)
    assignment = cast.amara.student.assignments.create(exercise=exercise, unit="score", goal=70)
    data = path_table(conducted((6, "3/4", 120), fps=100), tmp_path / "path.csv", start_s=500).read_bytes()
    take = upload(data, f"assignment={assignment.pk}")
    assert (take.kind, take.passages, take.summary["metre"]) == ("conducting", WALTZ, "3/4")
    assert take.summary["tempo_bpm"] == pytest.approx(120, rel=0.01)
    pictures = list(VideoReader(take.folder / take.results_name / take.replay_name))
    assert len(pictures) == pytest.approx(30 * take.duration_s, abs=2)
    # The table has the conductor's right on its left. Over the pattern, beat 2 must still go outwards.
    values = [each["values"] for each in read_readings(take.folder / take.results_name)]
    first, second = ([each["pattern_x"] for each in values if each["beat"] == beat] for beat in (1, 2))
    assert first[0] < second[0]
    assert "All done for today" in cast.amara.client.get(take.student.get_absolute_url()).text
    archive = zipfile.ZipFile(
        io.BytesIO(body(cast.clara.client.get(reverse("export-student", args=[take.student_id]))))
    )
    assert [archive.read(name) for name in archive.namelist() if name.endswith("recording.csv")] == [data]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"time_s,x\n0,1\n", "y"), (b"time_s,x,y\n0,1,1\n2,1,1\n1,1,1\n", "line 4: time runs back")],
)
def test_a_bad_table_is_named_with_its_cause(upload, data, cause):
    named, _, why = upload(data).runs.last().error.partition(" cannot be read: ")
    assert named == "“path.csv”"
    assert cause in why


def test_only_conducting_takes_a_table(upload):
    assert "neither a video" in upload(b"time_s,x,y\n0,1,1\n", "kind=posture")
    for rows in (b"0,1,1", b"0,,\n1,,", b"0,1,1\n0,2,2\n50,1,1"):
        assert upload(b"time_s,x,y\n" + rows).replay_name
    assert "first 2 hours" in upload(b"time_s,x,y\n0,1,1\n1,2,2\n9000,1,1").warnings[0]


def test_scores_of_two_kinds_are_never_mixed_and_research_is_no_practice(cast):
    amara, as_conducting = cast.amara.student, {"kind": "conducting", "main_fault": "unsteady"}
    piano = add_take(amara, 9, 95)
    first, second = (add_take(amara, *each, **as_conducting) for each in ((8, 40), (1, 60)))
    for take in (first, second):
        take.set(summary={"measures": {"unsteadiness_pct": 6.5}})
    add_take(amara, 0, 100, kind="movement")

    assert bests(amara).takes == {"posture": piano, "conducting": second}
    assert compare(first).last is None
    assert (compare(second).change, compare(second).is_best) == (20, True)
    [standing] = standings(Student.objects.filter(pk=amara.pk))
    assert (standing.kind, standing.score, standing.trend) == ("conducting", 60, 20)
    assert (standing.days_away, standing.unseen_takes) == (1, 3)
    assert (History(amara, None).score, History(amara, None, kind="conducting").score) == (95, 50)
    for name in ("history", "report"):
        url = reverse(name, args=[amara.pk])
        assert "Keep the beats even" in cast.ngozi.client.get(url).text
        assert "Keep the beats even" not in cast.ngozi.client.get(f"{url}?kind=posture").text
    assert all(words in cast.clara.client.get("/").text for words in ("Unsteady tempo", "?kind=conducting"))


def test_an_exercise_has_rows_that_are_checked_and_a_take_keeps_its_own_copy(cast):
    client, amara = cast.clara.client, cast.amara.student
    edit = client.post(reverse("exercises"), {"name": "Changes", "kind": "conducting"}).url
    assert [row.initial["metre"] for row in client.get(edit).context["passages"].rows] == ["4/4"]
    rows = {"name": "Changes", "0-bars": 4, "0-metre": "3/4", "0-tempo_bpm": 90, "1-bars": ""}
    rows |= {
        "2-bars": 1,
        "2-metre": "6/8",
        "2-tempo_bpm": 120,
        "2-end_tempo_bpm": 80,
        "2-articulation": "legato",
    }
    for wrong in ({"0-metre": "5/4"}, {"0-tempo_bpm": 900}, {"2-bars": 0}, {"1-metre": "2/4"}):
        assert "errorlist" in client.post(edit, rows | wrong).text
    client.post(edit, rows)
    exercise = cast.clara.exercises.get()
    assert exercise.passages_in_words == "4 bars of 3/4 at 90, then 1 bar of 6/8 from 120 to 80 (legato)"

    assignment = amara.assignments.create(exercise=exercise, goal=5)
    take = begin_take(amara.pk, {"kind": "conducting", "assignment": assignment.pk, "guided": True})
    client.post(edit, {"name": "Changes", "0-bars": ""})
    assert (len(take.passages), take.guided, cast.clara.exercises.get().passages) == (2, False, [])
    assert begin_take(amara.pk, {"kind": "posture", "assignment": assignment.pk}).assignment is None
    for passage in ({"metre": "3/4", "tempo_bpm": 1e9}, {"metre": "\0", "tempo_bpm": 90}, [], "3/4"):
        assert begin_take(amara.pk, {"kind": "conducting", "passage": passage}).passages == []


def test_a_teachers_pattern_serves_their_students_and_a_students_only_them(cast, conduct, work_off):
    client, amara, ben = cast.clara.client, cast.amara.student, cast.ben.student
    own = OwnPlaying.objects.create(
        teacher=cast.clara, student=cast.clara.students.create(name="Mine")
    ).student

    def teach(take, **fields):
        answer = client.post(reverse("teach-pattern", args=[take.pk]), {"start_s": 0, "end_s": 99} | fields)
        work_off(take)
        return answer

    shown = conduct(conducted((5, "5/4", 130)), own)
    assert "how many beats" in teach(shown, name="House style").text
    assert "3/4 has 3 beats" in teach(shown, name="3/4", beats=5).text
    teach(shown, name="5/4", end_s=2)
    assert Pattern.objects.get().run.state == Run.State.FAILED
    assert "Try another stretch" in client.get(reverse("patterns")).text
    teach(shown, name="5/4")
    taught = Pattern.objects.get()
    assert len(taught.ideal["beats"]) == 5

    take = conduct(conducted((4, "5/4", 110), seed=1))
    assert take.summary["metre"] == "5/4"
    assert (
        "<option>5/4" in cast.ben.client.get(f"{reverse('live-browser', args=[ben.pk])}?kind=conducting").text
    )
    teach(take, name="Amara's five", beats=5)
    for student, names in {amara: ["5/4", "Amara's five"], ben: ["5/4"]}.items():
        assert [each.name for each in Pattern.objects.for_student(student).learnt()] == names
    ben.teachers.set([cast.franz])
    assert not Pattern.objects.for_student(ben)

    cast.clara.exercises.create(name="In five", kind="conducting", passages=[WALTZ[0] | {"metre": "5/4"}])
    assert (
        "“In five” still asks" in client.post(reverse("remove-pattern", args=[taught.pk]), follow=True).text
    )
    assert not taught.path.exists()
    client.post(reverse("delete-take", args=[take.pk]))
    assert not Pattern.objects.exists()


def test_a_player_follows_only_while_ticked_and_sharing_a_teacher(cast):
    client, amara, ben = cast.clara.client, cast.amara.student, cast.ben.student
    url, strings = reverse("ensemble", args=[amara.pk]), {"name": "Strings", "players": [ben.pk]}
    assert "errorlist" in client.post(url, strings | {"players": [cast.rosa.student.pk]}).text
    client.post(url, strings)
    follow = Ensemble.objects.get().get_absolute_url()
    assert follow in cast.ben.client.get(ben.get_absolute_url()).text
    page = cast.ben.client.get(follow).text
    assert "Strings" in page and "Amara" not in page and str(amara.pk) not in page
    archive = zipfile.ZipFile(io.BytesIO(body(client.get(reverse("export-student", args=[amara.pk])))))
    assert not any(b'"ben"' in archive.read(name) for name in archive.namelist())

    for revoke in (
        lambda: client.post(url, {"name": "Strings"}),
        lambda: ben.teachers.set([cast.franz]),
        lambda: client.post(reverse("end-ensemble", args=[amara.pk])),
    ):
        ben.teachers.set([cast.clara])
        client.post(url, strings)
        assert cast.ben.client.get(follow).status_code == 200
        revoke()
        assert cast.ben.client.get(follow).status_code == 404


def test_a_browsers_every_picture_is_looked_at_and_it_cannot_send_a_pose(cast, landmark_models):
    path = conducted((1, "2/4", 120), idle_s=0.2).only(slice(8))
    pictures = [frame.picture() for frame in in_colour(path.times_s, path.palms_m, path.shoulders_m)]
    camera = BrowserCamera(cast.amara.student, "conducting")
    views = [camera.receive(browser_packet(index / 30, rgb)) for index, rgb in enumerate(pictures)]
    heights = [json.loads(view.reading)["values"]["palm_y_px"] for view in views[-4:]]
    assert None not in heights and len(set(heights)) == 4
    with pytest.raises(InputError, match="nothing but pictures"):
        camera.receive(browser_packet(1, pictures[0], P=bytes(64)))


def test_conducting_goes_back_to_the_browsers_camera_while_piano_keeps_the_paired_one(cast):
    amara, device = cast.amara.student, Device.objects.create(owner=cast.clara, name="Over the keys")
    add_take(amara, kind="conducting", made_by=cast.clara)
    play = reverse("play", args=[amara.pk])
    assert cast.clara.client.get(f"{play}?kind=conducting").url == f"{play}browser/?kind=conducting"
    assert cast.clara.client.get(play).url == f"{play}{device.pk}/"
