"""Withdrawing a student's consent, and deleting a student."""

from axes.utils import reset as forget_sign_ins

from sessions.live.groups import dismiss_agent, stop_agent
from sessions.live.takes import note_stop
from sessions.models import Take
from sessions.runs import lifecycle
from students.models import Device, Student, User
from students.storage import api as storage
from students.turns import turn
from vision.errors import CamitError


def withdraw_consent(student: Student) -> None:
    """Stop whatever is coming in. Finished takes are kept until they are deleted."""
    student.consented_at, student.consent_note, student.consent_noted_by = None, "", None
    student.save(update_fields=["consented_at", "consent_note", "consent_noted_by"])
    for take in student.takes.filter(state=Take.State.UPLOADING):
        lifecycle.delete(take)
    note_stop(student.takes.all())
    # A browser's camera needs no word: its socket asks about consent every few seconds.
    for camera in Device.objects.filter(takes__student=student, takes__state=Take.State.RECORDING):
        stop_agent(camera.pk)


def delete_student(student: Student) -> None:
    """Remove their rows, files, sign-in and cameras, and the sign-ins of parents with no other child here."""
    with turn(student.pk):
        if student.takes.filter(state=Take.State.RECORDING).exists():
            raise CamitError(f"{student.name} is being recorded just now. Stop that take first.")
        folders = [
            ("students", student.pk),
            *(("takes", pk) for pk in student.takes.values_list("pk", flat=True)),
        ]
        family = [user.pk for user in (student.account, *student.parents.all()) if user]
        cameras = list(Device.objects.filter(owner__student=student).values_list("pk", flat=True))
        student.delete()
        for user in User.objects.filter(pk__in=family, children=None):
            forget_sign_ins(username=user.username)
            user.delete()
    for camera in cameras:
        dismiss_agent(camera)
    for shelf, owner_id in folders:
        storage.remove(shelf, owner_id)
