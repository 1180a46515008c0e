"""Whose postures a page is about."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from frontend.request import Request
from sessions.posture.categories import Categories, categories_for, studio_categories
from sessions.posture.models import PostureCategory
from sessions.teaching import labels
from students.models import Student

FIELDS = ["name", "colour", "symbol", "kind", "cue", "cue_after_s"]
"""What a teacher sets for a posture."""


@dataclass(frozen=True)
class Scope:
    """A teacher's whole studio, or one student in it."""

    request: Request
    student: Student | None
    categories: Categories

    @classmethod
    def of(cls, request: Request, student_id: str | None) -> "Scope":
        if student_id:
            student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
            return cls(request, student, categories_for(student))
        if not request.user.is_teacher:
            raise Http404
        return cls(request, None, studio_categories(request.user))

    @property
    def owner(self) -> dict[str, Any]:
        return {"student": self.student} if self.student else {"teacher": self.request.user}

    @property
    def url(self) -> str:
        return (
            reverse("student-categories", args=[self.student.pk]) if self.student else reverse("categories")
        )

    def row(self, label: str) -> PostureCategory:
        """This scope's row for a posture, begun as a copy of the one that it has inherited."""
        if not (posture := self.categories.defined.get(label)):
            raise Http404
        inherited = {name: getattr(posture, name) for name in (*FIELDS, "retired", "merged_into")}
        own = PostureCategory.objects.filter(label=label, **self.owner).first()
        return own or PostureCategory(label=label, **inherited, **self.owner)

    def learn_again(self) -> None:
        students = Student.objects.editable_by(self.request.user).filter(takes__labels__isnull=False)
        students = students.filter(pk=self.student.pk) if self.student else students
        # Each takes a turn, and two teachers must take those in the same order.
        for student in students.distinct().order_by("pk"):
            labels.learn(student)
