"""Which series the site's takes offer to a survey. A source is a kind of series whose columns compare."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models.fields.json import KeyTextTransform
from django.utils import timezone
from django.utils.dateformat import format as format_date

from sessions.archive.models import KIND as MOVEMENT
from sessions.archive.models import Collection
from sessions.behaviours.models import KIND, Survey
from sessions.models import Take, TakeQuerySet
from students.models import Student

DEPTH_HANDS, WEBCAM_HANDS, CONDUCTING = "depth-hands", "webcam-hands", "conducting"
PERFORMERS, PICTURE = "performers", "picture"
_NAMES = {
    DEPTH_HANDS: "Hands, from the depth camera",
    WEBCAM_HANDS: "Hands, from an ordinary camera",
    CONDUCTING: "The conducting hand",
    PERFORMERS: "Performers' movement",
    PICTURE: "Movement in the whole picture",
}


def table_source(columns: Iterable[str]) -> str:
    """Tables are surveyed together if they have the same columns."""
    return "table-" + hashlib.sha256(",".join(sorted(columns)).encode()).hexdigest()[:12]


def source_name(source: str) -> str:
    return _NAMES.get(source, "Tables with the same columns")


def is_table(source: str) -> bool:
    return source not in _NAMES


def title_of(take: Take) -> str:
    if take.kind == MOVEMENT:
        return take.video.title
    return (
        take.upload_name
        if take.kind == KIND
        else format_date(timezone.localtime(take.started_at), "j M Y, H:i")
    )


@dataclass(frozen=True)
class Scope:
    """One take, one collection, or else all of a student's takes that are in no collection."""

    student: Student
    take: Take | None = None
    collection: Collection | None = None

    @classmethod
    def of(cls, survey: Survey) -> "Scope":
        return cls(survey.student, survey.take, survey.collection)

    @classmethod
    def around(cls, take: Take) -> "Scope":
        """The widest that the take is in. It never reaches another student's recordings."""
        return cls(take.student, collection=take.video.collection if take.kind == MOVEMENT else None)

    @property
    def fields(self) -> dict[str, object]:
        """As a `Survey` has them."""
        return vars(self).copy()

    def takes(self) -> TakeQuerySet:
        takes = Take.objects.filter(student=self.student)
        if self.take:
            return takes.filter(pk=self.take.pk)
        return takes.filter(video__collection=self.collection)

    def sources(self) -> dict[str, list[UUID]]:
        """The takes that offer each source, newest first."""
        offered = defaultdict(list)
        rows: Any = self.takes().filter(guided=False).annotate(own=KeyTextTransform("source", "summary"))
        for key, *facts in rows.values_list("pk", "kind", "camera", "results_name", "duration_s", "own"):
            for source in _offered(*facts):
                offered[source].append(key)
        return dict(offered)


def _offered(kind: str, camera: str, results_name: str, duration_s: float, own: str) -> list[str]:
    if kind == MOVEMENT:
        return [PERFORMERS] * bool(results_name) + [PICTURE] * bool(duration_s)
    if not results_name:
        return []
    return [
        {KIND: own, "conducting": CONDUCTING}.get(kind, WEBCAM_HANDS if camera == "webcam" else DEPTH_HANDS)
    ]
