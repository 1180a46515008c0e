import math
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.errors import InputError
from vision.io.elan import reader
from vision.io.elan.reader import parse_eaf
from vision.io.elan.writer import write_eaf
from vision.results import Span


def aligned(name, first, second, text):
    return (
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" TIME_SLOT_REF1="{first}" '
        f'TIME_SLOT_REF2="{second}"><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>'
    )


def referring(name, parent, text, previous=""):
    previous = previous and f' PREVIOUS_ANNOTATION="{previous}"'
    return (
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{parent}"{previous}>'
        f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
    )


NESTED = f"""<ANNOTATION_DOCUMENT><HEADER TIME_UNITS="milliseconds"><MEDIA_DESCRIPTOR MEDIA_URL="x"/></HEADER>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="t2"/>
<TIME_SLOT TIME_SLOT_ID="t3" TIME_VALUE="5000"/></TIME_ORDER>
<TIER TIER_ID="Strokes" PARENT_REF="Halves">
{referring("s2", "h2", "up", "s1")}{referring("s1", "h2", "down")}</TIER>
<TIER TIER_ID="Phrase">{aligned("p", "t1", "t3", "alap")}</TIER>
<TIER TIER_ID="Halves" PARENT_REF="Phrase">
{aligned("h2", "t2", "t3", "b")}{aligned("h1", "t1", "t2", "")}</TIER>
</ANNOTATION_DOCUMENT>""".encode()


def test_dependent_tiers_share_their_parents_time():
    assert parse_eaf(NESTED) == [
        Span(3, 4, "Strokes", "down"),
        Span(4, 5, "Strokes", "up"),
        Span(1, 5, "Phrase", "alap"),
        Span(1, 3, "Halves", ""),
        Span(3, 5, "Halves", "b"),
    ]


def test_times_are_the_videos_when_it_was_synchronised():
    shifted = NESTED.replace(b'MEDIA_URL="x"', b'MEDIA_URL="x" TIME_ORIGIN="500"')
    assert Span(1.5, 5.5, "Phrase", "alap") in parse_eaf(shifted)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'<!DOCTYPE a [<!ENTITY e "ha">]>' + NESTED, "DOCTYPE"),
        (NESTED[:200], "damaged"),
        (b'<?xml version="1.0" encoding="nonsense"?><a/>', "damaged"),
        (b"<html/>", "not an ELAN"),
        (NESTED.replace(b"milliseconds", b"PAL-frames"), "milliseconds"),
        (NESTED.replace(b"5000", b"soon"), "soon"),
        (NESTED.replace(b"5000", b"50"), "no start and end"),
        (NESTED.replace(b'TIER_ID="Phrase"', b'TIER_ID="Phrase" PARENT_REF="Strokes"'), "depends on itself"),
        (NESTED.replace(b'ANNOTATION_REF="h2"', b'ANNOTATION_REF="gone"'), "no start and end"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        parse_eaf(data)


def test_too_many_annotations_are_refused(monkeypatch):
    monkeypatch.setattr(reader, "MAX_ANNOTATIONS", 4)
    with pytest.raises(InputError, match="over 4 annotations"):
        parse_eaf(NESTED)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9), st.sampled_from(["a", "a (2)", "<&\0"]))))
def test_what_is_written_is_read_back_with_no_overlap_in_a_tier(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "written.eaf"
    write_eaf(path, [Span(start / 10, (start + length) / 10, track, "</é>") for start, length, track in rows])
    spans = parse_eaf(path.read_bytes())
    assert sorted(span.start_s for span in spans) == sorted(start / 10 for start, _, _ in rows)
    assert all(span.label == "</é>" and span.end_s > span.start_s for span in spans)
    assert all(a.end_s <= b.start_s for a, b in pairwise(spans) if a.track == b.track)


def test_series_are_linked_as_elan_needs_them(tmp_path):
    series = {"time_s": [0, 1], "word": ["a", None], "head_qom": [0.5, math.nan], "unseen": [None, None]}
    eaf, numbers, tracks, panels = write_eaf(
        tmp_path / "duo.eaf", [], ["duo.mp4"], series, {"head_qom": "share"}
    )
    assert numbers.read_text() == "#time_s,head_qom\n0.000,0.5\n1.000,NaN\n"
    header = ElementTree.parse(eaf).find("HEADER")
    assert header.find("MEDIA_DESCRIPTOR").get("RELATIVE_MEDIA_URL") == "./duo.mp4"
    links = {
        link.get("RELATIVE_LINK_URL"): link.get("LINK_URL") for link in header.iter("LINKED_FILE_DESCRIPTOR")
    }
    source = ElementTree.parse(tracks).find("tracksource")
    assert source.get("source-url") == links["./duo_series.csv"]
    assert "./duo_tsconf.xml" in links
    assert source.find("track[@name='head_qom']/sample-position/pos").get("col") == "1"
    assert ElementTree.parse(panels).findtext("prefList/String") == "head_qom"
    assert str(tmp_path) not in eaf.read_text()
