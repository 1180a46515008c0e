"""What SQLite's single writer keeps apart, done at the same moment on PostgreSQL."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection
from django.test import Client

from sessions.footage import uploads
from sessions.models import Run, Take
from sessions.runs import lifecycle
from sessions.runs.claim import Claim, Lost
from students import first_teacher, invitations, pairing
from students.models import Device, PairingFailure, User
from students.turns import alone
from tests.running_site import PASSWORD
from vision.errors import CamitError


def at_once(*functions):
    barrier = threading.Barrier(len(functions))

    def call(function):
        try:
            connection.ensure_connection()
            barrier.wait()
            with suppress(CamitError, Lost):
                return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(functions)) as pool:
        return list(pool.map(call, functions))


def signs_up(path, name):
    return lambda: Client().post(path, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def test_a_link_makes_one_account(cast):
    path = f"/join/{invitations.invite(cast.clara, 'teacher')}/"
    at_once(*(signs_up(path, f"new{n}") for n in range(6)))
    assert User.objects.filter(username__startswith="new").count() == 1


def test_there_is_one_first_teacher(cast):
    User.objects.update(simulated=True)
    at_once(*(signs_up(f"/welcome/{first_teacher.key()}/", f"new{n}") for n in range(6)))
    assert User.objects.filter(username__startswith="new").count() == 1


def test_a_code_pairs_one_camera_and_guesses_are_counted(cast):
    code = pairing.new_code(cast.clara)
    at_once(*[lambda: pairing.pair(code, "Camera", "10.0.0.1")] * 12)
    assert Device.objects.count() == 1
    assert PairingFailure.objects.count() == pairing.FAILURES_AN_ADDRESS


def test_two_teachers_cannot_both_leave_a_student(cast):
    (student := cast.amara.student).teachers.add(cast.franz)
    at_once(lambda: invitations.part(student, cast.clara), lambda: invitations.part(student, cast.franz))
    assert student.teachers.count() == 1


def test_an_upload_sent_twice_is_kept_once_and_analysed_once(cast):
    takes = at_once(*[lambda: uploads.begin(cast.amara.student, cast.clara, "a.camit", 3, "1")] * 6)
    at_once(*(lambda take=take: uploads.append(take, 0, b"abc") for take in takes))
    assert Take.objects.get().upload_path.read_bytes() == b"abc"
    assert Run.objects.count() == 1


def test_a_run_is_queued_once_and_claimed_once(cast):
    at_once(*[lambda: lifecycle.start_student_run(cast.amara.student, Run.Job.TEACH)] * 6)
    run = Run.objects.get()
    assert len(list(filter(None, at_once(*[lambda: Run.objects.claim(run.pk, "worker")] * 6)))) == 1


def test_finishing_and_starting_again_neither_deadlock_nor_leave_two_runs(new_take):
    take = new_take(b"")

    def finish(run):
        with Claim(run).completing():
            lifecycle.start_run(take, Run.Job.REPLAY)

    for _ in range(10):
        run = Run.objects.claim(take.runs.active().get().pk, "worker")
        at_once(lambda run=run: finish(run), lambda: lifecycle.end_for_analysis(take, []))
    assert take.runs.active().count() == 1


def test_long_work_is_done_alone_whatever_the_machine(cast):
    with alone("recording"), pytest.raises(TimeoutError), alone("recording", timeout_s=0.05):
        pass
    with alone("recording", timeout_s=20):
        pass


def test_a_value_that_postgresql_cannot_store_is_a_bad_request(cast):
    assert Client(REMOTE_ADDR="\0").post("/agent/pair").status_code == 400
