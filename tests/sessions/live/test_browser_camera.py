"""A taught student before the browser's camera: real landmark models on simulated pictures."""

import json
from itertools import cycle, islice

from sessions.live.browser_camera import BrowserCamera
from sessions.live.takes import begin_take
from sessions.models import Run
from sessions.runs import lifecycle
from tests.webcam_footage import browser_packet
from vision.frame import ColourFrame
from vision.posture import api
from vision.results import Span
from vision.simulate.piano.pianist import Passage
from vision.simulate.piano.webcam import film

FPS = 15


def played(pictures, seconds):
    return list(islice(cycle(pictures + pictures[::-1]), seconds * FPS))


def test_a_taught_student_gets_cues_a_score_and_word_that_the_camera_has_moved(
    cast, settings, landmark_models, work_off, two_hands, tmp_path
):
    good, flat = (
        [still.rgb for still in film(0, [Passage(0.7, posture, posture)], viewpoint="left")]
        for posture in ("correct", "flat_hands")
    )
    trim, lesson = api.trimmer(), played(good, 2) + played(flat, 2)
    frames = (trim(ColourFrame(index / FPS, (640, 480), rgb.view)) for index, rgb in enumerate(lesson))
    labels = [Span(0, 2, "both", "correct"), Span(2, 4, "both", "flat_hands")]
    settings.POSTURE_MODEL = tmp_path / "taught.npz"
    api.train([api.examples(frames, labels)], settings.POSTURE_MODEL)

    def show(camera, pictures):
        return [
            json.loads(camera.receive(browser_packet(n / FPS, rgb)).reading) for n, rgb in enumerate(pictures)
        ]

    student = cast.amara.student
    assert show(BrowserCamera(student), played(two_hands, 2))[-1]["values"]["setup"] == "other_view"

    camera, take = BrowserCamera(student), begin_take(student.pk, {})
    camera.record(take)
    readings = show(camera, played(good, 2) + played(flat, 5))
    camera.finish([])
    assert {reading["cue"]["label"] for reading in readings if reading["cue"]} == {"flat_hands"}
    assert 15 < take.score < 50
    live = take.summary
    lifecycle.start_run(take, Run.Job.ANALYSE)
    assert work_off(take).summary == live


def test_start_carries_the_guided_minute_and_only_the_students_own_assignment(cast):
    exercise = cast.clara.exercises.create(name="Scales")
    own, other = (
        each.student.assignments.create(exercise=exercise, goal=5) for each in (cast.amara, cast.ben)
    )
    take = begin_take(cast.amara.student.pk, {"assignment": str(own.pk), "guided": True})
    assert (take.assignment, take.guided) == (own, True)
    for wrong in (str(other.pk), "scales", None, [1]):
        take = begin_take(cast.amara.student.pk, {"assignment": wrong, "guided": "yes"})
        assert (take.assignment, take.guided) == (None, False)
