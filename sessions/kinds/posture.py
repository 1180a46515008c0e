"""Piano posture, as a kind of practice."""

from typing import Any

from django.conf import settings

from sessions.kinds.kind import Judge, Legend
from sessions.models import Take
from sessions.posture.categories import GOOD, Categories, Posture, categories_for
from students.models import Student
from students.passages import Passage
from vision.catalog import ANALYSES
from vision.errors import InputError

_NOT_JUDGED = {"moving": "Moving", "off_keys": "Off the keys", "unseen": "Not seen"}


def judge(student: Student | None, _: list[Passage], cues: bool) -> Judge:
    """With the student's own models and categories."""
    categories = categories_for(student) if student else Categories()
    own = [each.path for each in student.posture_models.filter(in_use=True)] if student else []
    try:
        analyser = ANALYSES["posture"].analyser(
            categories=categories.for_analyser(cues),
            if_suited=[*own, *filter(None, [settings.POSTURE_MODEL])],
        )
    except InputError as error:
        whose = "the student's or the site's" if own else "the site's"
        raise InputError(f"{whose} posture model cannot be used: {error}") from error
    return Judge(analyser, categories.scoring_key)


def fault(categories: Categories, label: str) -> Posture:
    return categories[label or GOOD]


def legend(take: Take) -> Legend:
    categories = categories_for(take.student)

    def colour(label: str | None) -> str | None:
        return categories[label].colour if label else None

    def verdict(side: str, values: dict[str, Any]) -> tuple[str, str | None]:
        label = values.get(f"{side}_posture")
        unjudged = _NOT_JUDGED.get(values.get(f"{side}_state", ""), "Not judged")
        return f"{side.capitalize()}: {categories[label].name if label else unjudged}", colour(label)

    looks = [[each.name, each.colour, each.merged_into] for each in categories.defined.values()]
    return Legend(colour, lambda values: [verdict(side, values) for side in ("left", "right")], looks)
