"""Spans as an `.eaf`, with its media and series."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path, PurePath
from xml.etree.ElementTree import Element

import numpy as np

from vision.io.elan.series import write_series
from vision.io.elan.xml import child, legible, link_url, root, write_xml
from vision.results import Span, Value

_MIME_TYPES = {".mp4": "video/mp4", ".mov": "video/quicktime", ".mpg": "video/mpeg", ".wav": "audio/x-wav"}


def write_eaf(
    path: Path,
    spans: Iterable[Span],
    media_names: Sequence[str] = (),
    series: Mapping[str, Sequence[Value] | np.ndarray] | None = None,
    units: Mapping[str, str] | None = None,
) -> list[Path]:
    """Write `path`, a tier for each track, and beside it what ELAN needs to draw `series`. Gives the files.

    `media_names` are file names, which ELAN looks for in the folder of the `.eaf`: no path of this machine is
    written. `series` is as in a `Report`; its columns of words are left out. `units` is by column.
    """
    document = root("ANNOTATION_DOCUMENT", "EAFv3.0.xsd", AUTHOR="CAMIT", FORMAT="3.0", VERSION="3.0")
    document.set("DATE", datetime.now(UTC).isoformat(timespec="seconds"))
    header = child(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    for name in media_names:
        kind = _MIME_TYPES.get(PurePath(name).suffix.lower(), "video/*")
        links = {"MEDIA_URL": link_url(name), "RELATIVE_MEDIA_URL": f"./{name}"}
        child(header, "MEDIA_DESCRIPTOR", MIME_TYPE=kind, **links)
    beside = write_series(path, series, units or {}, header) if series else []
    child(header, "PROPERTY", str(_add_tiers(document, spans)), NAME="lastUsedAnnotationId")
    child(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="default-lt", TIME_ALIGNABLE="true")
    write_xml(path, document)
    return [path, *beside]


def _add_tiers(document: Element, spans: Iterable[Span]) -> int:
    order = child(document, "TIME_ORDER")
    slots: list[tuple[int, str]] = []
    # ELAN refuses a file with no tier.
    for name, annotations in (_tiers(spans) or {"default": []}).items():
        tier = child(document, "TIER", LINGUISTIC_TYPE_REF="default-lt", TIER_ID=name)
        for start_ms, end_ms, label in annotations:
            first, second = f"ts{len(slots) + 1}", f"ts{len(slots) + 2}"
            slots += [(start_ms, first), (end_ms, second)]
            names = {
                "ANNOTATION_ID": f"a{len(slots) // 2}",
                "TIME_SLOT_REF1": first,
                "TIME_SLOT_REF2": second,
            }
            annotation = child(child(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", **names)
            child(annotation, "ANNOTATION_VALUE", label)
    for time_ms, name in sorted(slots, key=lambda slot: slot[0]):
        child(order, "TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=str(time_ms))
    return len(slots) // 2


def whole_ms(time_s: float) -> int:
    """As it is written. Rounding down would put the start of a frame into the frame before."""
    return max(math.ceil(time_s * 1000 - 1e-3), 0)


def _tiers(spans: Iterable[Span]) -> dict[str, list[tuple[int, int, str]]]:
    """A tier's annotations may be neither empty nor overlapping, so a moment lasts a millisecond, and a span
    that overlaps another goes on a further tier, "name (2)"."""
    tracks: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
    for span in spans:
        start_ms, end_ms = whole_ms(span.start_s), whole_ms(span.end_s)
        tracks[legible(span.track) or "default"].append((start_ms, max(end_ms, start_ms + 1), span.label))
    tiers: dict[str, list[tuple[int, int, str]]] = {}
    for track, annotations in tracks.items():
        names: list[str] = []
        free: list[int] = []
        busy: list[tuple[int, int]] = []
        for annotation in sorted(annotations):
            while busy and busy[0][0] <= annotation[0]:
                heapq.heappush(free, heapq.heappop(busy)[1])
            if not free:
                name = track
                while name in tiers or (names and name in tracks):
                    name = f"{track} ({len(names) + 1})" if name == track else f"{name}'"
                free.append(len(names))
                names.append(name)
                tiers[name] = []
            lane = heapq.heappop(free)
            heapq.heappush(busy, (annotation[1], lane))
            tiers[names[lane]].append(annotation)
    return tiers
