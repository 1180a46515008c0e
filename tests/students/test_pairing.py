from datetime import timedelta

from django.test import Client
from django.utils import timezone

from students import pairing
from students.models import Device, PairingCode, PairingFailure


def offer(code, **fields):
    return Client(enforce_csrf_checks=True).post("/agent/pair", {"code": code, **fields})


def test_a_code_pairs_one_camera_however_it_is_typed(cast):
    code = pairing.new_code(cast.clara)
    token = offer(code.lower().replace("-", ""), name="Studio\n").json()["token"]
    device = pairing.device_with(token)
    assert (device.owner, device.name) == (cast.clara, "Studio")
    assert offer(code).status_code == 403


def test_neither_code_nor_token_is_stored(cast):
    code = pairing.new_code(cast.clara)
    assert code.replace("-", "") not in str(list(PairingCode.objects.values()))
    assert offer(code).json()["token"] not in str(list(Device.objects.values()))


def test_old_and_replaced_codes_are_refused(cast):
    replaced, old = pairing.new_code(cast.clara), pairing.new_code(cast.clara)
    assert offer(replaced).status_code == 403
    PairingCode.objects.update(expires_at=timezone.now())
    assert offer(old).status_code == 403


def test_after_five_wrong_codes_even_the_right_one_must_wait(cast):
    code = pairing.new_code(cast.clara)
    assert [offer("WRONG").status_code for _ in range(6)] == [403] * 5 + [429]
    assert offer(code).status_code == 429
    PairingFailure.objects.update(at=timezone.now() - timedelta(minutes=11))
    assert offer(code).status_code == 200


def test_wrong_codes_from_many_addresses_add_up(cast):
    PairingFailure.objects.bulk_create(
        PairingFailure(address=f"a{n}") for n in range(pairing.FAILURES_IN_ALL)
    )
    assert offer(pairing.new_code(cast.clara)).status_code == 429


def test_the_token_of_a_closed_account_is_dead(cast):
    token = offer(pairing.new_code(cast.clara)).json()["token"]
    cast.clara.is_active = False
    cast.clara.save()
    assert pairing.device_with(token) is None
