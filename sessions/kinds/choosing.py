"""What a page may choose about a new take, whether it is played or uploaded."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from uuid import UUID

from sessions.kinds import KINDS, known_kind
from students.assignments import Assignment
from students.passages import chosen_passages


def _assignment(student_id: UUID, sent: object) -> Assignment | None:
    """None unless it is one of the student's."""
    with suppress(ValueError):
        current = Assignment.objects.current().filter(student=student_id).select_related("exercise")
        return current.filter(pk=int(str(sent))).first()
    return None


def chosen_fields(student_id: UUID, choices: Mapping[Any, object]) -> dict[str, Any]:
    """The take's. It keeps its own copy of the passages, as the teacher may edit the exercise later."""
    assignment = _assignment(student_id, choices.get("assignment"))
    kind = known_kind(choices.get("kind") or (assignment and assignment.exercise.kind))
    if assignment and assignment.exercise.kind != kind:
        assignment = None
    set_passages = assignment and assignment.exercise.passages
    return {
        "kind": kind,
        "assignment": assignment,
        "passages": set_passages or chosen_passages(choices.get("passage")),
        "guided": choices.get("guided") is True and KINDS[kind].is_labelled,
    }
