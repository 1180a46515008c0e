"""Walks every URL, file and socket as every kind of user. A new one fails until it is given a rule."""

import re
import shutil
from copy import deepcopy

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.db import transaction
from django.test import Client

from sessions.footage import landmark_weights
from sessions.models import Take
from sessions.posture.models import PostureCategory
from sessions.replay.film import ask_for_film
from students.assignments import Exercise
from students.models import Device, Student, User
from tests.every_url import (
    ANYBODY,
    FAMILY,
    HER_TEACHER,
    MAY_OPEN,
    RECORDERS,
    RECORDING,
    body,
    furnish,
    patterns,
)
from vision.capture.protocol import SOCKET_PATH

METHODS = ("GET", "POST", "PUT")
FORM = {"camera": "depth", "number": "1"}
MAY_CONNECT = {
    # It takes a camera's token, and no login.
    SOCKET_PATH: set(),
    "students/<uuid:student_id>/live/<uuid:device_id>/": HER_TEACHER,
    "students/<uuid:student_id>/live/browser/": RECORDERS,
    "follow/<uuid:ensemble_id>/": MAY_OPEN["follow"],
    "": set(),
}


@pytest.fixture
def studio(cast, done_take, work_off, monkeypatch):
    monkeypatch.setattr(landmark_weights, "at_hand", lambda: False)
    studio = furnish(cast, done_take)
    ask_for_film(done_take)
    work_off(done_take)
    omar = cast.ben.student.parents.create(username="omar", role="parent")
    studio.clients = {"stranger": Client(), "omar": Client()}
    studio.clients["omar"].force_login(omar)
    studio.clients |= {name: user.client for name, user in vars(cast).items()}
    assert set(studio.clients) == ANYBODY
    return studio


def answers(client, path):
    """To each method that the URL knows. Whatever they change in the database is undone."""
    found = []
    for method in METHODS:
        cookies = deepcopy(client.cookies)
        with transaction.atomic():
            found.append(client.post(path, FORM) if method == "POST" else client.generic(method, path))
            transaction.set_rollback(True)
        client.cookies = cookies
    return [answer for answer in found if answer.status_code != 405]


def statuses(client, path):
    return {answer.status_code for answer in answers(client, path)}


def connections(studio):
    """For each socket, those whom it lets in."""
    from camit_site.asgi import application, sockets

    async def connects(path, client):
        cookie = client.cookies.output([], "", ";").encode()
        headers = [(b"host", b"localhost"), (b"origin", b"http://localhost"), (b"cookie", cookie)]
        socket = WebsocketCommunicator(application, f"/{path}", headers)
        accepted, _ = await socket.connect(60)
        await socket.disconnect(timeout=60)
        return accepted

    found = {}
    for route in (str(each.pattern) for each in sockets.routes):
        path = re.sub(r"<\w+:(\w+)>", lambda part: str(studio.values[part[1]]), route)
        found[route] = {
            who for who, client in studio.clients.items() if async_to_sync(connects)(path, client)
        }
    return found


def test_every_url_has_a_name_and_a_rule():
    assert sorted(url.name for url in patterns()) == sorted(MAY_OPEN)


def test_every_url_file_and_socket_opens_for_its_people_and_no_others(studio, monkeypatch):
    # Files cannot be rolled back, so deleting them is left to the tests of deleting.
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", lambda *args, **options: None)
        opened = {name: set() for name in studio.paths}
        for name, path in studio.paths.items():
            for who, client in studio.clients.items():
                for answer in answers(client, path):
                    sent_to_sign_in = who == "stranger" and answer.get("Location", "").startswith(
                        "/sign-in/?"
                    )
                    if answer.status_code != 404 and not sent_to_sign_in:
                        opened[name].add(who)
                    # Whoever holds an invitation's link is told whom it is about.
                    if who not in FAMILY and name != "join":
                        assert b"Amara" not in body(answer), (name, who)
    assert {name: people for name, people in opened.items() if people != MAY_OPEN[name]} == {}
    assert connections(studio) == MAY_CONNECT


def test_without_consent_nothing_that_records_opens_for_anybody(studio):
    Student.objects.update(consented_at=None)
    for name in RECORDING:
        for who in FAMILY:
            assert statuses(studio.clients[who], studio.paths[name]) <= {403, 404}, (name, who)
    assert not any(connections(studio).values())


def test_a_teacher_who_has_handed_a_student_over_keeps_nothing_of_them(studio, cast):
    cast.amara.student.teachers.set([cast.franz])
    about_her = [
        str(each) for each in (cast.amara.student.pk, *cast.amara.student.takes.values_list("pk", flat=True))
    ]
    for name, path in studio.paths.items():
        if any(key in path for key in about_her) or name in ("join", "end-assignment"):
            assert statuses(cast.clara.client, path) == {404}, name
        else:
            assert b"Amara" not in body(cast.clara.client.get(path)), name


def test_a_researchers_take_is_theirs_alone(studio, cast, done_take):
    holder = cast.rosa.student
    done_take.set(student=holder, made_by=cast.rosa, assignment=None, upload_name="trial.bag")
    for name, path in studio.paths.items():
        path = path.replace(str(cast.amara.student.pk), str(holder.pk))
        if str(holder.pk) in path or str(done_take.pk) in path:
            for who in ("clara", "amara", "ngozi"):
                assert statuses(studio.clients[who], path) == {404}, (name, who)
        if str(holder.pk) in path:
            opens = statuses(cast.rosa.client, path) != {404}
            assert opens == (name in ("upload", "posture-colours")), name
    for name in ("take", "replay", "readings", "series-csv", "spans-csv"):
        assert cast.rosa.client.get(studio.paths[name]).status_code == 200, name


def test_no_page_links_to_what_its_reader_may_not_open(studio):
    for who, client in studio.clients.items():
        pages = [client.get(path) for name, path in studio.paths.items() if who in MAY_OPEN[name]]
        html = "".join(
            page.text for page in pages if "html" in page["Content-Type"] and page.status_code == 200
        )
        for link in set(re.findall(r'href="(/(?!static/)[^"#]*)', html)):
            assert client.get(link).status_code in (200, 302, 403), (who, link)


def test_pages_are_not_cached_and_load_nothing_from_elsewhere(cast):
    headers = cast.clara.client.get("/").headers
    assert "no-store" in headers["Cache-Control"]
    assert "default-src 'self'" in headers["Content-Security-Policy"]


def test_what_users_type_stays_text(studio, cast, done_take):
    markup = '"><script>alert(1)</script>'
    for model in (Student, Device, Exercise, PostureCategory):
        model.objects.update(name=markup)
    Student.objects.update(consent_note=markup)
    User.objects.filter(pk=cast.ngozi.pk).update(username=markup)
    Take.objects.update(upload_name=markup, warnings=[markup])
    done_take.comments.update(text=markup)
    showing = set()
    for name, path in studio.paths.items():
        page = cast.clara.client.get(path)
        if "html" in page["Content-Type"]:
            assert "<script>alert" not in page.text, name
            showing |= {name} if "&lt;script&gt;alert" in page.text else set()
    assert showing >= {"home", "student", "edit-student", "cameras", "live", "upload", "take", "join"}
