"""Adding a class list: choose a file, look at what it would add, and confirm."""

from base64 import b64decode, b64encode

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from frontend.access import only_for
from frontend.request import Request
from students import roster_file
from students.models import Student, User
from students.turns import take_turn
from vision.errors import InputError

_PAGE = "frontend/people/roster_import.html"


@only_for(User.Role.TEACHER)
def roster_import(request: Request) -> HttpResponse:
    try:
        if "previewed" in request.POST:
            return _add(request, b64decode(request.POST["previewed"]))
        if file := next(iter(request.FILES.getlist("file")), None):
            data = file.read(roster_file.MAX_BYTES + 1)
            # The page carries the file to the next step, so that a list that is never confirmed is not kept.
            return render(request, _PAGE, {"roster": _read(request, data), "file": b64encode(data).decode()})
    except (InputError, ValueError) as error:
        return render(request, _PAGE, {"error": f"That file cannot be imported: {error}."})
    return render(request, _PAGE)


def _read(request: Request, data: bytes) -> roster_file.Roster:
    return roster_file.read_roster(
        data, Student.objects.editable_by(request.user).values_list("name", flat=True)
    )


@transaction.atomic
def _add(request: Request, data: bytes) -> HttpResponse:
    take_turn(request.user.pk)
    entries = _read(request, data).new
    for entry in entries:
        student = request.user.students.create(name=entry.name)
        if entry.consent:
            student.note_consent(request.user, "From an imported class list")
    messages.success(request, f"Added {len(entries)} student{pluralize(len(entries))}.")
    return redirect("home")
