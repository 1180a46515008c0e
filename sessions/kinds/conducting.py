"""Conducting, as a kind of practice."""

from typing import Any

from sessions.conducting.models import Pattern, PatternQuerySet
from sessions.kinds.kind import Judge, Legend
from sessions.models import Take
from sessions.posture.categories import Categories, Posture
from students.models import Student
from students.passages import Passage
from vision.conducting import api
from vision.errors import InputError

_NO_FAULT = Posture("good_conducting", "Nothing to mend", "fine", colour="green", symbol="check")
_NOT_CONDUCTING = {"unseen": "Hand not seen", "idle": "Not conducting"}


def judge(student: Student | None, passages: list[Passage], _: bool) -> Judge:
    """With the patterns that were taught for the student."""
    taught = Pattern.objects.for_student(student).learnt().select_related("take") if student else []
    # Bars beyond a plan's end go on as its last, so one bar stands for any number.
    sections = [{**passage, "bars": passage["bars"] or 1} for passage in passages]
    try:
        return Judge(
            api.analyser([each.path for each in taught], api.Plan.from_json(sections) if sections else None)
        )
    except InputError as error:
        raise InputError(f"a taught pattern cannot be used: {error}") from error


def ideals(taught: PatternQuerySet) -> dict[str, dict[str, Any]]:
    """The drawings, by name. A built-in metre keeps the textbook's, however it was fitted."""
    built_in = {name: vars(ideal) for name, ideal in api.ideals().items()}
    return built_in | dict(taught.learnt().exclude(name__in=list(built_in)).values_list("name", "ideal"))


def fault(_: Categories, label: str) -> Posture:
    if label not in api.FAULTS:
        return _NO_FAULT
    return Posture(label, api.FAULTS[label].name, "fault", api.FAULTS[label].cue, colour="orange")


def legend(_: Take) -> Legend:
    return Legend(lambda state: "green" if state == "conducting" else None, _captions, [])


def _captions(values: dict[str, Any]) -> list[tuple[str, str | None]]:
    if values["state"] != "conducting":
        return [(_NOT_CONDUCTING[values["state"]], None)]

    def told(**forms: str) -> str:
        return ", ".join(form.format(values[name]) for name, form in forms.items() if values[name])

    place = told(metre="{}", bar="bar {:.0f}", beat="beat {:.0f}")
    return [(place, "green"), (told(tempo_bpm="{:.0f} a minute", target_bpm="target {:.0f}"), None)]
