"""The tiers of an `.eaf` as spans."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from vision.errors import InputError
from vision.io.limits import MAX_TIME_S
from vision.results import Span

MAX_EAF_BYTES = 32 * 2**20
MAX_TIERS = 500
MAX_ANNOTATIONS = 100_000
# An annotation is three elements and two time slots. Each element costs memory, however short its tag.
_MAX_TAGS = 10 * MAX_ANNOTATIONS


def parse_eaf(data: bytes) -> list[Span]:
    """Every annotation of every tier, by tier in the file's order and then by time.

    The track is the tier's name and the label its text, which may be empty. Times are the master media's.
    An annotation with no times of its own gets those that ELAN shows: an equal share of its parent's.
    """
    document = _parse_xml(data)
    tiers = document.findall("TIER")
    if len(tiers) > MAX_TIERS:
        raise InputError(f"it has over {MAX_TIERS} tiers")
    if len(document.findall("TIER/ANNOTATION/*")) > MAX_ANNOTATIONS:
        raise InputError(f"it has over {MAX_ANNOTATIONS:,} annotations")
    slots_s = _slots_s(document)
    times_s: dict[str, tuple[float, float]] = {}
    for tier in _parents_first(tiers):
        times_s.update(_aligned(tier, slots_s))
        times_s.update(_referring(tier, times_s))
    spans = []
    for tier in tiers:
        for annotation in sorted(tier.findall("ANNOTATION/*"), key=lambda it: _times_of(it, times_s)):
            text = (annotation.findtext("ANNOTATION_VALUE") or "").strip()
            spans.append(Span(*_times_of(annotation, times_s), tier.get("TIER_ID", ""), text))
    return spans


def _parse_xml(data: bytes) -> Element:
    if len(data) > MAX_EAF_BYTES or data.count(b"<") > _MAX_TAGS:
        raise InputError(
            f"it is over the limit of {MAX_EAF_BYTES >> 20} MB or {MAX_ANNOTATIONS:,} annotations"
        )
    try:
        document = ElementTree.fromstring(data, forbid_dtd=True)
    except DefusedXmlException as error:
        raise InputError("it has a DOCTYPE, which no ELAN file has") from error
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"it is not an ELAN (.eaf) file, or is damaged: {error}") from error
    if document.tag != "ANNOTATION_DOCUMENT":
        raise InputError("it is XML, but not an ELAN (.eaf) file")
    return document


def _slots_s(document: Element) -> dict[str, float]:
    """The slots that have a time."""
    if document.find("HEADER[@TIME_UNITS]") is not document.find("HEADER[@TIME_UNITS='milliseconds']"):
        raise InputError("its times are not in milliseconds: open it in ELAN and save it again")
    master = document.find("HEADER/MEDIA_DESCRIPTOR")
    # ELAN's time 0 is this far into a video that has been synchronised with others.
    origin_ms = 0.0 if master is None else _milliseconds(master.get("TIME_ORIGIN", "0"))
    return {
        slot.get("TIME_SLOT_ID", ""): (origin_ms + _milliseconds(slot.attrib["TIME_VALUE"])) / 1000
        for slot in document.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]")
    }


def _milliseconds(text: str) -> float:
    if not (text.strip().isdecimal() and float(text) <= MAX_TIME_S * 1000):
        raise InputError(f"the time {text[:20]!r} is not milliseconds within {MAX_TIME_S // 3600} hours")
    return float(text)


def _parents_first(tiers: list[Element]) -> list[Element]:
    parents = {tier.get("TIER_ID", ""): tier.get("PARENT_REF", "") for tier in tiers}

    def depth(tier: Element) -> int:
        name = tier.get("TIER_ID", "")
        for steps in range(len(parents) + 1):
            if not (name := parents.get(name, "")):
                return steps
        raise InputError(f"the tier {name[:40]!r} depends on itself")

    return sorted(tiers, key=depth)


def _aligned(tier: Element, slots_s: dict[str, float]) -> Iterator[tuple[str, tuple[float, float]]]:
    """Times of annotations between two slots. Slots with no time get one here, for the tiers below to use."""
    annotations = tier.findall("ANNOTATION/ALIGNABLE_ANNOTATION")
    ends = [(it.get("TIME_SLOT_REF1", ""), it.get("TIME_SLOT_REF2", "")) for it in annotations]
    after = dict(ends)
    for first, second in ends:
        if first in slots_s and second not in slots_s:
            chain = [first, second]
            while chain[-1] not in slots_s and chain[-1] in after:
                chain.append(after.pop(chain[-1]))
            if chain[-1] in slots_s:
                shares_s = np.linspace(slots_s[first], slots_s[chain[-1]], len(chain)).tolist()
                slots_s.update(zip(chain, shares_s, strict=True))
    for annotation, (first, second) in zip(annotations, ends, strict=True):
        if first in slots_s and second in slots_s and slots_s[first] <= slots_s[second]:
            yield annotation.get("ANNOTATION_ID", ""), (slots_s[first], slots_s[second])


def _referring(tier: Element, times_s: Mapping[str, tuple[float, float]]) -> dict[str, tuple[float, float]]:
    """Times of annotations that point at a parent."""
    families: dict[str, list[Element]] = defaultdict(list)
    for annotation in tier.iterfind("ANNOTATION/REF_ANNOTATION"):
        families[annotation.get("ANNOTATION_REF", "")].append(annotation)
    found = {}
    for parent, family in families.items():
        if parent in times_s:
            start_s, end_s = times_s[parent]
            edges_s = [start_s + (end_s - start_s) * place / len(family) for place in range(len(family))]
            edges_s.append(end_s)
            after = {it.get("PREVIOUS_ANNOTATION"): it.get("ANNOTATION_ID", "") for it in family}
            name = None
            for place in range(len(family)):
                if (name := after.get(name)) is None:
                    break
                found[name] = edges_s[place], edges_s[place + 1]
    return found


def _times_of(annotation: Element, times_s: Mapping[str, tuple[float, float]]) -> tuple[float, float]:
    if (name := annotation.get("ANNOTATION_ID", "")) not in times_s:
        raise InputError(f"the annotation {name[:40]!r} has no start and end: check it in ELAN")
    return times_s[name]
