"""The conducting patterns that a teacher's students are judged by, and teaching another from a take."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from frontend.access import only_for
from frontend.request import Request
from frontend.views.work import stage_of
from sessions.conducting.models import Pattern
from sessions.kinds.conducting import ideals
from sessions.models import Take
from sessions.replay.models import OwnPlaying
from sessions.teaching import patterns as teaching
from students.assignments import Exercise
from students.models import Student, User
from students.passages import PATTERN_NAME_LENGTH
from vision.conducting.api import OTHER

_BEATS = range(2, 13)


class PatternForm(forms.Form):
    name = forms.CharField(
        max_length=PATTERN_NAME_LENGTH,
        help_text="Such as 5/4. Another way of beating 3/4 is called 3/4 too, so that it counts as 3/4.",
        widget=forms.TextInput({"list": "metres", "autocomplete": "off"}),
    )
    beats = forms.IntegerField(
        label="Beats in a bar",
        min_value=_BEATS[0],
        max_value=_BEATS[-1],
        required=False,
        help_text="Only if the name does not say.",
    )
    start_s = forms.FloatField(label="From second", min_value=0)
    end_s = forms.FloatField(label="To second", min_value=0)

    def __init__(self, take: Take, known: dict[str, dict[str, Any]], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._take, self._known = take, known

    @property
    def ends(self) -> list[forms.BoundField]:
        return [self["start_s"], self["end_s"]]

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if name.casefold() == OTHER or not name.isprintable():
            raise forms.ValidationError("Choose another name.")
        return name

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        known, metre = self._known.get(data["name"]), re.fullmatch(r"([0-9]+)/[0-9]+", data["name"])
        usual = len(known["beats"]) if known else metre and int(metre[1])
        data["beats"] = data["beats"] or usual
        if data["beats"] not in _BEATS:
            self.add_error("beats", f"Say how many beats a bar has, from {_BEATS[0]} to {_BEATS[-1]}.")
        elif known and data["beats"] != usual:
            self.add_error(
                "name", f"{data['name']} has {usual} beats. Call this “{data['name']} in {data['beats']}”."
            )
        if not data["start_s"] < min(data["end_s"], self._take.duration_s):
            self.add_error("end_s", "That stretch is not part of the take.")
        if (
            Pattern.objects.filter(take__student=self._take.student_id).learnt().count()
            >= Pattern.MAX_PER_STUDENT
        ):
            self.add_error(None, f"There are {Pattern.MAX_PER_STUDENT} patterns already. Remove one first.")


@only_for(User.Role.TEACHER)
def patterns(request: Request) -> HttpResponse:
    taught = Pattern.objects.editable_by(request.user).select_related("run", "take__student")
    own = OwnPlaying.objects.filter(teacher=request.user).values_list("student", flat=True).first()
    listed = list(taught.defer("take__summary").order_by("-pk"))
    busy = next((each for each in listed if each.run and each.run.is_active), None)
    context = {
        "built_in": ideals(Pattern.objects.none()).values(),
        "for_all": [each for each in listed if each.take.student_id == own],
        "for_one": [each for each in listed if each.take.student_id != own],
        "busy": busy,
        "stage": busy and stage_of(busy.take, busy.run),
    }
    return render(request, "frontend/conducting/patterns.html", context)


def teach(request: Request, take_id: str) -> HttpResponse:
    takes = Take.objects.filter(student__in=Student.objects.editable_by(request.user), kind="conducting")
    take = get_object_or_404(
        takes.select_related("student"), pk=take_id, state=Take.State.DONE, has_footage=True
    )
    for_all = OwnPlaying.objects.filter(teacher=request.user, student=take.student_id).exists()
    known = ideals(Pattern.objects.for_student(take.student))
    initial = _suggestion(take, for_all)
    form = PatternForm(take, known, request.POST or None, initial=initial)
    if form.is_valid():
        teaching.teach(take, **form.cleaned_data)
        return redirect("patterns")
    context = {"take": take, "form": form, "for_all": for_all, "metres": list(known)}
    return render(request, "frontend/conducting/teach_pattern.html", context)


def _suggestion(take: Take, for_all: bool) -> dict[str, object]:
    seen = take.passages[0]["metre"] if take.passages else take.summary["metre"]
    # Where an exercise changes metre, the bars after the change would spoil the lesson.
    bars = take.summary["bars"]
    later_s = (bar["start_s"] for bar in bars if take.passages and bar["target_metre"] not in (seen, None))
    # A new pattern is often taken for a built-in one, so only a student's take suggests its name.
    name = "" if for_all or seen == OTHER else seen
    return {"name": name, "start_s": 0, "end_s": round(next(later_s, take.duration_s), 1)}


@require_POST
def remove(request: Request, pattern_id: int) -> HttpResponse:
    pattern = get_object_or_404(Pattern.objects.editable_by(request.user), pk=pattern_id)
    teaching.remove(pattern)
    messages.success(request, f"“{pattern}” is removed. Takes that it has judged keep their scores.")
    known = ideals(Pattern.objects.of_studio(request.user))
    for exercise in Exercise.objects.editable_by(request.user):
        if pattern.name in {each["metre"] for each in exercise.passages} - set(known):
            messages.warning(
                request, f"“{exercise}” still asks for it. Teach it again, or edit the exercise."
            )
    return redirect("patterns")
