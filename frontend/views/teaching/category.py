"""One posture: adding, changing, merging and retiring it."""

import secrets

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from frontend.request import Request
from frontend.views.teaching.scope import FIELDS, Scope
from sessions.posture.categories import GOOD, Posture
from sessions.posture.models import PostureCategory
from students.turns import take_turn

MAX_NEW = 20
"""For a studio, and again for each student."""


class CategoryForm(forms.ModelForm):
    colour = forms.ChoiceField(choices=PostureCategory.Colour, widget=forms.RadioSelect)
    symbol = forms.ChoiceField(choices=PostureCategory.Shape, widget=forms.RadioSelect)

    class Meta:
        model = PostureCategory
        fields = FIELDS
        widgets = {
            "name": forms.TextInput({"placeholder": "Such as Raised little finger", "autocomplete": "off"}),
            "kind": forms.RadioSelect,
            "cue": forms.TextInput({"placeholder": "Such as Relax your {hand} hand", "autocomplete": "off"}),
        }
        labels = {"kind": "How it counts", "cue": "What to say", "cue_after_s": "Seconds before saying it"}
        help_texts = {
            "cue": "Said aloud when a fault lasts, unless it is empty. {hand} becomes “left” or “right”."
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
        is_asked_for = not label and row.kind != "ignore"
        next_step = " The next guided minute will ask for it." if is_asked_for else ""
        messages.success(request, f"“{row.name}” is saved.{next_step}")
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
