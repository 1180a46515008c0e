"""Making and cancelling links, and taking a student from a teacher or parent."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from frontend.access import only_for
from frontend.request import Request
from students import invitations as links
from students.models import Invitation, Student, User
from vision.errors import CamitError


@only_for(User.Role.TEACHER)
def invitations(request: Request) -> HttpResponse:
    if (role := request.POST.get("role")) in (User.Role.TEACHER, User.Role.RESEARCHER):
        return _link_page(request, str(role), None)
    unused = Invitation.objects.editable_by(request.user).open().select_related("student")
    return render(request, "frontend/people/invitations.html", {"invitations": unused})


@require_POST
def invite(request: Request, student_id: str) -> HttpResponse:
    student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
    roles = [User.Role.TEACHER, User.Role.PARENT, *([] if student.account else [User.Role.STUDENT])]
    if (role := request.POST.get("role")) not in roles:
        return redirect("edit-student", student.pk)
    hands_over = role == User.Role.TEACHER and "hands_over" in request.POST
    return _link_page(request, str(role), student, hands_over)


def _link_page(
    request: Request, role: str, student: Student | None, hands_over: bool = False
) -> HttpResponse:
    try:
        token = links.invite(request.user, role, student, hands_over=hands_over)
    except CamitError as error:
        messages.error(request, str(error))
        return redirect("invitations")
    context = {
        "invitation": links.find(token),
        "link": request.build_absolute_uri(reverse("join", args=[token])),
        "only_here": request.get_host().startswith(("localhost", "127.", "[::1]")),
    }
    return render(request, "frontend/people/invitation_link.html", context)


@require_POST
def cancel(request: Request, invitation_id: str) -> HttpResponse:
    invitation = get_object_or_404(Invitation.objects.editable_by(request.user), pk=invitation_id)
    invitation.delete()
    messages.success(request, "That link no longer works.")
    return (
        redirect("edit-student", invitation.student_id) if invitation.student_id else redirect("invitations")
    )


@require_POST
def remove_person(request: Request, student_id: str, user_id: int) -> HttpResponse:
    student = get_object_or_404(Student.objects.editable_by(request.user), pk=student_id)
    if not (
        user := student.teachers.filter(pk=user_id).first() or student.parents.filter(pk=user_id).first()
    ):
        raise Http404
    try:
        links.part(student, user)
    except CamitError as error:
        messages.error(request, str(error))
        return redirect("edit-student", student.pk)
    if user == request.user:
        messages.success(request, f"You no longer teach {student.name}.")
        return redirect("home")
    messages.success(request, f"{user.username} can no longer see {student.name}.")
    return redirect("edit-student", student.pk)
