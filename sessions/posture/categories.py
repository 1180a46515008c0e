"""The postures of a studio or a student: the built-in ones, then the teachers' rows, then the student's."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Q, QuerySet

from sessions.posture.models import Label, PostureCategory
from students.models import Student, User
from vision.posture.categories import BUILT_IN, UNUSUAL, Category

GOOD = "correct"
_LOOKS = {
    GOOD: ("green", "check"),
    "low_wrists": ("orange", "down"),
    "flat_hands": ("pink", "flat"),
    "high_wrists": ("blue", "up"),
    "collapsed_knuckles": ("purple", "dip"),
    UNUSUAL.label: ("red", "alert"),
}


@dataclass(frozen=True)
class Posture(Category):
    """A category as the pages show it."""

    colour: str = "red"
    symbol: str = "alert"
    retired: bool = False
    merged_into: str = ""

    @property
    def is_built_in(self) -> bool:
        return self.label in _LOOKS

    @property
    def is_fixed(self) -> bool:
        """Scores cannot do without these two, so they keep their kind and are never merged or retired."""
        return self.label in (GOOD, UNUSUAL.label)

    @property
    def drawing(self) -> str:
        """The name of its picture in icons.svg, after "hand-"."""
        return self.label if self.is_built_in and self.label != UNUSUAL.label else "other"

    @property
    def sample_cue(self) -> str:
        return self.cue_for("left")

    def cue_for(self, side: str) -> str:
        return self.cue.replace("{hand}", side)


_BUILT_IN = {
    each.label: Posture(**vars(each), colour=_LOOKS[each.label][0], symbol=_LOOKS[each.label][1])
    for each in (*BUILT_IN, UNUSUAL)
}


class Categories:
    """`categories[label]` is what a label means now. Iterating gives those that can be taught."""

    def __init__(self, rows: Iterable[PostureCategory] = ()) -> None:
        """Of two rows with one label, the later counts."""
        fields = Posture.__dataclass_fields__
        self.defined = _BUILT_IN | {
            row.label: Posture(**{f: getattr(row, f) for f in fields}) for row in rows
        }
        """Merged and retired ones too, each as itself."""

    def __iter__(self) -> Iterator[Posture]:
        return (
            each
            for label, each in self.defined.items()
            if label != UNUSUAL.label and not each.retired and self[label].label == label
        )

    def __getitem__(self, label: str) -> Posture:
        """A label that only some model knows counts as a fault with no cue."""
        posture = self.defined.get(label) or Posture(label, label.replace("_", " ").capitalize(), "fault")
        # Two teachers of one student may have merged the same two postures, each into the other.
        passed = {label}
        while posture.merged_into in self.defined and posture.merged_into not in passed:
            passed.add(posture.merged_into)
            posture = self.defined[posture.merged_into]
        return replace(posture, kind="ignore") if posture.retired else posture

    def for_analyser(self, cues: bool = True) -> list[Category]:
        """Under their own labels, as a model may be older than a merge."""
        return [replace(self[label], label=label, cue=self[label].cue * cues) for label in self.defined]

    @property
    def scoring_key(self) -> str:
        """Differs whenever the same verdicts would give another score; empty for the built-in meanings."""
        changed = sorted(
            (label, self[label].kind)
            for label in self.defined
            if self[label].kind != ("fine" if label == GOOD else "fault")
        )
        return hashlib.sha256(repr(changed).encode()).hexdigest()[:16] if changed else ""


def studio_categories(teacher: User) -> Categories:
    return Categories(PostureCategory.objects.filter(teacher=teacher))


def categories_for(student: Student) -> Categories:
    return categories_by_student(Student.objects.filter(pk=student.pk))[student.pk]


def categories_by_student(students: QuerySet[Student]) -> dict[UUID, Categories]:
    """In three queries, however many students. Where two teachers disagree, the student's first counts."""
    ids = students.values("pk")
    links = Student.teachers.through.objects.filter(student__in=ids)
    # A student who is handed over keeps those of the old studio's postures that they have examples of.
    labelled = Label.objects.filter(take__student__in=ids, label__startswith=PostureCategory.NEW_PREFIX)
    studio = Q(teacher__in=links.values("user")) | Q(student=None, label__in=labelled.values("label"))
    rows = defaultdict(list)
    for row in PostureCategory.objects.filter(studio | Q(student__in=ids)):
        for key in [row.student_id] if row.student_id else [row.teacher_id, row.label]:
            rows[key].append(row)

    sources: dict[UUID, list[UUID | int | str]] = defaultdict(list)
    for student_id, label in labelled.order_by("label").values_list("take__student", "label").distinct():
        sources[student_id].append(label)
    for student_id, teacher_id in links.order_by("-pk").values_list("student", "user"):
        sources[student_id].append(teacher_id)
    for student_id in [key for key in rows if isinstance(key, UUID)]:
        sources[student_id].append(student_id)
    found = {
        student_id: Categories(row for key in keys for row in rows.get(key, ()))
        for student_id, keys in sources.items()
    }
    return defaultdict(Categories, found)
