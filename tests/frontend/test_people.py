import re

import pytest
from django.test import Client

from students import first_teacher
from students.models import Student, User
from tests.running_site import PASSWORD


def test_the_link_makes_one_teacher_and_then_dies(transactional_db):
    client, link = Client(), f"/welcome/{first_teacher.key()}/"
    assert "Open the link" in client.get("/", follow=True).text
    assert client.get("/welcome/guess/").status_code == 404
    form = client.post(link, {"username": "Clara W", "password1": "piano", "password2": "piano"}).text
    assert re.search("(?s)one word of letters.*too short.*Password again", form)
    page = client.post(link, {"username": "clara", "password1": PASSWORD, "password2": PASSWORD}, follow=True)
    assert "Begin with one student" in page.text
    assert (
        Client().post(link, {"username": "eve", "password1": PASSWORD, "password2": PASSWORD}).status_code
        == 404
    )
    assert [user.is_teacher for user in User.objects.all()] == [True]


def test_a_name_is_enough_for_a_student(cast):
    page = cast.franz.client.post("/students/add/", {"name": "Zoë"}, follow=True)
    assert "Note consent" in page.text
    assert Student.objects.visible_to(cast.franz).get().account is None


def test_a_student_signs_in_and_the_teacher_can_reset_the_password(cast):
    cast.franz.client.post("/students/add/", {"name": "Zoë", "username": "zoe", "password": PASSWORD})
    edit, zoe = f"{cast.franz.students.get().get_absolute_url()}edit/", Client()
    cast.franz.client.post(edit, {"name": "Zoé", "username": "zoe"})
    assert "Hello, Zoé" in zoe.post("/sign-in/", {"username": "zoe", "password": PASSWORD}, follow=True).text
    cast.franz.client.post(edit, {"name": "Zoé", "username": "zoe", "password": "another-one-7"})
    assert zoe.get("/").url.startswith("/sign-in/")
    assert zoe.post("/sign-in/", {"username": "zoe", "password": "another-one-7"}).url == "/"


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"username": "Clara", "password": PASSWORD}, "Somebody else signs in"),
        ({"username": "zoe"}, "needs both"),
        ({"username": "Zoë Li", "password": PASSWORD}, "one word of letters"),
        ({"username": "zoe", "password": "abc"}, "too short"),
    ],
)
def test_a_bad_sign_in_adds_nobody(cast, fields, complaint):
    assert complaint in cast.franz.client.post("/students/add/", {"name": "Zoë", **fields}).text
    assert not cast.franz.students.exists()
