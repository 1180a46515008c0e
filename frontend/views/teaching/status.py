"""Where a student's teaching stands, in plain words."""

from dataclasses import dataclass
from typing import Any

from sessions.models import Run
from sessions.posture.categories import GOOD, Categories, Posture
from sessions.posture.models import PostureModel
from students.models import Student, User

_ENOUGH_S, _RELIABLE = 5, 0.9


@dataclass(frozen=True)
class Standing:
    """How one posture fares in one version."""

    posture: Posture
    seconds: float
    per_cent: int | None
    need: str


def status(student: Student, user: User) -> dict[str, Any]:
    """For the pages that wait for learning to end."""
    runs = list(student.runs.filter(job=Run.Job.TEACH))
    newest = student.posture_models.order_by("-pk").first()
    busy = any(run.is_active for run in runs)
    is_teacher = Student.objects.editable_by(user).filter(pk=student.pk).exists()
    return {
        "busy": busy,
        "in_use": [str(each) for each in student.posture_models.filter(in_use=True)],
        "news": "Learning…" if busy else _news(runs[-1] if runs else None, newest, is_teacher),
    }


def _news(run: Run | None, newest: PostureModel | None, is_teacher: bool) -> str:
    """Versions and percentages are for those who choose between versions."""
    if run and run.error:
        return f"CAMIT could not learn: {run.error}."
    if run and run.options.get("too_few"):
        return "There are too few examples to learn from. CAMIT needs to see hands playing with good posture."
    if not newest:
        return ""
    if newest.doubt and not is_teacher:
        return "CAMIT is not sure of these examples yet. More examples will help."
    if newest.doubt:
        why = newest.get_doubt_display()
        return f"Version {newest.number} is ready but not in use. {why} More examples will help."
    if not newest.in_use:
        return ""
    if not is_teacher:
        return "CAMIT has learnt these hands."
    news = f"CAMIT has learnt these hands. Version {newest.number} is in use."
    if newest.accuracy is None:
        return news
    return f"{news} On takes that it did not learn from, it is right {newest.accuracy:.0%} of the time."


def standings(version: PostureModel, categories: Categories) -> list[Standing]:
    found = []
    for posture in categories:
        seconds, recall = version.seconds.get(posture.label, 0), version.recall.get(posture.label)
        if not seconds:
            need = "No examples yet"
        elif recall is not None and recall < _RELIABLE:
            need = "Needs more examples"
        elif seconds < _ENOUGH_S or posture.label not in version.knows:
            need = "Needs longer examples"
        else:
            need = "Needs examples from another take" if recall is None else ""
        found.append(Standing(posture, seconds, None if recall is None else round(100 * recall), need))
    return found


def neediest(found: list[Standing], wanted: set[str]) -> Standing | None:
    """A posture that was never shown may be one that the student never has, so it counts only if `wanted`."""
    needy = [each for each in found if each.need and (each.seconds or each.posture.label in {GOOD, *wanted})]

    def rank(each: Standing) -> tuple[bool, float, float]:
        unreliable = each.per_cent is not None and each.per_cent < 100 * _RELIABLE
        return bool(each.seconds), each.per_cent or 0 if unreliable else 100, each.seconds

    return min(needy, key=rank, default=None)
