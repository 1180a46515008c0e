"""A teacher's changes to the behaviours found. Each is kept as names on footage, and so outlives the run.

Callers hold the student's turn from before they read the results.
"""

from sessions.behaviours.models import NAME_LENGTH, Footage, Naming
from sessions.behaviours.results import Behaviour, Results
from vision.errors import CamitError


def rename(results: Results, behaviour: Behaviour, name: str) -> None:
    for other in results.behaviours:
        if other is not behaviour and other.name.casefold() == name.casefold():
            raise CamitError(f"Another behaviour is called “{other.name}”. If they are the same, merge them.")
    own = _pin(results, behaviour)
    for naming in own | _namesakes(results, own):
        setattr(naming, "merged_into" if naming.merged_into else "name", name)
        naming.save()


def merge(results: Results, behaviour: Behaviour, into: Behaviour) -> None:
    name = into.name[:NAME_LENGTH]
    for naming in _pin(results, into):
        naming.name = naming.name if naming.merged_into else name
        naming.save()
    own = _pin(results, behaviour)
    for naming in own | _namesakes(results, own):
        naming.merged_into, naming.hidden = name, into.hidden
        naming.save()


def take_apart(results: Results, behaviour: Behaviour) -> None:
    """Each part gets back the name that it had. Of parts that had the same one, the largest keeps it."""
    used = set()
    for naming in sorted(_pin(results, behaviour), key=lambda each: (bool(each.merged_into), each.pk)):
        naming.merged_into, naming.name = "", "" if naming.name in used else naming.name
        used.add(naming.name)
        naming.save()


def hide(results: Results, behaviour: Behaviour, hidden: bool) -> None:
    Naming.objects.filter(pk__in=[each.pk for each in _pin(results, behaviour)]).update(hidden=hidden)


def carry_names_on(results: Results) -> None:
    """Point each name at its group in recordings that it has not met, so that it outlives the older ones."""
    for group, found in enumerate(results.matches):
        if found.is_own:
            _point(results, group, found.namings[0])


def _pin(results: Results, behaviour: Behaviour) -> set[Naming]:
    """A naming for each of its groups, pointing at just what the teacher is looking at."""
    survey, namings = results.survey, set()
    for group in behaviour.groups:
        if (found := results.matches[group]).is_own:
            naming = found.namings[0]
            seen = {finding.recording for finding in results.findings}
            outdated = [each.pk for each in naming.footage.defer("stretches") if each.recording in seen]
            Footage.objects.filter(pk__in=outdated).delete()
        else:
            name = behaviour.name[:NAME_LENGTH] if behaviour.is_named else ""
            naming = survey.student.namings.create(source=survey.source, name=name, hidden=behaviour.hidden)
        _point(results, group, naming)
        namings.add(naming)
    return namings


def _point(results: Results, group: int, naming: Naming) -> None:
    known = set(naming.footage.values_list("take", "lane"))
    Footage.objects.bulk_create(
        Footage(
            naming=naming,
            take_id=finding.take_id,
            lane=finding.lane,
            stretches=[span[:2] for span in finding.spans if span[2] == group],
        )
        for finding in results.findings
        if finding.spans and finding.recording not in known
    )


def _namesakes(results: Results, namings: set[Naming]) -> set[Naming]:
    """What has been merged with these, though this survey may not show it."""
    names = {each.shown_name for each in namings} - {""}
    others = results.survey.student.namings.filter(source=results.survey.source)
    return set(others.filter(merged_into__in=names) | others.filter(merged_into="", name__in=names))
