"""ELAN both ways: a researcher's tiers onto the timeline, and the timeline with its series back out."""

import tempfile
import zipfile
from itertools import groupby
from pathlib import Path

from django.db import transaction

from sessions.archive import exports
from sessions.archive.models import Tier, Video
from sessions.archive.results import series_of, spans_of
from sessions.archive.studies.curves import together_spans
from sessions.archive.studies.models import current_coordination
from sessions.runs.claim import Claim
from students.turns import take_turn
from vision.errors import InputError
from vision.io.elan.reader import MAX_ANNOTATIONS, parse_eaf
from vision.io.elan.writer import whole_ms, write_eaf
from vision.results import Span

MAX_TIERS = 100


@transaction.atomic
def import_tiers(video: Video, eaf: bytes) -> list[Tier]:
    """Each takes the place of an earlier one of its name. Those with no annotation are left out."""
    tiers = [
        Tier(video=video, name=name[:255], annotations=[[s.start_s, s.end_s, s.label] for s in spans])
        for name, spans in groupby(parse_eaf(eaf), lambda span: span.track)
    ]
    if not tiers:
        raise InputError("it has no annotations")
    take_turn(video.take.student_id)
    video.tiers.filter(name__in=[tier.name for tier in tiers]).delete()
    together = [*video.tiers.all(), *tiers]
    if len(together) > MAX_TIERS or sum(len(tier.annotations) for tier in together) > MAX_ANNOTATIONS:
        raise InputError(f"a video has room for {MAX_TIERS} tiers and {MAX_ANNOTATIONS:,} annotations")
    return Tier.objects.bulk_create(tiers)


def make_elan(claim: Claim) -> None:
    exports.export(claim, _write)


def _identity(span: Span) -> tuple[str, str, int]:
    return span.track, span.label, whole_ms(span.start_s)


def _write(claim: Claim, path: Path) -> None:
    video = claim.take.video
    stored, units = series_of(video), claim.take.summary["units"]
    series = {"time_s": stored.times_s, **stored.columns}
    spans = spans_of(video)
    if study := current_coordination(video):
        spans += together_spans(study)
    # An earlier export may have come back with additions. Its copies of our own tiers would be doubled.
    own = {_identity(span) for span in spans}
    for tier in video.tiers.all():
        imported = (Span(start_s, end_s, tier.name, text) for start_s, end_s, text in tier.annotations)
        spans += [span for span in imported if _identity(span) not in own]
    with tempfile.TemporaryDirectory() as scratch:
        files = write_eaf(Path(scratch, f"{video.file_stem}.eaf"), spans, [video.media_name], series, units)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for done, file in enumerate(files):
                claim.report(0.5 + 0.5 * done / len(files))
                archive.write(file, file.name)
