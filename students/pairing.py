"""How an agent trades a short code for a token. Only hashes of either are stored."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import get_random_string

from students.models import Device, PairingCode, PairingFailure, User
from students.turns import turn
from vision.errors import CamitError

CODE_LIFE = timedelta(minutes=10)
FAILURES_AN_ADDRESS = 5
FAILURES_IN_ALL = 100
# No 0, O, 1, I or L: the code is read off one screen and typed on another.
CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


class WrongCode(CamitError):
    pass


class TooManyTries(CamitError):
    pass


def new_code(owner: User) -> str:
    """A code that pairs one camera. It replaces the owner's earlier one."""
    code = get_random_string(8, CODE_LETTERS)
    fields = {"code_hash": hashed(code), "expires_at": timezone.now() + CODE_LIFE}
    PairingCode.objects.update_or_create(owner=owner, defaults=fields)
    return f"{code[:4]}-{code[4:]}"


def pair(code: str, name: str, address: str) -> str:
    """Use up a code and return the new camera's token."""
    now = timezone.now()
    code_hash = hashed(code.strip().upper().replace("-", ""))
    with turn("pairing"):
        failures = PairingFailure.objects
        failures.filter(at__lt=now - CODE_LIFE).delete()
        from_here = failures.filter(address=address)
        if from_here.count() >= FAILURES_AN_ADDRESS or failures.count() >= FAILURES_IN_ALL:
            raise TooManyTries("Too many wrong codes. Wait ten minutes, then try a new one.")
        if found := PairingCode.objects.filter(code_hash=code_hash, expires_at__gt=now).first():
            found.delete()
            return issue_token(Device(owner=found.owner, name=name))
        failures.create(address=address)
    raise WrongCode("That code is wrong, used or too old. Get a new one from the site's Cameras page.")


def issue_token(device: Device) -> str:
    """Save the device with a new token, which is known only to the caller."""
    token = secrets.token_urlsafe(32)
    device.token_hash = hashed(token)
    device.save()
    return token


def device_with(token: str) -> Device | None:
    return Device.objects.filter(token_hash=hashed(token), owner__is_active=True).first()


def hashed(secret: str) -> str:
    # A fast hash serves: tokens are long and random, and codes live for minutes.
    return hashlib.sha256(secret.encode()).hexdigest()
