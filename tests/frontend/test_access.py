"""Walks every URL, so that a new one is covered without being listed."""

from django.test import Client
from django.urls import reverse

from frontend.urls import urlpatterns
from sessions.models import Take
from students.models import Device
from students.pairing import issue_token

OPEN = {"healthz", "sign-in", "first-teacher", "pair"}
METHODS = ("GET", "POST", "PUT")


def paths(cast, take):
    device = Device(owner=cast.clara, name="Studio")
    issue_token(device)
    values = {
        "student_id": take.student_id,
        "take_id": take.pk,
        "device_id": device.pk,
        "index": 0,
        "offset": 0,
    }
    return {
        url.name: reverse(url.name, kwargs={name: values[name] for name in url.pattern.converters})
        for url in urlpatterns
        if url.name not in OPEN
    }, {url.name for url in urlpatterns if url.pattern.converters} - OPEN


def answers(client, path):
    return {client.generic(method, path).status_code for method in METHODS} - {405}


def test_every_page_and_file_needs_a_login(cast, done_take):
    for path in paths(cast, done_take)[0].values():
        for method in METHODS:
            assert Client().generic(method, path).url.startswith("/sign-in/"), path


def test_another_teacher_and_another_student_get_404(cast, done_take):
    by_name, owned = paths(cast, done_take)
    for stranger in (cast.franz, cast.ben):
        for name in owned:
            assert answers(stranger.client, by_name[name]) == {404}, name
    assert "Amara" not in cast.franz.client.get("/").text
    assert Take.objects.get() == done_take


def test_the_teacher_sees_it_all(cast, done_take):
    for name, path in paths(cast, done_take)[0].items():
        assert cast.clara.client.get(path, follow=True).status_code in (200, 405), name


def test_a_student_watches_their_takes_but_changes_nothing(cast, done_take):
    by_name, _ = paths(cast, done_take)
    for name in ("home", "student", "take", "replay", "readings", "upload", "play"):
        assert cast.amara.client.get(by_name[name], follow=True).status_code == 200, name
    for name in ("add-student", "edit-student", "delete-take", "retry-take", "live", "remove-camera"):
        assert answers(cast.amara.client, by_name[name]) == {404}, name


def test_pages_are_not_cached_and_load_nothing_from_elsewhere(cast):
    headers = cast.clara.client.get("/").headers
    assert "no-store" in headers["Cache-Control"]
    assert "default-src 'self'" in headers["Content-Security-Policy"]


def test_what_users_type_stays_text(cast, done_take):
    markup = '"><script>alert(1)</script>'
    by_name, _ = paths(cast, done_take)
    cast.clara.students.update(name=markup)
    Device.objects.update(name=markup)
    done_take.set(upload_name=markup, warnings=[markup], main_fault=markup)
    for name in ("home", "student", "edit-student", "cameras", "live", "upload", "take"):
        page = cast.clara.client.get(by_name[name]).text
        assert "&lt;script&gt;alert" in page, name
        assert "<script>alert" not in page, name
