"""Discovery from end to end, on simulated series whose behaviours are known."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from vision.behaviour import clusters
from vision.behaviour.api import Moment, discover, more_like, series_of
from vision.errors import InputError
from vision.frame import ColourFrame, TableFrame
from vision.simulate.behaviour import pictures, script, series, spans_of

TABLE, TRUTH = series(script("abcd", rounds=3))


def labels_at(times_s, spans):
    labels = np.full(len(times_s), "", object)
    for span in spans:
        labels[(times_s >= span.start_s) & (times_s < span.end_s)] = span.label
    return labels


def agreement(table, truth, spans):
    true, given = labels_at(table.times_s, truth), labels_at(table.times_s, spans)
    return adjusted_rand_score(true[true != ""], given[true != ""])


def rows(table, kept):
    return replace(table, times_s=table.times_s[kept], values=table.values[kept])


def with_rare(label, seconds, places):
    passages = list(script("abc", rounds=6))
    for place in reversed(places):
        passages.insert(place, (label, seconds))
    table, truth = series(passages)
    return table, [Moment(0, span.start_s, span.end_s, "shrug") for span in truth if span.label == label]


def test_it_finds_the_behaviours_their_shares_and_their_order():
    found = discover([TABLE])
    [spans] = found.spans
    assert agreement(TABLE, TRUTH, spans) > 0.93
    assert [each.name for each in found.behaviours] == [f"Behaviour {n}" for n in (1, 2, 3, 4)]
    assert sum(each.share for each in found.behaviours) == pytest.approx(1)
    assert sum(found.follows.values()) == len(TRUTH) - 1
    assert all(a.end_s == b.start_s for a, b in pairwise(spans))
    assert all(0.5 < span.confidence <= 1 for span in spans)
    assert (found.unusual, found.warnings) == ([], [])
    for each in found.behaviours:
        own = {(span.start_s, span.end_s) for span in spans if span.label == each.name}
        assert {(moment.start_s, moment.end_s) for moment in each.typical} == own


def test_behaviours_are_shared_by_recordings_with_other_rates_and_columns():
    other, truth = series(script("db", rounds=2, seed=1), rate_hz=100, seed=1)
    other = TableFrame(("extra", *other.names[::-1]), other.times_s, other.values[:, [0, 5, 4, 3, 2, 1, 0]])
    found = discover([TABLE, rows(TABLE, slice(3)), other])
    middles_s = [np.array([(span.start_s + span.end_s) / 2 for span in own]) for own in (TRUTH, truth)]
    names = dict(zip((span.label for span in TRUTH), labels_at(middles_s[0], found.spans[0]), strict=True))
    assert list(labels_at(middles_s[1], found.spans[2])) == [names[span.label] for span in truth]
    assert found.spans[1] == []
    assert ["extra" in found.warnings[0], "1 of the 3" in found.warnings[1]] == [True, True]


def test_segments_outside_the_sample_are_taken_in_and_a_seed_repeats(monkeypatch):
    monkeypatch.setattr(clusters, "_FEWEST", 20)
    table, truth = series(script("abc", rounds=14, seconds=6))
    found = discover([table], seed=3)
    assert agreement(table, truth, found.spans[0]) > 0.9
    assert discover([table], seed=3) == found


def test_grain_changes_the_count():
    counts = [len(discover([TABLE], grain).behaviours) for grain in (-3, -1, 0, 3)]
    assert counts == sorted(set(counts))


def test_what_happens_once_is_unusual():
    table, [odd] = with_rare("z", 3, [8])
    found = discover([table])
    [unusual] = found.unusual
    assert (unusual.start_s, unusual.end_s) == pytest.approx((odd.start_s, odd.end_s), abs=0.8)
    assert len(found.behaviours) == 3
    assert labels_at(np.array([odd.start_s + 1.5]), found.spans[0]) == [""]


@pytest.mark.parametrize("seconds", [1, 4])
def test_three_examples_find_the_rest(seconds):
    table, moments = with_rare("r", seconds, [2, 5, 8, 11, 14, 17])
    found = sorted(more_like(moments[:3], [table]), key=lambda each: each.start_s)
    assert [each.start_s for each in found] == pytest.approx([each.start_s for each in moments[3:]], abs=0.4)
    assert [each.end_s for each in found] == pytest.approx([each.end_s for each in moments[3:]], abs=0.4)
    assert {each.label for each in found} == {"shrug"}


def test_a_common_behaviour_takes_its_taught_name_and_no_other_does():
    first = next(span for span in TRUTH if span.label == "b")
    taught = [Moment(0, first.start_s + 1, first.start_s + 5, "behaviour 1"), Moment(0, 900, 905, "late")]
    found = discover([TABLE], taught=taught)
    assert agreement(TABLE, TRUTH, found.spans[0]) > 0.9
    assert [(each.name, each.count) for each in found.behaviours if each.taught] == [("behaviour 1", 3)]
    assert len({each.name.casefold() for each in found.behaviours}) == 4
    assert found.warnings == ["'late' was left out: nothing was measured in its time."]
    with pytest.raises(InputError, match="nothing was measured"):
        more_like(taught[1:], [TABLE])


def test_progress_rises_and_can_cancel():
    told = []
    discover([TABLE], progress=told.append)
    assert (told[0], told[-1], sorted(told)) == (0, 1, told)
    with pytest.raises(ZeroDivisionError):
        discover([TABLE], progress=lambda done: 1 / (done < 0.5))


def test_video_shows_its_behaviours():
    passages = script("abc", rounds=2, seconds=6)
    table = series_of(ColourFrame(time_s, (320, 240), rgb.view) for time_s, rgb in pictures(passages))
    assert agreement(table, spans_of(passages), discover([table]).spans[0]) > 0.85


def scaled(values):
    return values * [1e-6, 1, 1e9, -3, 1, 1] + [0, 1e6, 0, 0, 0, 0]


def spiked(values):
    return np.where(np.arange(len(values))[:, None] == 500, 1e9, values)


def holed(values):
    return np.where(np.random.default_rng(0).random(values.shape) < 0.3, np.nan, values)


def half_seen(values):
    return np.where((np.arange(len(values))[:, None] // 700 == 1) & (np.arange(6) < 2), np.nan, values)


def wrapped(values):
    return values * 25 % 360


def widened(values):
    return values @ np.random.default_rng(0).normal(size=(6, 70))


def padded(values):
    return np.column_stack([values, values[:, 0], np.full((len(values), 2), [0.1, np.nan])])


@pytest.mark.parametrize("change", [scaled, spiked, holed, half_seen, wrapped, widened, padded])
def test_awkward_columns_change_little(change):
    values = change(TABLE.values)
    table = TableFrame(tuple(f"c{n}" for n in range(values.shape[1])), TABLE.times_s, values)
    assert agreement(table, TRUTH, discover([table]).spans[0]) > 0.85


@pytest.mark.parametrize("slower", [0.6, 8, 30])
def test_other_paces_change_little(slower):
    table = replace(TABLE, times_s=TABLE.times_s * slower)
    truth = [replace(span, start_s=span.start_s * slower, end_s=span.end_s * slower) for span in TRUTH]
    assert agreement(table, truth, discover([table]).spans[0]) > 0.85


def test_irregular_and_repeated_times_change_little():
    table = rows(TABLE, np.sort(np.random.default_rng(0).integers(len(TABLE.times_s), size=2000)))
    assert agreement(table, TRUTH, discover([table]).spans[0]) > 0.85


def test_a_gap_has_no_behaviour():
    found = discover([rows(TABLE, (TABLE.times_s < 30) | (TABLE.times_s >= 42))])
    assert list(labels_at(np.array([29.9, 30.1, 41.9, 42.1]), found.spans[0]) != "") == [1, 0, 0, 1]
    assert found.warnings == ["Nothing was measured for 12 s, and that time has no behaviour."]


@pytest.mark.parametrize("noise", [0.1, 100])
def test_one_behaviour_is_one(noise):
    table, _ = series([("a", 10)] * 6, noise=noise)
    [only] = discover([table]).behaviours
    assert (only.count, only.share) == (1, pytest.approx(1))


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ([rows(TABLE, slice(90))], "too short"),
        ([rows(TABLE, slice(1))], "nothing in it changes"),
        ([replace(TABLE, times_s=TABLE.times_s * 0)], "too short"),
        ([replace(TABLE, values=TABLE.values * 0 + 0.1)], "nothing in it changes"),
        ([replace(TABLE, values=TABLE.values * np.nan)], "nothing in it changes"),
        ([TABLE, replace(TABLE, names=tuple("uvwxyz"))], "no column in common"),
        ([], "no measurements"),
    ],
)
def test_nothing_to_go_on_is_said_plainly(tables, message):
    with pytest.raises(InputError, match=message):
        discover(tables)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_any_table_gives_sound_spans_or_a_message(seed):
    rng = np.random.default_rng(seed)
    shape = (rng.choice([12, 60, 200, 700]), rng.integers(1, 4))
    times_s = np.cumsum(rng.exponential(rng.choice([0.03, 0.1, 2]), shape[0]) ** rng.choice([1, 2]))
    values = [
        rng.normal(size=shape),
        rng.normal(size=shape).cumsum(axis=0),
        (rng.random(shape) < 0.01) * 1.0,
        (rng.random(shape) < 0.01).cumsum(axis=0) * 1.0,
        np.outer(times_s, np.ones(shape[1])),
    ][seed % 5]
    values[rng.random(shape) < rng.choice([0, 0.5])] = np.nan
    starts_s = rng.choice(times_s, rng.integers(3)).tolist()
    taught = [Moment(0, start_s, start_s + rng.choice([0, 0.01, 3, 1e4]), "x") for start_s in starts_s]
    try:
        found = discover([TableFrame(tuple("abc"[: shape[1]]), times_s, values)], seed % 7 - 3, taught)
    except InputError as error:
        assert "too short" in str(error) or "nothing in it changes" in str(error)
        return
    [spans] = found.spans
    assert spans
    assert all(span.start_s < span.end_s and 0 < span.confidence <= 1 for span in spans)
    assert all(a.end_s <= b.start_s for a, b in pairwise(spans))
    assert 0 < sum(each.share for each in found.behaviours) <= 1.0001
