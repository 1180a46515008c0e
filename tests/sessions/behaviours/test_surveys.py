"""From an upload or a take to its behaviours, through the real runs."""

import numpy as np
import pytest

from sessions.archive.models import Collection, Video, holder_of
from sessions.archive.stored import Series
from sessions.behaviours import series, sources, surveying
from sessions.behaviours.exports import spans_by_take
from sessions.behaviours.models import Finding, Survey
from sessions.behaviours.results import results_of
from sessions.models import Run
from sessions.progress.counting import practised
from sessions.runs import lifecycle
from sessions.worker.jobs import execute
from tests.made_up_takes import add_take
from tests.surveys import purity, shown, simulated_table
from vision.behaviour import api
from vision.errors import CamitError
from vision.io.outputs import write_report
from vision.results import Report
from vision.simulate import behaviour

SCRIPT = behaviour.script(["scales", "chords", "waving"], rounds=3)


def spans_in(survey, take):
    survey.refresh_from_db()
    return [each for each in spans_by_take(*results_of([survey]))[take] if "unusual" not in each.track]


def find_behaviours(client, path, source):
    return Survey.objects.get(pk=client.post(path, {"source": source}).url.split("/")[2])


def test_an_uploaded_table_gets_its_behaviours_in_its_own_times_and_is_not_practice(
    cast, upload, work, change
):
    data, true = simulated_table(SCRIPT, start_s=500)
    take = upload("arm.csv", data)
    work()
    survey, client = take.surveys.get(), cast.clara.client
    assert purity(spans_in(survey, take), true, 500) > 0.8
    assert not practised().exists()
    traces = client.get(f"/takes/{take.pk}/traces?start_s=510&end_s=512").json()
    assert (traces["times_s"][0], traces["times_s"][-1], len(traces["lines"])) == (510, 512, 6)

    change(survey, "rename", "Behaviour 2", name="Chords")
    before = shown(survey)
    client.post(f"{survey.get_absolute_url()}again", {"step": "finer"})
    assert "Looking for what keeps happening" in client.get(survey.get_absolute_url()).text
    assert shown(survey) == before
    work()
    survey.refresh_from_db()
    assert survey.grain == 1 and "Chords" in shown(survey)


def test_a_new_recording_joins_a_gallery_by_itself_and_only_one_that_there_is(cast, upload, work, change):
    student, data = cast.amara.student, simulated_table(SCRIPT[:4])[0]
    first = upload("a.csv", data)
    work()
    assert not student.surveys.filter(take=None).exists()
    first.refresh_from_db()
    overview = f"{student.get_absolute_url()}behaviours/"
    gallery = find_behaviours(cast.clara.client, overview, first.summary["source"])
    work()
    gallery.refresh_from_db()
    change(gallery, "rename", "Behaviour 1", name="Scales")
    second = upload("b.csv", data)
    work()
    assert "Scales" in {span.label for span in spans_in(gallery, second)}
    assert "Scales" in cast.clara.client.get(overview).text


@pytest.mark.parametrize("fails", [False, True])
def test_a_running_survey_ends_and_one_more_reads_what_came_meanwhile(cast, upload, work, monkeypatch, fails):
    data, looked_through = simulated_table(SCRIPT[:4])[0], []
    first = upload("a.csv", data)
    work()
    first.refresh_from_db()
    gallery = surveying.survey_of(sources.Scope(first.student), first.summary["source"])

    def discover(recordings, *_):
        looked_through.append(len(recordings))
        if len(looked_through) == 1:
            for name in ("b.csv", "c.csv"):
                take = upload(name, data)
                execute(take.runs.get().pk)
                surveying.cancel(take.surveys.get())
            looked_through.append(Run.objects.get(surveys=gallery) == gallery.run and "left alone")
            if fails:
                raise CamitError("nothing moves")
        return []

    monkeypatch.setattr(surveying, "_discover", discover)
    surveying.start(gallery)
    work()
    assert looked_through == [1, "left alone", 3]
    surveying.add_to_galleries(first)
    assert not Run.objects.active().exists()
    first.set(results_name="results-anew")
    surveying.add_to_galleries(first)
    assert Run.objects.active().count() == 1


