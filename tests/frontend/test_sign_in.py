from datetime import timedelta

from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client

from tests.running_site import PASSWORD

SIGNED_IN, WRONG, LOCKED = 302, 200, 429


def sign_in(name, password=PASSWORD, address="127.0.0.1"):
    return Client(REMOTE_ADDR=address).post("/sign-in/", {"username": name, "password": password}).status_code


def lock_out(name):
    assert [sign_in(name, f"guess-{number}") for number in range(8)] == [WRONG] * 7 + [LOCKED]


def test_wrong_passwords_lock_one_name_at_one_address_for_ten_minutes(cast):
    lock_out("amara")
    assert sign_in("amara") == LOCKED
    assert "guess-" not in str(AccessAttempt.objects.values().get())
    assert sign_in("ben") == sign_in("amara", address="127.0.0.2") == SIGNED_IN
    assert sign_in("amara") == LOCKED
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=10))
    assert sign_in("amara") == SIGNED_IN


def test_a_new_password_from_the_teacher_works_at_once(cast):
    lock_out("amara")
    fields = {"name": "Amara", "username": "amara", "password": "another-one-7"}
    cast.clara.client.post(f"{cast.amara.student.get_absolute_url()}edit/", fields)
    assert sign_in("amara", "another-one-7") == SIGNED_IN


def test_changing_ones_password_needs_the_old_one_and_ends_other_sessions(cast):
    elsewhere = Client()
    elsewhere.force_login(cast.ngozi)
    new = {"new_password1": "another-one-7", "new_password2": "another-one-7"}
    assert "incorrectly" in cast.ngozi.client.post("/account/", {"old_password": "guess", **new}).text
    page = cast.ngozi.client.post("/account/", {"old_password": PASSWORD, **new}, follow=True)
    assert "Your password is changed" in page.text
    assert elsewhere.get("/").url.startswith("/sign-in/")
    assert (sign_in("ngozi"), sign_in("ngozi", "another-one-7")) == (WRONG, SIGNED_IN)


def test_one_address_cannot_go_on_guessing_under_new_names(cast, monkeypatch):
    monkeypatch.setattr("frontend.views.people.sign_in.FAILURES_AN_ADDRESS", 3)
    assert [sign_in(f"name{n}", "guess") for n in range(4)] == [WRONG, WRONG, WRONG, LOCKED]
    assert sign_in("ben", address="127.0.0.2") == SIGNED_IN
