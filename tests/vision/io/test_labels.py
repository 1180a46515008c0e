import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.errors import InputError
from vision.io.labels import Spellings, labels_for, parse_spans
from vision.io.tables.cells import MAX_TABLE_BYTES
from vision.results import Span

HEADER = "start_s,end_s,track,label\n"
CLEAN = HEADER + "0,1.5,left,correct\n1.5,4.125,right,très bas\n"
SPANS = [Span(0, 1.5, "left", "correct"), Span(1.5, 4.125, "right", "très bas")]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Anna's \"lesson,,,\n\n" + CLEAN.replace("\n", "\n,,,\n"),
        HEADER + '0,"1,5",left,correct\n"1,5","4,125",right,très bas',
        CLEAN + "5,6,left,\n",
        "Label,Note,Start (s),END_S,Track,\ncorrect,x,0,1.5,Left,\ntrès bas,,1.5,4.125,RIGHT,\n",
    ],
)
def test_files_as_people_save_them_give_the_clean_result(text):
    assert parse_spans(text.encode()) == SPANS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no column start_s"),
        ("start_s;end_s;label\n", "no column track:"),
        ("start_s,end_s,track,label,Label\n", "two columns named label"),
        (HEADER + "0,1,5,left,correct\n", "line 2 has more cells"),
        (HEADER + "0,1,left\n", "line 2 has too few cells"),
        (HEADER + '0,"1,250",left,correct\n', "line 2: end_s is 1,250, which may mean 1.25 or 1250"),
        ("start_s;end_s;track;label\n0,5;1.250;left;a\n", "may mean"),
        (HEADER + "\n0,0:15,left,correct\n", "line 3: end_s must be a plain number"),
        (HEADER + "0,1e999,left,correct\n", "plain number"),
        (HEADER + ",1,left,correct\n", "start_s is empty"),
        (HEADER + "0,NaN,left,correct\n", "end_s is empty"),
        (HEADER + "-1,1,left,correct\n", "negative"),
        (HEADER + "2,1,left,correct\n", "before start_s"),
        (HEADER + '0,1,left,"correct\n1,2,left,correct\n', "line 2: a quote"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_line_and_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_spans(text.encode())


def test_another_encoding_or_an_oversized_file_is_refused():
    with pytest.raises(InputError, match="CSV UTF-8"):
        parse_spans(CLEAN.encode("utf-16"))
    with pytest.raises(InputError, match="limit"):
        parse_spans(bytes(MAX_TABLE_BYTES + 1))


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.integers(0, len(CLEAN)), st.integers(0, 3), st.text(',;\t"\n\r\0 .-e19é²', max_size=4))
def test_any_slip_gives_sound_spans_or_one_line(at, removed, typed):
    try:
        spans = parse_spans((CLEAN[:at] + typed + CLEAN[at + removed :]).encode())
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert all(0 <= span.start_s <= span.end_s and span.track and span.label for span in spans)


def test_labels_are_found_inside_a_folder_or_zip_and_beside_a_file(tmp_path):
    (tmp_path / "take").mkdir()
    (tmp_path / "take" / "Labels.CSV").write_text(CLEAN, "utf-8")
    (tmp_path / "day.1.labels.csv").write_text(CLEAN, "utf-8")
    with zipfile.ZipFile(tmp_path / "take.zip", "w") as archive:
        archive.writestr("take/camera.json", "{}")
        archive.writestr("take/labels.csv", CLEAN)
    for name in ("take", "take.zip", "day.1.bag", "day.1.zip"):
        assert labels_for(tmp_path / name) == SPANS
    with pytest.raises(InputError, match=r"expected day\.2\.labels\.csv beside it"):
        labels_for(tmp_path / "day.2.bag")


def test_a_label_has_one_spelling():
    labels = ["Low wrists", "High Wrists", "high_wrists", "C", "C#"]
    assert list(map(Spellings(["low_wrists"]), labels)) == [
        "low_wrists",
        "High Wrists",
        "High Wrists",
        "C",
        "C#",
    ]
