import numpy as np
import pytest

from vision.errors import CamitError, InputError
from vision.io.models import read_model, write_model
from vision.posture import api
from vision.posture.depth.defaults import POSTURE_MODEL
from vision.posture.teach.learn import OVERSAMPLERS, learn
from vision.results import Span
from vision.simulate.piano.pianist import Passage, perform

LESSON = [Passage(2, "correct", "correct"), Passage(2, "low_wrists", "low_wrists")]
LABELS = [Span(0, 2, "both", "lovely"), Span(2, 4, "left", "sagging")]


@pytest.fixture(scope="module")
def lesson():
    return list(map(api.trimmer(), (shot.frame for shot in perform(3, LESSON, fps=10))))


@pytest.mark.parametrize("descriptor", ["honv", "hog"])
def test_what_the_left_hand_was_taught_serves_the_right(lesson, watcher, tmp_path, descriptor):
    assert api.train([api.examples(lesson, LABELS, descriptor)], tmp_path / "own.npz") == []
    watch = watcher(model=tmp_path / "own.npz", good=["lovely"])
    for shot in perform(3, [Passage(1.5, "correct", "low_wrists")], fps=10, take=1):
        watch(shot.frame)
    report = watch.analyser.finish()
    assert {(span.track, span.label) for span in report.spans} == {("left", "lovely"), ("right", "sagging")}
    assert report.summary["score"] == 50


def test_a_model_with_no_good_posture_gives_no_score(lesson, watcher, tmp_path):
    api.train([api.examples(lesson, LABELS)], tmp_path / "own.npz")
    watch = watcher(model=tmp_path / "own.npz")
    for frame in lesson:
        watch(frame)
    assert watch.analyser.finish().summary["score"] is None


def test_labels_with_too_few_examples_are_left_out_with_a_message(lesson, tmp_path):
    spans = [*LABELS, Span(3, 3.3, "right", "rare"), Span(50, 60, "left", "late")]
    late, rare = api.train([api.examples(lesson, spans)], tmp_path / "own.npz")
    assert "'late' was left out" in late
    assert "'rare' was left out: it has 3 of the 6" in rare


def test_one_posture_alone_is_refused_and_writes_nothing(lesson, tmp_path):
    with pytest.raises(CamitError, match="two postures"):
        api.train([api.examples(lesson, LABELS[:1])], tmp_path / "own.npz")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("extra", "cause"),
    [(Span(0, 1, "foot", "x"), "track 'foot'"), (Span(1, 3, "left", "x"), "both 'lovely' and 'x'")],
)
def test_labels_that_make_no_sense_are_refused(lesson, extra, cause):
    with pytest.raises(InputError, match=cause):
        api.examples(lesson, [*LABELS, extra])


def accuracy_with_a_rare_class(oversampler, apart, rare):
    rng = np.random.default_rng(0)

    def draw(count, centre):
        return (rng.normal(0, 0.06, (count, 12)) + np.eye(12)[-1] * centre).astype(np.float32)

    features, labels = np.vstack([draw(300, 0), draw(rare, apart)]), ["usual"] * 300 + ["rare"] * rare
    model, _ = learn(features, labels, "honv", oversampler, shape_weight=0.1)
    return np.mean(
        model.predict(np.vstack([draw(100, 0), draw(100, apart)])) == ["usual"] * 100 + ["rare"] * 100
    )


@pytest.mark.parametrize("oversampler", OVERSAMPLERS[:-1])
def test_every_oversampler_helps_a_rare_class(oversampler):
    assert (
        accuracy_with_a_rare_class(oversampler, 0.25, 6) > accuracy_with_a_rare_class("none", 0.25, 6) + 0.05
    )


@pytest.mark.parametrize("oversampler", OVERSAMPLERS)
@pytest.mark.parametrize("rare", [6, 40])
def test_classes_with_no_border_between_them_trouble_no_oversampler(oversampler, rare):
    assert accuracy_with_a_rare_class(oversampler, 5.0, rare) == 1


@pytest.mark.parametrize(
    ("kind", "version", "change", "cause"),
    [
        ("posture", 99, {}, "format version 99"),
        ("conducting", 1, {}, "is for 'conducting'"),
        ("posture", 1, {"biases": np.zeros(7)}, "do not fit together"),
        ("posture", 1, {"biases": np.full(3, np.nan)}, "do not fit together"),
        ("posture", 1, {"descriptor": "sift"}, "missing or unknown"),
    ],
)
def test_a_wrong_model_is_refused_by_its_cause(tmp_path, kind, version, change, cause):
    write_model(tmp_path / "m.npz", kind, version, read_model(POSTURE_MODEL, "posture", 1) | change)
    with pytest.raises(InputError, match=cause):
        api.analyser(tmp_path / "m.npz")


@pytest.mark.parametrize("keep", [0, 10, 5000, -30])
def test_a_truncated_model_is_refused(tmp_path, keep):
    (tmp_path / "m.npz").write_bytes(POSTURE_MODEL.read_bytes()[:keep])
    with pytest.raises(InputError, match="damaged"):
        api.analyser(tmp_path / "m.npz")


def test_a_pickle_in_a_model_is_never_opened(tmp_path):
    np.savez(tmp_path / "m.npz", kind="posture", version=1, labels=np.array([{}], object))
    with pytest.raises(InputError, match="not a CAMIT model"):
        api.analyser(tmp_path / "m.npz")
