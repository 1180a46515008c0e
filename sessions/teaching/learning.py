"""The job that learns from a student's labels, and then chooses what to ask next."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
from django.conf import settings
from filelock import FileLock

from sessions.categories import Categories, categories_for
from sessions.claim import Claim
from sessions.models import Take
from sessions.taught import Label, PostureModel, Question
from sessions.teaching import versions
from sessions.teaching.labels import open_questions
from sessions.teaching.looks import RECENT_TAKES, analysed_takes, has_looks, looks_of
from students.models import Student
from vision.errors import CamitError, InputError
from vision.posture.classifier import Classifier
from vision.posture.depth.defaults import POSTURE_MODEL
from vision.posture.methods import Model
from vision.posture.sight import LANDMARKS
from vision.posture.teach.examples import Examples
from vision.posture.teach.learn import FEWEST_EXAMPLES
from vision.posture.teach.lesson import teach
from vision.posture.teach.questions import choose_questions

BATCH = 5
_CONFUSED_BELOW = 0.5
_LOOK_S = 0.13
"""About how far apart a take's looks are."""


def learn(claim: Claim) -> None:
    student = claim.student
    student.folder.mkdir(parents=True, exist_ok=True)
    with FileLock(student.folder / "learning.lock"):
        categories = categories_for(student)
        too_few = [camera for camera in PostureModel.Camera.values if not _learn(claim, camera, categories)]
        questions = [] if open_questions(student).exists() else _choose(claim)
        with claim.completing(options={"too_few": too_few}):
            still_there = set(student.takes.values_list("pk", flat=True))
            Question.objects.bulk_create(each for each in questions if each.take_id in still_there)


def _learn(claim: Claim, camera: str, categories: Categories) -> bool:
    """Make a new version if the labels have changed. False if they are too few for one."""
    student = claim.student
    takes = analysed_takes(student).filter(camera=camera)
    rows = list(Label.objects.filter(take__in=takes.values("pk")))
    meanings = [(row.pk, (each := categories[row.label]).label, each.kind, each.retired) for row in rows]
    fingerprint = hashlib.sha256(repr(meanings).encode()).hexdigest()
    line = list(student.posture_models.filter(camera=camera))
    if not rows or (line and line[0].fingerprint == fingerprint):
        return True

    by_take = defaultdict(list)
    for row in rows:
        by_take[row.take_id].append(row)
    parts = [
        (examples, by_take[take.pk])
        for take in takes.filter(pk__in=by_take)
        if (examples := _examples(take, by_take[take.pk], categories, claim))
    ]
    counts = Counter(label for examples, _ in parts for label in examples.labels)
    # Without good posture to compare with, a model could only tell one fault from another.
    if not any(categories[label].kind == "fine" and n >= FEWEST_EXAMPLES for label, n in counts.items()):
        return False
    if alone := len(parts) == 1:
        parts = [(half, parts[0][1]) for half in _halves(parts[0][0])]

    in_use = next((each for each in line if each.in_use), None)
    rival = _rival(camera, in_use, categories, guided=any(row.source == "guided" for row in rows))
    known = set(in_use.label_ids if in_use else ())
    try:
        lesson = teach(
            [examples for examples, _ in parts],
            [label for label in counts if categories[label].kind != "fault"],
            rival,
            [[row.pk in known for row in own] for _, own in parts],
        )
    except CamitError:
        return False

    current = _classifier(camera, in_use)
    forgotten = {categories[label].label for label in (current.labels if current else ())}
    forgotten = {each.label for each in categories} & forgotten - set(lesson.classifier.labels)
    accuracy = lesson.assessment.accuracy
    if any(each.fingerprint == fingerprint and not each.doubt for each in line):
        # An undo has led back to examples whose model was in use before.
        doubt = ""
    elif forgotten:
        doubt = PostureModel.Doubt.FORGETS
    elif not lesson.assessment.better:
        doubt = PostureModel.Doubt.WORSE
    elif not rival and accuracy is not None and accuracy < _CONFUSED_BELOW:
        doubt = PostureModel.Doubt.CONFUSED
    else:
        doubt = ""
    with claim.holding():
        versions.add(
            student,
            camera,
            lesson.classifier,
            doubt=doubt,
            seconds={label: round(count * _LOOK_S, 1) for label, count in counts.items()},
            # Two halves of one take are enough to notice nonsense, but say nothing of another day.
            recall={} if alone else lesson.assessment.recall,
            label_ids=[row.pk for row in rows],
            fingerprint=fingerprint,
        )
    return True


def _examples(take: Take, rows: list[Label], categories: Categories, claim: Claim) -> Examples | None:
    if not (looks := looks_of(take, claim)):
        return None
    examples = Examples.of(looks, [row.span(categories[row.label].label) for row in rows])
    # A retired label is not learnt, but still hides the labels that it corrected.
    kept = np.array([not categories[row.label].retired for row in rows])[examples.span_index]
    return _only(examples, kept) if kept.any() else None


def _only(examples: Examples, chosen: np.ndarray) -> Examples:
    return replace(examples, looks=examples.looks.only(chosen), span_index=examples.span_index[chosen])


def _halves(examples: Examples) -> list[Examples]:
    """The earlier and the later half of each label's time."""
    labels, early = np.array(examples.labels), np.zeros(len(examples.looks), bool)
    for label in set(examples.labels):
        own = np.flatnonzero(labels == label)
        early[own[: len(own) // 2]] = True
    return [_only(examples, early), _only(examples, ~early)]


def _classifier(camera: str, version: PostureModel | None) -> Classifier | None:
    """The version's, or else what judges a student who has taught nothing."""
    for path in filter(None, [version and version.path, settings.POSTURE_MODEL, POSTURE_MODEL]):
        try:
            classifier = Model.load(path).classifier
        except InputError:
            continue
        if (classifier.descriptor == LANDMARKS) == (camera == PostureModel.Camera.WEBCAM):
            return classifier
    return None


def _rival(
    camera: str, in_use: PostureModel | None, categories: Categories, guided: bool
) -> Classifier | None:
    """What a new version must not be worse than. A guided minute is a request for a model of one's own."""
    if (guided and not in_use) or not (classifier := _classifier(camera, in_use)):
        return None
    return replace(classifier, labels=tuple(categories[label].label for label in classifier.labels))


def _choose(claim: Claim) -> list[Question]:
    """The next batch, about the recent takes from the camera that the student last used."""
    student = claim.student
    takes = list(analysed_takes(student).filter(guided=False).exclude(replay_name="")[:RECENT_TAKES])
    takes = [take for take in takes if take.camera == takes[0].camera]
    if not takes:
        return []
    # The teacher is waiting, so takes that are not ready are left for a later batch.
    ready = [take for take in takes if has_looks(take)] or takes[:1]
    offered = [(take, looks) for take in ready if (looks := looks_of(take, claim))]
    pool = [
        (looks, [clip.span() for clip in (*take.labels.all(), *take.questions.all())])
        for take, looks in offered
    ]
    return [
        Question(
            take=offered[each.take][0], side=each.span.track, start_s=each.span.start_s, end_s=each.span.end_s
        )
        for each in choose_questions(pool, _doubter(student, takes[0].camera), BATCH)
    ]


def _doubter(student: Student, camera: str) -> Classifier | None:
    """The newest version, in use or not: its doubts are those that the answers so far have left."""
    newest = student.posture_models.filter(camera=camera).first()
    return _classifier(camera, newest)