def test_a_lesson_video_gets_its_behaviours_and_plays(cast, upload, work, tmp_path):
    true = behaviour.video(SCRIPT, video := tmp_path / "lesson.mp4")
    take = upload("Lesson 1.MP4", video.read_bytes(), cast.rosa.client, "/behaviours/upload/")
    work()
    assert purity(spans_in(take.surveys.get(), take), true) > 0.7
    played = cast.rosa.client.get(f"/takes/{take.pk}/lesson", headers={"Range": "bytes=4-7"})
    assert played.content == b"ftyp"
    assert b"./Lesson 1.MP4" in cast.rosa.client.get(f"{take.surveys.get().get_absolute_url()}elan").content
    assert cast.clara.client.get(take.surveys.get().get_absolute_url()).status_code == 404


def test_two_marks_find_the_same_thing_in_another_recording(cast, upload, work, work_off):
    (first, marked), (second, true) = simulated_table(SCRIPT), simulated_table(SCRIPT[::-1], seed=1)
    take, other, client = upload("a.csv", first), upload("b.csv", second), cast.clara.client
    unlike = upload("c.csv", simulated_table(SCRIPT, columns=2)[0])
    for each in (take, other, unlike):
        surveying.cancel(work_off(each).surveys.get())

    def mark(name, start_s, end_s):
        fields = {"source": take.summary["source"], "name": name, "start_s": start_s, "end_s": end_s}
        return client.post(f"/takes/{take.pk}/behaviours/mark", fields, follow=True).text

    one, two, _ = [each for each in marked if each.label == "waving"]
    assert "it needs another" in mark("Waving", one.start_s, one.end_s)
    assert "already marked" in mark("Waving", one.start_s + 1, one.end_s + 1)
    assert "must lie in the recording" in mark("Waving", 900, 905)
    assert "Say where" in mark("Waving", "nan", 3)
    assert "Find more like Waving" in mark("waving", two.start_s, two.end_s)
    search = Survey.objects.get(sought="Waving")
    client.post(f"{search.get_absolute_url()}again")
    work()
    hits, wanted = spans_in(search, other), [each for each in true if each.label == "waving"]
    assert purity(hits, true) * true[-1].end_s > 0.6 * sum(each.end_s - each.start_s for each in wanted)
    assert all(any(w.start_s < (h.start_s + h.end_s) / 2 < w.end_s for w in wanted) for h in hits)
    assert not search.findings.filter(take=unlike).exists()
    assert "b.csv" in client.get(search.get_absolute_url()).text

    client.post(f"{take.surveys.get().get_absolute_url()}again")
    work()
    assert "Waving" in shown(take.surveys.get())

    lifecycle.delete(take)
    client.post(f"{search.get_absolute_url()}again")
    work()
    page = client.get(search.get_absolute_url()).text
    assert "marked at least" in page and "a.csv" not in page


def measured_take(student, kind, columns, **fields):
    take = add_take(student, kind=kind, duration_s=columns["time_s"][-1], results_name="results", **fields)
    write_report(Report({}, columns, [], []), take.folder / "results")
    return take


def test_a_history_is_surveyed_by_its_measures_and_not_its_verdicts(cast, work):
    table, true = behaviour.series(SCRIPT, rate_hz=15)
    names = [f"{side}_{name}" for side in ("left", "right") for name in ("wrist_height_mm", "arch_height_mm")]
    columns = {"time_s": table.times_s, **dict(zip(names, table.values.T, strict=False))}
    student, rows = cast.amara.student, len(table.times_s)
    take = measured_take(student, "posture", columns | {"left_posture": ["correct"] * rows})
    measured_take(student, "posture", columns, guided=True)
    empty = measured_take(student, "posture", {"time_s": [0, 1], "left_confidence": [1, 0]})
    lost = add_take(student, results_name="results")
    survey = find_behaviours(
        cast.clara.client, f"{student.get_absolute_url()}behaviours/", sources.DEPTH_HANDS
    )
    work()
    assert purity(spans_in(survey, take), true) > 0.8
    assert {each.take: bool(each.spans) for each in survey.findings.all()} == {take: 1, empty: 0, lost: 0}
    add_take(student, results_name="results")
    page = cast.amara.client.get(survey.get_absolute_url()).text
    assert "1 recording has not been looked through" in page and "Its files were not there" in page
    assert "Name it" not in page


