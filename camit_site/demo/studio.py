"""The demo's teacher, students and camera."""

import logging
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from camit_site.demo import conductor
from camit_site.demo.pianist import simulated_pianist
from sessions.kinds import DEFAULT_KIND
from sessions.scoring.analysis import warm_up
from students.assignments import Assignment
from students.models import Device, User
from students.pairing import issue_token
from vision.capture.agent import Agent
from vision.capture.pairing import Pairing
from vision.catalog import warm_trimmer
from vision.errors import CamitError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pupil:
    name: str
    seed: int
    fault: str
    hands: tuple[str, ...]
    fault_shares: tuple[float, ...]
    """How much of each take is played with the fault, oldest take first."""
    days_ago: tuple[int, ...]
    exercises: tuple[str, ...]
    """Those assigned, which the takes go through in turn."""
    comment: str = ""
    """The teacher's, on the newest take."""


_EXERCISES = {
    "Five-finger pattern": "Slowly, each hand alone and then both together.",
    "Minuet in G": "The first eight bars. Think of a ball under each hand.",
}
_PATTERN, _MINUET = _EXERCISES
_GOALS = {_PATTERN: (Assignment.Unit.MINUTES, 1), _MINUET: (Assignment.Unit.SCORE, 80)}

PUPILS = (
    Pupil(
        "Amara",
        2,
        "low_wrists",
        ("left",),
        (0.9, 0.75, 0.6, 0.65, 0.4, 0.2),
        (19, 14, 9, 3, 2, 1),
        (_PATTERN, _MINUET),
        "Much better! Just here your left wrist still dips. Think of a string lifting it.",
    ),
    Pupil(
        "Ben",
        10,
        "flat_hands",
        ("left", "right"),
        (0.75, 0.6, 0.7, 0.5, 0.45),
        (24, 20, 15, 11, 8),
        (_PATTERN,),
    ),
    Pupil("Chloe", 1, "flat_hands", ("right",), (0.5, 0.3, 0.35, 0.15, 0), (16, 10, 5, 2, 1), (_MINUET,)),
    Pupil("Dev", 23, "low_wrists", ("left", "right"), (0.25, 0.3, 0.45, 0.6), (17, 12, 4, 2), (_PATTERN,)),
)


@transaction.atomic
def create() -> None:
    """Make the teacher and students, unless an earlier start has."""
    if User.objects.filter(simulated=True, role=User.Role.TEACHER).exists():
        return
    if User.objects.filter(username="demo").exists():
        raise CamitError(
            "somebody on this site signs in as “demo”. Run the demo with another CAMIT_DATA_DIR."
        )
    user = User.objects.create_user("demo", password=password(), simulated=True)
    exercises = {name: user.exercises.create(name=name, instructions=how) for name, how in _EXERCISES.items()}
    for pupil in PUPILS:
        student = user.students.create(name=pupil.name, simulated=True, consented_at=timezone.now())
        for name in pupil.exercises:
            unit, goal = _GOALS[name]
            since = timezone.now() - timedelta(days=max(pupil.days_ago))
            student.assignments.create(exercise=exercises[name], unit=unit, goal=goal, created_at=since)
    student = user.students.create(name=conductor.NAME, simulated=True, consented_at=timezone.now())
    exercise = user.exercises.create(name=conductor.EXERCISE, kind="conducting", passages=conductor.PASSAGES)
    since = timezone.now() - timedelta(days=conductor.TAKES[-1][0])
    student.assignments.create(exercise=exercise, unit=Assignment.Unit.SCORE, goal=85, created_at=since)
    issue_token(Device(owner=user, name="Simulated pianist", simulated=True))


def teacher() -> User:
    return User.objects.get(simulated=True, role=User.Role.TEACHER)


def password() -> str:
    """Different on every site, yet known at every start without being stored."""
    return salted_hmac("demo password", "", algorithm="sha256").hexdigest()[:12]


def run_pianist(address: str) -> None:
    """An agent like any other, for as long as its camera is not removed."""
    if device := teacher().devices.filter(name="Simulated pianist", simulated=True).first():
        warm_up([DEFAULT_KIND])
        authority = settings.OWN_CERTIFICATE.read_text() if settings.OWN_CERTIFICATE else ""
        pairing = Pairing(f"{address}/", issue_token(device), authority)
        try:
            Agent(pairing, simulated_pianist(), warm_trimmer, settings.DATA_DIR / "demo-spool").run()
        except CamitError as error:
            log.warning("The simulated pianist has left: %s", error)
