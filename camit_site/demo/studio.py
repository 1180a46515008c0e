"""The demo's teacher, students and camera."""

import logging
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from camit_site.demo.pianist import simulated_pianist
from sessions.analysis import warm_up
from students.models import Device, User
from students.pairing import issue_token
from vision.capture.agent import Agent
from vision.capture.pairing import Pairing
from vision.catalog import ANALYSES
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


PUPILS = (
    Pupil("Amara", 2, "low_wrists", ("left",), (0.9, 0.75, 0.6, 0.65, 0.4, 0.2)),
    Pupil("Ben", 10, "flat_hands", ("left", "right"), (0.75, 0.6, 0.7, 0.5, 0.45)),
    Pupil("Chloe", 1, "flat_hands", ("right",), (0.5, 0.3, 0.35, 0.15, 0)),
    Pupil("Dev", 23, "low_wrists", ("left", "right"), (0.25, 0.3, 0.45, 0.6)),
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
    for pupil in PUPILS:
        user.students.create(name=pupil.name, simulated=True, consented_at=timezone.now())
    issue_token(Device(owner=user, name="Simulated pianist", simulated=True))


def teacher() -> User:
    return User.objects.get(simulated=True, role=User.Role.TEACHER)


def password() -> str:
    """Different on every site, yet known at every start without being stored."""
    return salted_hmac("demo password", "", algorithm="sha256").hexdigest()[:12]


def run_pianist(address: str) -> None:
    """An agent like any other, for as long as its camera is not removed."""
    if device := teacher().devices.filter(name="Simulated pianist", simulated=True).first():
        warm_up()
        pairing = Pairing(f"{address}/", issue_token(device))
        try:
            Agent(
                pairing, simulated_pianist(), ANALYSES["posture"].trimmer, settings.DATA_DIR / "demo-spool"
            ).run()
        except CamitError as error:
            log.warning("The simulated pianist has left: %s", error)
