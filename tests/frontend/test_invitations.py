import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from students import invitations
from students.models import Invitation, Student, User
from tests.running_site import PASSWORD


def link(teacher, role, student=None, **fields):
    path = f"{student.get_absolute_url()}invite" if student else "/invitations/"
    return re.search(r"/join/[\w-]+/", teacher.client.post(path, {"role": role, **fields}).text)[0]


def join(path, name="newcomer", **fields):
    client = Client()
    page = client.post(
        path, {"username": name, "password1": PASSWORD, "password2": PASSWORD, **fields}, follow=True
    )
    return client, page


def names(user):
    return sorted(Student.objects.visible_to(user).values_list("name", flat=True))


def test_an_invited_teacher_starts_with_nobody_and_the_link_dies(cast):
    path = link(cast.clara, "teacher")
    assert path.split("/")[2] not in str(Invitation.objects.values().get())
    assert "invites you" in Client().get(path).text
    assert join(path)[1].status_code == 200
    newcomer = User.objects.get(username="newcomer")
    assert newcomer.is_teacher and names(newcomer) == []
    assert join(path, "second")[1].status_code == 404
    assert not User.objects.filter(username="second").exists()


def test_a_mistake_in_the_form_does_not_use_the_link_up(cast):
    path = link(cast.clara, "parent", cast.ben.student)
    assert "Somebody else signs in" in join(path, "CLARA")[1].text
    assert "Ben" in join(path, role="teacher")[1].text
    newcomer = User.objects.get(username="newcomer")
    assert newcomer.is_parent and names(newcomer) == ["Ben"]


def test_a_parent_adds_a_second_child_to_the_same_account(cast):
    path = link(cast.clara, "parent", cast.ben.student)
    assert "Accept" in cast.ngozi.client.get(path).text
    assert names(cast.ngozi) == ["Amara"]
    cast.ngozi.client.post(path)
    assert names(cast.ngozi) == ["Amara", "Ben"]


def test_a_link_does_nothing_for_somebody_of_another_role_or_for_its_maker(cast):
    path = link(cast.clara, "teacher", cast.ben.student, hands_over="1")
    for user in (cast.clara, cast.amara, cast.ngozi, cast.rosa):
        assert "for somebody else" in user.client.post(path).text
    assert list(cast.ben.student.teachers.all()) == [cast.clara]
    assert Invitation.objects.open().exists()


def test_a_student_makes_their_own_sign_in_but_only_one(cast):
    zoe = cast.clara.students.create(name="Zoë")
    first, second = link(cast.clara, "student", zoe), link(cast.clara, "student", zoe)
    assert "Zoë" in join(first)[1].text
    assert User.objects.get(username="newcomer").student == zoe
    assert join(second, "other")[1].status_code == 404


def test_a_researcher_promises_consent_and_gets_a_place_for_uploads(cast):
    path = link(cast.clara, "researcher")
    assert "required" in join(path)[1].text
    client, page = join(path, consent="on")
    assert page.redirect_chain[-1][0] == "/collections/"
    page = client.get("/uploads/")
    assert "Nothing uploaded yet" in page.text
    upload = re.search(r'href="([^"]+/upload/)"', page.text)[1]
    take = client.post(upload, {"name": "trial.bag", "size": 9, "fingerprint": "1"}).json()["url"]
    assert "trial.bag" in client.get("/uploads/").text
    assert [user.client.get(take).status_code for user in (cast.clara, cast.rosa)] == [404, 404]
    assert "Nothing uploaded yet" in client.post(f"{take}delete", follow=True).text


def test_a_shared_student_has_both_teachers_until_one_leaves(cast):
    ben = cast.ben.student
    cast.franz.client.post(link(cast.clara, "teacher", ben))
    assert (names(cast.clara), names(cast.franz)) == (["Amara", "Ben"], ["Ben"])
    for teacher in (cast.clara, cast.franz):
        page = teacher.client.post(f"{ben.get_absolute_url()}people/{teacher.pk}/remove", follow=True)
    assert "needs a teacher" in page.text
    assert (names(cast.clara), names(cast.franz)) == (["Amara"], ["Ben"])


def test_handing_over_leaves_the_first_teacher_no_way_back(cast):
    amara = cast.amara.student
    spare, handing = link(cast.clara, "parent", amara), link(cast.clara, "teacher", amara, hands_over="1")
    assert names(cast.clara) == ["Amara", "Ben"]
    cast.franz.client.post(handing)
    assert (names(cast.clara), names(cast.franz), names(cast.ngozi)) == (["Ben"], ["Amara"], ["Amara"])
    assert Client().get(spare).status_code == 404


def test_a_removed_parent_sees_nothing(cast):
    page = cast.amara.student.get_absolute_url()
    cast.clara.client.post(f"{page}people/{cast.ngozi.pk}/remove")
    assert cast.ngozi.client.get(page).status_code == 404
    assert cast.ngozi.client.get("/").status_code == 200


@pytest.mark.parametrize("how", ["cancelled", "expired", "maker disabled"])
def test_a_link_can_die_unused(cast, how):
    path = link(cast.clara, "teacher")
    if how == "cancelled":
        cast.clara.client.post(f"/invitations/{Invitation.objects.get().pk}/cancel")
    elif how == "expired":
        Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    else:
        User.objects.filter(pk=cast.clara.pk).update(is_active=False)
    assert join(path)[1].status_code == 404


def test_unused_links_are_limited(cast, monkeypatch):
    monkeypatch.setattr(invitations, "MAX_OPEN", 1)
    link(cast.clara, "teacher")
    assert (
        "Cancel one first" in cast.clara.client.post("/invitations/", {"role": "teacher"}, follow=True).text
    )
