"""A teacher's comments, each pinned to a moment of a take."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from frontend.request import Request
from sessions.models import Take
from sessions.replay.models import Comment
from students.models import Student


class CommentForm(forms.ModelForm):
    time_s = forms.FloatField(min_value=0)

    class Meta:
        model = Comment
        fields = ["time_s", "text"]


@require_POST
def add(request: Request, take_id: str) -> HttpResponse:
    take = get_object_or_404(Take, student__in=Student.objects.editable_by(request.user), pk=take_id)
    form = CommentForm(request.POST, instance=Comment(take=take, author=request.user))
    if not form.is_valid():
        messages.error(request, "A comment needs a moment of the take, and from 1 to 500 letters.")
    elif take.comments.count() >= Comment.MAX_PER_TAKE:
        messages.error(request, f"A take has room for {Comment.MAX_PER_TAKE} comments. Remove one first.")
    else:
        form.instance.time_s = min(form.instance.time_s, take.duration_s)
        return redirect(form.save())
    return redirect(take)


@require_POST
def remove(request: Request, take_id: str, comment_id: int) -> HttpResponse:
    comment = get_object_or_404(Comment.objects.editable_by(request.user), take=take_id, pk=comment_id)
    comment.delete()
    return redirect(comment)
