"""The demo's teacher, students and camera."""

import logging
import uuid
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from camit_site.demo import conductor
from camit_site.demo.camera import simulated_camera
from camit_site.demo.pianists import FIVE_FINGERS, MINUET, PIANISTS, Pianist
from sessions.scoring.analysis import warm_up
from students.assignments import Assignment
from students.models import Device, Student, User
from students.pairing import issue_token
from vision.capture.agent import Agent
from vision.capture.pairing import Pairing
from vision.catalog import warm_trimmer
from vision.errors import CamitError

log = logging.getLogger(__name__)

_EXERCISES = {
    FIVE_FINGERS: "Slowly, each hand alone and then both together.",
    MINUET: "The first eight bars. Think of a ball under each hand.",
}
_GOALS = {FIVE_FINGERS: (Assignment.Unit.MINUTES, 1), MINUET: (Assignment.Unit.SCORE, 80)}
_CAMERA, _FORMER_CAMERA = "Simulated camera", "Simulated pianist"


@transaction.atomic
def create() -> None:
    """Make the teacher, a pianist, the conductor and the camera, unless an earlier start has."""
    if User.objects.filter(simulated=True, role=User.Role.TEACHER).exists():
        return
    if User.objects.filter(username="demo").exists():
        raise CamitError(
            "somebody on this site signs in as “demo”. Run the demo with another CAMIT_DATA_DIR."
        )
    user = User.objects.create_user("demo", password=password(), simulated=True)
    for name, how in _EXERCISES.items():
        user.exercises.create(name=name, instructions=how)
    enrol(user, PIANISTS[0])
    student = user.students.create(name=conductor.NAME, simulated=True, consented_at=timezone.now())
    exercise = user.exercises.create(name=conductor.EXERCISE, kind="conducting", passages=conductor.PASSAGES)
    since = timezone.now() - timedelta(days=conductor.TAKES[-1][0])
    student.assignments.create(exercise=exercise, unit=Assignment.Unit.SCORE, goal=85, created_at=since)
    issue_token(Device(owner=user, name=_CAMERA, simulated=True))


@transaction.atomic
def enrol(teacher: User, pianist: Pianist) -> None:
    """Unless an earlier start has, whatever they have been called since."""
    key = uuid.uuid5(uuid.NAMESPACE_OID, f"{teacher.pk} {teacher.date_joined.isoformat()} {pianist.name}")
    if Student.objects.filter(Q(pk=key) | Q(name=pianist.name), simulated=True).exists():
        return
    student = teacher.students.create(pk=key, name=pianist.name, simulated=True, consented_at=timezone.now())
    since = timezone.now() - timedelta(days=max(pianist.takes))
    for exercise in teacher.exercises.filter(name__in=pianist.exercises, retired=False).order_by("pk"):
        unit, goal = _GOALS[exercise.name]
        student.assignments.create(exercise=exercise, unit=unit, goal=goal, created_at=since)


def teacher() -> User:
    return User.objects.get(simulated=True, role=User.Role.TEACHER)


def password() -> str:
    """Different on every site, yet known at every start without being stored."""
    return salted_hmac("demo password", "", algorithm="sha256").hexdigest()[:12]


def run_camera(address: str) -> None:
    """An agent like any other, for as long as its camera is not removed."""
    if device := teacher().devices.filter(name__in=[_CAMERA, _FORMER_CAMERA], simulated=True).first():
        warm_up()
        authority = settings.OWN_CERTIFICATE.read_text() if settings.OWN_CERTIFICATE else ""
        pairing = Pairing(f"{address}/", issue_token(device), authority)
        try:
            Agent(pairing, simulated_camera(), warm_trimmer, settings.DATA_DIR / "demo-spool").run()
        except CamitError as error:
            log.warning("The simulated camera has stopped: %s", error)
