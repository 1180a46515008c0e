"""How much room each student takes, and how long a teacher keeps footage."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from frontend.access import only_for
from frontend.request import Request
from sessions.footage import space
from sessions.keeping import retention, seals
from sessions.keeping.models import Retention
from students.models import User


class RetentionForm(forms.Form):
    days = forms.TypedChoiceField(
        label="Keep each take's video and sound",
        choices=[("", "For ever"), *((days, f"For {words}") for days, words in Retention.Days.choices)],
        coerce=int,
        required=False,
    )


@only_for(User.Role.TEACHER, User.Role.RESEARCHER)
def disk(request: Request) -> HttpResponse:
    chosen = Retention.objects.filter(teacher=request.user).first()
    form = RetentionForm(request.POST or None, initial={"days": chosen and chosen.days})
    if request.user.is_teacher and form.is_valid():
        if not (days := form.cleaned_data["days"]):
            Retention.objects.filter(teacher=request.user).delete()
        elif form.has_changed():
            Retention.objects.update_or_create(
                {"days": days, "chosen_at": timezone.now()}, teacher=request.user
            )
        messages.success(request, "Your choice is saved.")
        return redirect("disk")
    students = list(seals.use_by_student(request.user))
    context = {"students": students, "total_bytes": sum(each.size_bytes for each in students), "form": form}
    if chosen:
        from_at = max(chosen.chosen_at + retention.SECOND_THOUGHTS, timezone.now())
        context |= {"from_at": from_at, "due": retention.due(from_at).visible_to(request.user).count()}
    return render(request, "frontend/people/disk.html", context | {"disk": space.disk()})
