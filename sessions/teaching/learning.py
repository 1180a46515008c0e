"""The job that learns from a student's labels, and then chooses what to ask next."""

import hashlib
from collections import Counter
from dataclasses import replace

from sessions.posture.categories import Categories, categories_for
from sessions.posture.models import Label, PostureModel, Question
from sessions.runs.claim import Claim
from sessions.teaching import questions, versions
from sessions.teaching.examples import Part, gather
from sessions.teaching.labels import open_questions
from sessions.teaching.looks import analysed_takes
from students.turns import alone
from vision.errors import CamitError
from vision.posture.classifier import Classifier
from vision.posture.teach.learn import FEWEST_EXAMPLES
from vision.posture.teach.lesson import Lesson, teach
from vision.posture.webcam.shape import VIEW

_CONFUSED_BELOW = 0.5
_LOOK_S = 0.13
"""About how far apart a take's looks are."""


def learn(claim: Claim) -> None:
    student = claim.student
    with alone(f"learning {student.pk}"):
        student.folder.mkdir(parents=True, exist_ok=True)
        categories = categories_for(student)
        too_few = [camera for camera in PostureModel.Camera.values if not _learn(claim, camera, categories)]
        batch = [] if open_questions(student).exists() else questions.choose(claim)
        with claim.completing(options={"too_few": too_few}):
            still_there = set(student.takes.values_list("pk", flat=True))
            Question.objects.bulk_create(each for each in batch if each.take_id in still_there)


def _learn(claim: Claim, camera: str, categories: Categories) -> bool:
    """Make a new version if the labels have changed. False if they are too few for one."""
    student = claim.student
    rows = list(Label.objects.filter(take__in=analysed_takes(student).filter(camera=camera).values("pk")))
    meanings = [(row.pk, (each := categories[row.label]).label, each.kind, each.retired) for row in rows]
    fingerprint = hashlib.sha256(repr(meanings).encode()).hexdigest()
    line = list(student.posture_models.filter(camera=camera))
    if not rows or (line and line[0].fingerprint == fingerprint):
        return True

    parts = gather(rows, categories, claim)
    counts = Counter(label for part in parts for label in part.examples.labels)
    # Without good posture to compare with, a model could only tell one fault from another.
    if not any(categories[label].kind == "fine" and n >= FEWEST_EXAMPLES for label, n in counts.items()):
        return False
    in_use = next((each for each in line if each.in_use), None)
    current = _current(in_use, camera, parts[0], categories)
    # A first guided minute asks for a model of one's own, so the standard one is no rival to it.
    rival = None if not in_use and _is_guided(parts[0]) else current
    known = set(in_use.label_ids if in_use else ())
    # Two halves of one take are enough to notice nonsense, but say nothing of another day.
    checked = parts if len(parts) > 1 else parts[0].halves()
    try:
        lesson = teach(
            [part.examples for part in checked],
            [label for label in counts if categories[label].kind != "fault"],
            rival,
            [[row.pk in known for row in part.rows] for part in checked],
        )
    except CamitError:
        return False

    # The teacher has asked for it, by changing what the same examples mean or by undoing back to old ones.
    redefined = in_use and in_use.fingerprint != fingerprint and known == {row.pk for row in rows}
    asked = redefined or any(each.fingerprint == fingerprint and not each.doubt for each in line)
    with claim.holding():
        versions.add(
            student,
            camera,
            lesson.classifier,
            doubt="" if asked else _doubt(lesson, current, rival is not None, categories),
            seconds={label: round(count * _LOOK_S, 1) for label, count in counts.items()},
            recall=lesson.assessment.recall if len(parts) > 1 else {},
            label_ids=[row.pk for row in rows],
            fingerprint=fingerprint,
        )
    return True


def _is_guided(part: Part) -> bool:
    return any(row.source == "guided" for row in part.rows)


def _current(
    in_use: PostureModel | None, camera: str, newest: Part, categories: Categories
) -> Classifier | None:
    """What judges the student now, under today's labels. None once a guided minute has taught a new place."""
    classifier = versions.classifier_of(in_use, camera)
    if not classifier or (_is_guided(newest) and not newest.is_seen_as(classifier.mean[VIEW])):
        return None
    return replace(classifier, labels=tuple(categories[label].label for label in classifier.labels))


def _doubt(lesson: Lesson, current: Classifier | None, contested: bool, categories: Categories) -> str:
    """Why the new version must wait for the teacher, if it must."""
    needed = {each.label for each in categories} & set(current.labels if current else ())
    accuracy = lesson.assessment.accuracy
    if needed - set(lesson.classifier.labels):
        return PostureModel.Doubt.FORGETS
    if not lesson.assessment.better:
        return PostureModel.Doubt.WORSE
    if not contested and accuracy is not None and accuracy < _CONFUSED_BELOW:
        return PostureModel.Doubt.CONFUSED
    return ""
