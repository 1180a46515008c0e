"""Giving labels and taking them back."""

import math

from django.db import transaction
from django.db.models import QuerySet

from sessions.models import Run, Take
from sessions.posture.categories import categories_for
from sessions.posture.models import Label, Question
from sessions.runs import lifecycle
from sessions.teaching import versions
from students.models import Student, User
from students.turns import take_turn
from vision.capture.protocol import MAX_TAKE_S
from vision.errors import InputError
from vision.results import Span

MAX_PER_TAKE = 1000


@transaction.atomic
def add(take: Take, span: Span, source: str, user: User) -> Label:
    """Nothing is learnt until `learn` is called, so that a batch makes one version."""
    take_turn(take.student_id)
    length_s = take.duration_s if take.state == Take.State.DONE else MAX_TAKE_S
    end_s = min(span.end_s, length_s)
    if not (math.isfinite(span.end_s) and 0 <= span.start_s < end_s):
        raise InputError("That stretch is not part of the take.")
    if span.track not in Label.Side.values:
        raise InputError("Choose the left hand, the right hand or both.")
    if span.label not in {each.label for each in categories_for(take.student)}:
        raise InputError("That posture is no longer in use. Load the page again.")
    if take.labels.count() >= MAX_PER_TAKE:
        raise InputError(f"A take can hold {MAX_PER_TAKE} examples. Go on in another take.")
    return take.labels.create(
        side=span.track, start_s=span.start_s, end_s=end_s, label=span.label, source=source, made_by=user
    )


@transaction.atomic
def remove(take: Take, labels: QuerySet[Label]) -> None:
    take_turn(take.student_id)
    labels.delete()
    # With no examples left no new version can come to replace what was learnt from these.
    if not Label.objects.filter(take__student=take.student, take__camera=take.camera).exists():
        versions.use(take.student, take.camera, None)


@transaction.atomic
def answer(question: Question, label: str, user: User) -> None:
    """No label skips the question. A second answer replaces the first; a batch's last starts learning."""
    take_turn(question.take.student_id)
    question.refresh_from_db(fields=["answer"])
    if question.answer:
        question.answer.delete()
    question.answer = add(question.take, question.span(label), "question", user) if label else None
    question.is_open = False
    question.save()
    student = question.take.student
    if not open_questions(student).exists():
        learn(student)


def open_questions(student: Student) -> QuerySet[Question]:
    """A clip is played from its take's replay, so a take that has none cannot be asked about."""
    return Question.objects.filter(take__student=student, is_open=True).exclude(take__replay_name="")


def learn(student: Student) -> None:
    lifecycle.start_student_run(student, Run.Job.TEACH)
