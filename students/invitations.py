"""Links that let one person in, or give them one student. Only a hash of each is stored."""

import secrets

from django.db import transaction
from django.utils import timezone

from students.models import Invitation, Student, User
from students.pairing import hashed
from students.turns import take_turn
from vision.errors import CamitError

MAX_OPEN = 200


def invite(teacher: User, role: str, student: Student | None = None, *, hands_over: bool = False) -> str:
    """The token of a new link."""
    now = timezone.now()
    Invitation.objects.filter(expires_at__lte=now).delete()
    if teacher.invitations.count() >= MAX_OPEN:
        raise CamitError(f"You have {MAX_OPEN} links that nobody has used yet. Cancel one first.")
    token = secrets.token_urlsafe(24)
    teacher.invitations.create(
        token_hash=hashed(token),
        role=role,
        student=student,
        hands_over=hands_over,
        expires_at=now + Invitation.LIFE,
    )
    return token


def find(token: str) -> Invitation | None:
    return Invitation.objects.open().filter(token_hash=hashed(token)).first()


def suits(invitation: Invitation, user: User) -> bool:
    """Whether somebody who has an account already can take the invitation with it."""
    adds_a_student = invitation.student is not None and invitation.role != User.Role.STUDENT
    return adds_a_student and user.role == invitation.role and user != invitation.made_by


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Use the link up. The user has its role."""
    invitation.delete()
    student = invitation.student
    if student is None:
        if user.is_researcher:
            Student.objects.create(
                name="Uploads",
                account=user,
                holds_uploads=True,
                consented_at=timezone.now(),
                consent_noted_by=user,
            )
    elif user.is_student:
        student.account = user
        student.save(update_fields=["account"])
    elif user.is_parent:
        student.parents.add(user)
    else:
        student.teachers.add(user)
        if invitation.hands_over:
            part(student, invitation.made_by)


@transaction.atomic
def part(student: Student, user: User) -> None:
    """Take the student from a teacher or parent, along with any link by which they could come back."""
    take_turn(student.pk)
    if user.is_teacher and not student.teachers.exclude(pk=user.pk).exists():
        raise CamitError(f"{student.name} needs a teacher. Hand them over, or delete them.")
    if user.is_teacher:
        Student.objects.filter(pk=student.pk).update(lost_teacher_at=timezone.now())
    student.teachers.remove(user)
    student.parents.remove(user)
    student.invitations.filter(made_by=user).delete()
