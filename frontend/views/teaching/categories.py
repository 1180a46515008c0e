"""The postures of a studio or of one student: adding, changing, merging and retiring them."""

import secrets
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from frontend.request import Request
from sessions.posture.categories import GOOD, Categories, Posture, categories_for, studio_categories
from sessions.posture.models import PostureCategory
from sessions.teaching import labels
from students.models import Student
from students.turns import take_turn

MAX_NEW = 20
"""For a studio, and again for each student."""

_FIELDS = ["name", "colour", "symbol", "kind", "cue", "cue_after_s"]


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
        inherited = {name: getattr(posture, name) for name in (*_FIELDS, "retired", "merged_into")}
        own = PostureCategory.objects.filter(label=label, **self.owner).first()
        return own or PostureCategory(label=label, **inherited, **self.owner)

    def learn_again(self) -> None:
        students = Student.objects.editable_by(self.request.user).filter(takes__labels__isnull=False)
        students = students.filter(pk=self.student.pk) if self.student else students
        # Each takes a turn, and two teachers must take those in the same order.
        for student in students.distinct().order_by("pk"):
            labels.learn(student)


class CategoryForm(forms.ModelForm):
    colour = forms.ChoiceField(choices=PostureCategory.Colour, widget=forms.RadioSelect)
    symbol = forms.ChoiceField(choices=PostureCategory.Shape, widget=forms.RadioSelect)

    class Meta:
        model = PostureCategory
        fields = _FIELDS
        widgets = {"kind": forms.RadioSelect}
        labels = {"cue": "What to say", "cue_after_s": "Seconds before saying it"}
        help_texts = {
            "cue": "Said aloud when a fault lasts. {hand} becomes “left” or “right”. Empty is silent."
        }

    def __init__(self, scope: Scope, row: PostureCategory) -> None:
        super().__init__(scope.request.POST if scope.request.method == "POST" else None, instance=row)
        self._others = [each for each in scope.categories.defined.values() if each.label != row.label]
        posture = scope.categories.defined.get(row.label)
        if posture and posture.is_built_in:
            del self.fields["symbol"]
        if posture and posture.is_fixed:
            del self.fields["kind"]
        if row.label == GOOD:
            del self.fields["cue"], self.fields["cue_after_s"]

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if name.casefold() in {each.name.casefold() for each in self._others}:
            raise forms.ValidationError("There is already a posture with this name.")
        return name


def categories(request: Request, student_id: str | None = None) -> HttpResponse:
    scope = Scope.of(request, student_id)
    every = scope.categories
    active = [each for each in every.defined.values() if every[each.label] == each and not each.retired]
    context = {
        "scope": scope,
        "active": active,
        "put_away": [(each, every[each.label]) for each in every.defined.values() if each not in active],
        "own_labels": set(PostureCategory.objects.filter(**scope.owner).values_list("label", flat=True)),
        "studio_labels": studio_categories(request.user).defined,
    }
    return render(request, "frontend/teaching/categories.html", context)


def category(request: Request, label: str = "", student_id: str | None = None) -> HttpResponse:
    """With no label, a new one."""
    scope = Scope.of(request, student_id)
    row = scope.row(label) if label else _new_row(scope)
    form = CategoryForm(scope, row)
    added = PostureCategory.objects.filter(label__startswith=PostureCategory.NEW_PREFIX, **scope.owner)
    if form.is_bound and not label and added.count() >= MAX_NEW:
        form.add_error(
            "name", f"There can be {MAX_NEW} postures of your own. Rename one that you no longer use."
        )
    if form.is_valid():
        with transaction.atomic():
            form.save()
            if label and "kind" in form.changed_data:
                scope.learn_again()
        messages.success(request, f"“{row.name}” is saved.")
        return redirect(scope.url)
    context = {
        "scope": scope,
        "form": form,
        "posture": scope.categories.defined.get(label),
        "others": [each for each in scope.categories if each.label != label],
    }
    return render(request, "frontend/teaching/category.html", context)


def _new_row(scope: Scope) -> PostureCategory:
    """With a colour and a symbol that nothing else has, while there are any."""
    others: list[Posture] = list(scope.categories.defined.values())
    return PostureCategory(
        label=PostureCategory.NEW_PREFIX + secrets.token_hex(6),
        colour=min(PostureCategory.Colour.values, key=[each.colour for each in others].count),
        symbol=min(PostureCategory.Shape.values, key=[each.symbol for each in others].count),
        **scope.owner,
    )


@require_POST
@transaction.atomic
def move(request: Request, label: str, student_id: str | None = None) -> HttpResponse:
    """Merge, retire or bring back. No label is touched, so each of these can be undone."""
    take_turn(request.user.pk)
    scope = Scope.of(request, student_id)
    row, action = scope.row(label), request.POST.get("action")
    targets = {each.label: each.name for each in scope.categories if each.label != label}
    into = request.POST.get("into", "") if action == "merge" else ""
    outcomes = {"retire": "is retired", "restore": "is back"}
    if into in targets:
        outcomes["merge"] = f"now counts as “{targets[into]}”"
    if scope.categories.defined[label].is_fixed or action not in outcomes:
        return HttpResponse("That cannot be done with this posture.", "text/plain", 400)
    row.retired, row.merged_into = action == "retire", into
    row.save()
    scope.learn_again()
    messages.success(request, f"“{row.name}” {outcomes[action]}. Its examples are kept.")
    return redirect(scope.url)


@require_POST
@transaction.atomic
def follow_studio(request: Request, label: str, student_id: str) -> HttpResponse:
    """Drop a student's own version of a posture that the studio has too."""
    scope = Scope.of(request, student_id)
    if label not in studio_categories(request.user).defined:
        raise Http404
    PostureCategory.objects.filter(label=label, **scope.owner).delete()
    scope.learn_again()
    return redirect(scope.url)


@require_safe
def colours(request: Request, student_id: str) -> HttpResponse:
    """A style sheet, as the site's policy allows no style inside a page. No text of a user's is in it."""
    students = Student.objects.visible_to(request.user) | Student.objects.uploadable_by(request.user)
    every = categories_for(get_object_or_404(students, pk=student_id))
    rule = '[data-posture="{}"]:not([data-colour]) {{ --tone: var(--{}); }}\n'
    return HttpResponse(
        "".join(rule.format(label, every[label].colour) for label in every.defined), "text/css"
    )
