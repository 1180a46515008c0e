"""Teaching a pattern from a few bars."""

from dataclasses import replace

import numpy as np
import pytest

from vision.conducting import api
from vision.errors import InputError
from vision.io.models import read_model, write_model
from vision.results import Span
from vision.simulate.conducting.paths import Passage, Style, distract, perform


def analyse(table, model=None):
    analyser = api.analyser(model)
    analyser.feed(table)
    return analyser.finish()


@pytest.mark.parametrize(("metre", "stroke"), [("5/4", "thrown"), ("5/4", "straight"), ("7/8", "round")])
def test_a_taught_pattern_is_known_in_another_hand(metre, stroke, tmp_path):
    model, count = tmp_path / "model.npz", int(metre[0])
    shown = perform(1, [Passage(4, metre, 90)], Style(stroke))
    assert api.train([api.examples_in([shown.table()], metre, count)], model) == [
        f"{metre}: {count} beats in a bar, learnt from 4 bars"
    ]
    student = Style(stroke, height_m=0.25, width=0.8, left_handed=True)
    take = perform(2, [Passage(4, metre, 130), Passage(3, "4/4", 130)], student)
    report = analyse(take.table(), model)
    assert [bar["metre"] for bar in report.summary["bars"]] == [bar.label for bar in take.bars]
    beats_s = [span.start_s for span in report.spans if span.track == "beat"]
    assert beats_s == pytest.approx([span.start_s for span in take.beats], abs=0.1)
    ideal = api.ideals(model)[metre]
    assert (len(ideal.beats), ideal.beats[0]) == (count, [0, 0])


def test_an_untaught_five_has_a_tempo_and_no_metre():
    summary = analyse(perform(1, [Passage(5, "5/4", 100)], Style()).table()).summary
    assert (summary["metre"], summary["tempo_bpm"]) == ("other", pytest.approx(100, abs=0.5))


def test_fits_a_known_metre_to_one_student(tmp_path):
    def own_way(seed):
        # Very wide and flat: no textbook draws it so.
        table = perform(seed, [Passage(5, "3/4", 100)], Style()).table()
        return replace(table, values=table.values * [7, 1, 1])

    assert analyse(own_way(2)).summary["metre"] != "3/4"
    api.train([api.examples_in([own_way(1)], "3/4", 3)], tmp_path / "own.npz")
    assert [bar["metre"] for bar in analyse(own_way(2), tmp_path / "own.npz").summary["bars"]] == ["3/4"] * 5


def test_learns_each_name_in_a_labels_file_with_its_own_beats():
    take = perform(3, [Passage(4, "5/4", 120), Passage(4, "3/4", 120)], Style(left_handed=True))
    labels = [replace(bar, label={"5/4": "five", "3/4": "waltz"}[bar.label]) for bar in take.bars]
    taught = api.examples(take.frames(), labels + take.beats)
    assert [(each.name, each.beats, each.bars) for each in taught] == [("five", 5, 4), ("waltz", 3, 4)]


@pytest.mark.parametrize(
    ("labels", "beats", "message"),
    [
        ([Span(1, 1, "beat", "1")], None, "no pattern is named"),
        ([Span(0, 9, "bar", "waltz")], None, "how many beats"),
        ([Span(0, 9, "bar", "waltz")], 40, "from 2 to 12 beats"),
        ([Span(0, 9, "bar", "5/4")], None, "no bar of 5 beats repeats"),
        ([Span(50, 60, "bar", "3/4")], None, "no bar of 3 beats repeats"),
    ],
)
def test_says_why_labels_will_not_do(labels, beats, message):
    with pytest.raises(InputError, match=message):
        api.examples([perform(1, [Passage(5, "3/4", 120)], Style()).table()], labels, beats)


def test_refuses_to_learn_from_a_still_hand():
    with pytest.raises(InputError, match="at least three bars"):
        api.examples_in([distract(1, "still").table()], "5/4", 5)


@pytest.mark.parametrize("damage", [{"shape": np.zeros(3)}, {"width": [np.nan]}, {"beat_steps": [[-1] * 12]}])
def test_refuses_a_damaged_model(damage, tmp_path):
    model = tmp_path / "model.npz"
    api.train([api.examples_in([perform(1, [Passage(3, "3/4", 120)], Style()).table()], "3/4", 3)], model)
    write_model(model, "conducting", 1, read_model(model, "conducting", 1) | damage)
    with pytest.raises(InputError, match="damaged"):
        api.analyser(model)
