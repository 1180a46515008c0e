"""Renaming, merging and hiding behaviours."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from frontend.request import Request
from sessions.behaviours import naming
from sessions.behaviours.models import NAME_LENGTH, Survey
from sessions.behaviours.results import Behaviour, Results, results_of
from students.turns import turn
from vision.errors import CamitError


@require_POST
def change(request: Request, survey_id: str) -> HttpResponse:
    surveys = Survey.objects.editable_by(request.user).filter(pk=survey_id, sought="")
    survey = get_object_or_404(surveys)
    try:
        with turn(survey.student_id):
            place = _apply(request.POST, *results_of([get_object_or_404(surveys)]))
    except CamitError as error:
        messages.error(request, str(error))
        return redirect(survey)
    return redirect(f"{survey.get_absolute_url()}#{place}")


def _apply(asked: QueryDict, results: Results) -> str:
    """Gives the place on the page at which the change shows."""
    behaviour = _chosen(asked, "behaviour", results)
    match asked.get("action"):
        case "rename":
            naming.rename(results, behaviour, clean_name(asked.get("name", "")))
        case "merge" if (into := _chosen(asked, "into", results)) is not behaviour:
            naming.merge(results, behaviour, into)
            return f"behaviour-{min(behaviour.key, into.key)}"
        case "part":
            naming.take_apart(results, behaviour)
        case "show":
            naming.hide(results, behaviour, hidden=False)
        case "hide":
            naming.hide(results, behaviour, hidden=True)
            return "hidden"
    return f"behaviour-{behaviour.key}"


def _chosen(asked: QueryDict, field: str, results: Results) -> Behaviour:
    for behaviour in results.behaviours:
        if asked.get(field) == str(behaviour.key) and asked.get("edition") == results.survey.edition:
            return behaviour
    again = "try again"
    if asked.get("action") == "rename":
        again = f"choose the one that you meant to call “{clean_name(asked.get('name', ''))}”"
    raise CamitError(f"The behaviours have changed since that page was opened. Here they are now: {again}.")


def clean_name(typed: str) -> str:
    try:
        return forms.CharField(max_length=NAME_LENGTH).clean(" ".join(typed.split()))
    except forms.ValidationError as error:
        raise CamitError(f"Give it a name, of at most {NAME_LENGTH} letters.") from error