def test_a_conductors_wandering_is_not_part_of_the_movement(cast):
    times_s = np.arange(600) / 20
    beat = np.sin(2 * np.pi * times_s)
    columns = {"time_s": times_s, "x": 5 + times_s / 10, "y": np.where(times_s < 25, beat + 2, np.nan)}
    take = measured_take(cast.amara.student, "conducting", columns | {"metre": ["4/4"] * 600})
    [table] = series.read(take, sources.CONDUCTING, print).values()
    assert table.names == ("x", "y") and np.isnan(table.values[500:, 1]).all()
    assert np.allclose(table.values[60:440], np.column_stack([0 * beat, beat])[60:440], atol=0.01)


def test_a_collections_performers_are_compared_whatever_their_names_and_sizes(cast, work):
    collection = Collection.objects.create(student=holder_of(cast.rosa), title="Concerts")
    table, true = behaviour.series(SCRIPT, 3, 15)
    for heights_px in ({"Sitar": 100, "=Tabla": 50}, {"Voice": 300}):
        regions = [{"name": name, "boxes": [{"h": height}]} for name, height in heights_px.items()]
        take = collection.student.takes.create(
            kind="movement", state="done", results_name="r", duration_s=70, summary={"regions": regions}
        )
        Video.objects.create(take=take, collection=collection, title="Rāga")
        columns = {
            f"{name}_{measure}": values * (1 if measure == "qom" else height)
            for name, height in heights_px.items()
            for measure, values in zip(("qom", "flow_x", "flow_y"), table.values.T, strict=True)
        }
        (take.folder / "r").mkdir(parents=True)
        Series.write(take.folder / "r", "series", table.times_s, columns)
    survey = find_behaviours(
        cast.rosa.client, f"/collections/{collection.pk}/behaviours/", sources.PERFORMERS
    )
    work()
    survey.refresh_from_db()
    spans = [span for own in spans_by_take(*results_of([survey])).values() for span in own]
    assert purity([each for each in spans if each.label != "unusual"], true) > 3 * 0.7
    assert {each.label for each in spans if each.track == "Voice"} & {
        each.label for each in spans if each.track == "=Tabla"
    }
    assert "Rāga · Sitar" in cast.rosa.client.get(survey.get_absolute_url()).text
    assert not sources.Scope(collection.student).sources()


@pytest.mark.parametrize("what", ["cancelled", "replaced", "take deleted"])
def test_a_run_publishes_nothing_that_was_withdrawn_while_it_worked(cast, upload, work, monkeypatch, what):
    take = upload("arm.csv", simulated_table(SCRIPT[:1])[0])

    def interrupted(recordings, *args, **options):
        survey = take.surveys.get()
        if what == "take deleted":
            lifecycle.delete(take)
        if what == "replaced":
            surveying.start(survey)
        if what != "take deleted":
            surveying.cancel(survey)
        return api.Discovery([], [[]], [1.0], {}, [], [])

    monkeypatch.setattr(api, "discover", interrupted)
    work()
    assert not Finding.objects.exists() and not Run.objects.active().exists()
    assert not Run.objects.filter(state=Run.State.FAILED).exists()


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("arm.csv", b"t,x\n0,1\n", "it has no column time_s"),
        ("arm.csv", b"time_s,x\n1,1\n0,2\n", "line 3: time runs backwards"),
        ("arm.csv", b"time_s,who\n0,me\n1,you\n", "no numbers besides its times"),
        ("arm.csv", b"time_s,x\n0,1\n", "the same time"),
        ("arm.csv", b"time_s,x\n0,1\n0.1,1\n", "Nothing has been found"),
        ("lesson.mp4", b"no video at all", "“lesson.mp4” cannot be read"),
    ],
)
def test_a_bad_upload_gets_a_plain_message_and_is_kept(cast, upload, work, name, data, words):
    take = upload(name, data)
    work()
    page = cast.clara.client.get(take.get_absolute_url()).text
    assert words in page and "went wrong" not in page
    assert ("Upload another file" in page) == ("cannot be read" in page)
    assert take.upload_path.read_bytes() == data


def test_a_file_of_another_kind_or_too_large_is_refused_before_it_is_sent(cast):
    for name, size, words in [("a.bag", 9, "neither a video nor a table"), ("a.csv", 2**30, "256 MB")]:
        answer = cast.rosa.client.post(
            "/behaviours/upload/", {"name": name, "size": size, "fingerprint": "1"}
        )
        assert words in answer.json()["error"]
