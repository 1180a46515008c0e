"""A student's line of models for each kind of camera, and which of them is in use."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import transaction

from sessions.posture.models import PostureModel
from students.models import Student
from students.turns import take_turn
from vision.errors import InputError
from vision.posture.classifier import Classifier
from vision.posture.depth.defaults import POSTURE_MODEL
from vision.posture.methods import Model
from vision.posture.sight import LANDMARKS

KEPT = 30
"""The newest of each line. The one in use is kept however old."""


@transaction.atomic
def add(student: Student, camera: str, classifier: Classifier, **fields: Any) -> PostureModel:
    """The new version goes into use unless it has a `doubt`."""
    line = student.posture_models.filter(camera=camera)
    newest = line.first()
    version = line.create(
        student=student,
        camera=camera,
        number=newest.number + 1 if newest else 1,
        knows=list(classifier.labels),
        **fields,
    )
    classifier.save(version.path)
    if not version.doubt:
        use(student, camera, version)
    for old in line.filter(in_use=False, number__lte=version.number - KEPT):
        old.path.unlink(missing_ok=True)
        old.delete()
    return version


@transaction.atomic
def use(student: Student, camera: str, version: PostureModel | None) -> None:
    """None goes back to what serves a student who has taught nothing."""
    take_turn(student.pk)
    line = student.posture_models.filter(camera=camera)
    line.update(in_use=False)
    if version:
        line.filter(pk=version.pk).update(in_use=True, doubt="")


def classifier_of(version: PostureModel | None, camera: str) -> Classifier | None:
    """The version's, or else what judges a student who has taught nothing."""
    for path in filter(None, [version.path if version else None, settings.POSTURE_MODEL, POSTURE_MODEL]):
        with suppress(InputError):
            classifier = Model.load(path).classifier
            if (classifier.descriptor == LANDMARKS) == (camera == PostureModel.Camera.WEBCAM):
                return classifier
    return None
