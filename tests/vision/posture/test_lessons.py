from dataclasses import replace

import numpy as np
import pytest

from vision.posture import api
from vision.posture.teach.examples import Examples
from vision.posture.teach.lesson import teach
from vision.posture.teach.looks import Looks
from vision.posture.teach.questions import choose_questions
from vision.results import Span
from vision.simulate.piano.pianist import Passage, perform

PLAYED = [
    Passage(5, "correct", "correct"),
    Passage(2.5, "low_wrists", "correct"),
    Passage(2.5, "correct", "flat_hands"),
]
TRUTH = [
    Span(0, 10, "both", "correct"),
    Span(5, 7.5, "left", "low_wrists"),
    Span(7.5, 10, "right", "flat_hands"),
]


@pytest.fixture(scope="module")
def takes():
    return [api.looks(map(api.trimmer(), (s.frame for s in perform(3, PLAYED, 8, take=n)))) for n in range(2)]


def truth_of(span):
    middle_s = (span.start_s + span.end_s) / 2
    return [t.label for t in TRUTH if t.track in (span.track, "both") and t.start_s <= middle_s < t.end_s][-1]


def test_the_first_questions_find_the_rare_postures(takes):
    questions = choose_questions([(looks, []) for looks in takes], None, 4)
    assert {"low_wrists", "flat_hands"} <= {truth_of(question.span) for question in questions}


def test_nothing_is_asked_twice(takes):
    first = [question.span for question in choose_questions([(takes[0], [])], None, 5)]
    rest = [question.span for question in choose_questions([(takes[0], first)], None, 1000)]
    assert len({(span.track, span.start_s) for span in first + rest}) == len(first) + len(rest) > 15
    assert choose_questions([(takes[0], first + rest)], None, 5) == []


def test_a_model_is_scored_only_on_takes_that_it_did_not_learn_from(takes):
    examples = [Examples.of(looks, TRUTH) for looks in takes]
    assert teach(examples[:1], ["correct"], None, []).assessment.accuracy is None
    assessment = teach(examples, ["correct"], None, []).assessment
    assert set(assessment.recall) == {"correct", "low_wrists", "flat_hands"}
    assert assessment.accuracy > 0.9


def test_wrong_labels_do_not_make_a_better_model_and_right_ones_do(takes):
    first = Examples.of(takes[0], TRUTH)
    good_only = teach(
        [Examples.of(takes[0], [Span(0, 5, "both", "correct")])], ["correct"], None, []
    ).classifier
    assert teach([first], ["correct"], good_only, [[True] * 3]).assessment.better
    in_use = teach([first], ["correct"], None, []).classifier
    wrong = Examples.of(takes[1], [replace(span, label="low_wrists") for span in TRUTH])
    assert not teach([first, wrong], ["correct"], in_use, [[True] * 3, [False] * 3]).assessment.better


def test_good_posture_alone_is_enough_to_flag_the_unusual(takes):
    model = teach([Examples.of(takes[0], [Span(0, 5, "both", "correct")])], ["correct"], None, []).classifier
    later = Examples.of(takes[1], TRUTH)
    flagged, fine = model.predict(later.looks.features) == "unusual", np.array(later.labels) == "correct"
    assert flagged[fine].mean() < 0.1
    assert flagged[~fine].mean() > 0.9


def test_looks_come_back_from_disk_unchanged(takes, tmp_path):
    takes[0].save(tmp_path / "looks.npz")
    loaded = Looks.load(tmp_path / "looks.npz")
    assert all(np.array_equal(value, getattr(loaded, name)) for name, value in vars(takes[0]).items())
