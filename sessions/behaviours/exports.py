"""A survey's spans as files, under the teacher's names. Hidden behaviours are left out."""

import io
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from django.utils import timezone
from django.utils.text import slugify

from sessions.behaviours.results import Results, results_of
from sessions.behaviours.sources import title_of
from sessions.models import Take
from students.models import Student
from vision.behaviour.api import TRACK
from vision.io.elan.writer import write_eaf
from vision.io.labels import COLUMNS
from vision.io.tables.cells import write_table
from vision.results import Span

_UNUSUAL = "unusual"


def spans_by_take(results: Results) -> dict[Take, list[Span]]:
    """Oldest first. A performer's spans are on a track of the region's name."""
    spans: dict[Take, list[Span]] = {}
    marks = list(results.survey.marks.all()) if results.survey.sought else []
    for finding in sorted(results.findings, key=lambda each: each.take.started_at):
        own, track = spans.setdefault(finding.take, []), finding.lane or TRACK
        for behaviour, clip in results.line(finding):
            own.append(Span(clip.start_s, clip.end_s, track, behaviour.name, clip.confidence))
        for start_s, end_s, confidence in finding.unusual:
            own.append(Span(start_s, end_s, f"{finding.lane} {_UNUSUAL}".strip(), _UNUSUAL, confidence))
        for mark in marks:
            if mark.recording == finding.recording:
                own.append(
                    Span(mark.start_s, mark.end_s, f"{finding.lane} marked".strip(), results.survey.sought)
                )
    return spans


def as_csv(results: Results) -> bytes:
    """The columns of a `spans.csv`, and then which recording each row is of."""
    header = [*COLUMNS, "confidence", "recording", "recorded_at", "take"]
    rows = (
        [*vars(span).values(), *about]
        for take, spans in spans_by_take(results).items()
        for about in [(take.upload_name or title_of(take), _local(take, "%Y-%m-%d %H:%M"), str(take.pk))]
        for span in sorted(spans, key=lambda each: each.start_s)
    )
    return _written(lambda path: write_table(path, header, rows))


def as_eaf(take: Take, spans: list[Span]) -> bytes:
    """ELAN looks for an uploaded video beside the file, under the name that it was uploaded with."""
    media = [take.upload_name] if take.upload_name and not take.is_table else []
    return _written(lambda path: write_eaf(path, spans, media))


def as_zipped_eafs(spans: dict[Take, list[Span]]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for number, (take, own) in enumerate(spans.items(), 1):
            zipped.writestr(f"{number:03}-{file_stem(take)}.eaf", as_eaf(take, own))
    return packed.getvalue()


def file_stem(take: Take) -> str:
    return slugify(Path(take.upload_name).stem, allow_unicode=True)[:80] or _local(take, "%Y-%m-%d-%H%M")


def tables_of(student: Student) -> Iterator[tuple[str, bytes]]:
    """For the student's export: the name and the contents of a CSV for each survey."""
    for survey in student.surveys.exclude(found_at=None):
        yield f"{survey.source}_{survey.pk}.csv", as_csv(*results_of([survey]))


def _local(take: Take, form: str) -> str:
    return timezone.localtime(take.started_at).strftime(form)


def _written(write: Callable[[Path], object]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder) / "spans")
        return path.read_bytes()
