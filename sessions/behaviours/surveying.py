"""The run that surveys recordings: for whatever keeps happening, or for more like some marks."""

import hashlib
from collections import Counter
from functools import partial

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from sessions.behaviours import series
from sessions.behaviours.models import Finding, Mark, Survey
from sessions.behaviours.naming import carry_names_on
from sessions.behaviours.results import results_of
from sessions.behaviours.sources import PICTURE, Scope
from sessions.models import Run, Take
from sessions.runs import lifecycle
from sessions.runs.claim import Claim, Lost
from students.turns import take_turn
from vision.behaviour import api as behaviour
from vision.errors import CamitError, InputError
from vision.frame import TableFrame

MOST_HOURS = 12
MOST_TAKES = 500
OLDER_LEFT_OUT = f"older recordings were left out, as the limit is {MOST_HOURS} hours or {MOST_TAKES} takes"
_MOST_HITS = 200
_MOST_MARKED = 20

Recordings = list[tuple[Finding, TableFrame]]


@transaction.atomic
def survey_of(scope: Scope, source: str, sought: str = "") -> Survey:
    """The one survey of this kind, made if need be."""
    # No unique constraint covers empty keys, so taking turns keeps a double click from making two.
    take_turn(scope.student.pk)
    alike = Survey.objects.filter(**scope.fields, source=source)
    same = (each for each in alike if each.sought.casefold() == sought.casefold())
    return next(same, None) or Survey.objects.create(**scope.fields, source=source, sought=sought)


@transaction.atomic
def start(survey: Survey, grain: int | None = None) -> None:
    """What the last run found is shown until this one has finished."""
    take_turn(survey.student_id)
    options = Scope.of(survey).takes().aggregate(duration_s=Sum("duration_s", default=0))
    options["grain"] = survey.grain if grain is None else grain
    survey.run = survey.student.runs.create(job=Run.Job.SURVEY, options=options)
    Survey.objects.filter(pk=survey.pk).update(run=survey.run)
    # Among these is the run that this one replaces, which stops at its next heartbeat.
    survey.student.runs.filter(job=Run.Job.SURVEY, surveys=None).delete()
    lifecycle.send(survey.run)


@transaction.atomic
def add_to_galleries(take: Take) -> None:
    """Have the galleries round a new or newly measured take look again. Nobody gets one unasked."""
    take_turn(take.student_id)
    if not (sources := Scope(take.student, take).sources()):
        return
    galleries = Survey.objects.filter(**Scope.around(take).fields, source__in=sources, sought="")
    for gallery in galleries.select_related("run"):
        # One that waits reads what there is when it begins, and one that runs catches up when it ends.
        if gallery.is_busy or not gallery.found_at:
            continue
        # A video's whole picture is the same however often it is measured.
        if gallery.source == PICTURE and gallery.findings.filter(take=take).exists():
            continue
        run = gallery.run
        if not run or run.state != Run.State.DONE or _has_missed(gallery, run):
            start(gallery)


@transaction.atomic
def catch_up(run: Run) -> None:
    """After a gallery's run: one more for all that arrived meanwhile, so a shelf of videos costs few."""
    take_turn(run.student_id)
    ended = Survey.objects.filter(run=run, run__state__in=[Run.State.DONE, Run.State.FAILED])
    # One that failed before it had noted what there was would only fail again.
    if gallery := ended.filter(take=None, sought="", run__options__has_key="offered").first():
        assert gallery.run
        if _has_missed(gallery, gallery.run):
            start(gallery, gallery.run.options["grain"])


def _has_missed(survey: Survey, run: Run) -> bool:
    return not set(_offered(survey)) <= set(run.options.get("offered", ()))


def _offered(survey: Survey) -> list[str]:
    """A short digest for each take that the survey could read, which changes when its series does."""
    scope = Scope.of(survey)
    keys = set(scope.sources().get(survey.source, ()))
    return [
        hashlib.sha256(f"{key}{'' if survey.source == PICTURE else name}".encode()).hexdigest()[:12]
        for key, name in scope.takes().values_list("pk", "results_name")
        if key in keys
    ]


def cancel(survey: Survey) -> None:
    Run.objects.filter(pk=survey.run_id or 0).cancel()


def run_survey(claim: Claim) -> None:
    if not (survey := Survey.objects.filter(run=claim.run).first()):
        # Its take or its collection has been deleted.
        claim.run.delete()
        raise Lost
    claim.run.as_claimed().update(options=claim.run.options | {"offered": _offered(survey)})
    marks, warnings = _marks_for(survey), list[str]()
    if survey.sought and len(marks) < Mark.FEWEST:
        raise CamitError(f"it has to be marked at least {Mark.FEWEST} times first")
    takes = _takes(survey, marks, warnings)
    reading = 0.6 if survey.source == PICTURE else 0.15
    findings, recordings = _read(survey, takes, partial(_report, claim, 0, reading))
    places = {finding.recording: place for place, (finding, _) in enumerate(recordings)}
    examples = [
        behaviour.Moment(places[mark.recording], mark.start_s, mark.end_s, mark.survey.sought)
        for mark in marks
        if mark.recording in places
    ]
    grain, progress = claim.run.options["grain"], partial(_report, claim, reading, 1 - reading)
    if survey.sought:
        groups = _seek(recordings, examples, progress)
    else:
        groups = _discover(recordings, examples, grain, progress, warnings)
    with claim.completing():
        # Takes may have been deleted meanwhile.
        left = set(Take.objects.filter(pk__in=[take.pk for take in takes]).only("pk"))
        changes = {"found_at": timezone.now(), "grain": grain, "groups": groups, "warnings": warnings}
        if Survey.objects.filter(pk=survey.pk).update(**changes):
            survey.findings.all().delete()
            Finding.objects.bulk_create(finding for finding in findings if finding.take in left)
            carry_names_on(*results_of(Survey.objects.filter(pk=survey.pk)))


def _report(claim: Claim, start: float, share: float, done: float) -> None:
    claim.report(start + share * done)


def _marks_for(survey: Survey) -> list[Mark]:
    """A search's own. Any other survey learns of all that has been marked, however rare it is."""
    marks = Mark.objects.filter(survey__student=survey.student, survey__source=survey.source)
    return list((marks.filter(survey=survey) if survey.sought else marks).select_related("survey"))


def _takes(survey: Survey, marks: list[Mark], warnings: list[str]) -> list[Take]:
    """The marked ones and the newest, up to the limits, in order of time."""
    scope, marked = Scope.of(survey), {mark.take_id for mark in marks}
    offered = set(scope.sources().get(survey.source, ()))
    takes = sorted((take for take in scope.takes() if take.pk in offered), key=lambda t: t.pk not in marked)
    if not takes:
        raise CamitError("there is no recording left to look through")
    kept, total_s = list[Take](), 0.0
    for take in takes[:MOST_TAKES]:
        total_s += (take.duration_s - series.start_s(take)) * len(series.lanes_of(take, survey.source))
        if kept and total_s > MOST_HOURS * 3600:
            break
        kept.append(take)
    if len(kept) < len(takes):
        warnings.append(OLDER_LEFT_OUT)
    return sorted(kept, key=lambda take: (take.started_at, take.pk))


def _read(survey: Survey, takes: list[Take], progress: series.Progress) -> tuple[list[Finding], Recordings]:
    """An empty finding for every recording, and the series of those that have any."""
    findings, recordings = [], []
    for place, take in enumerate(takes):
        progress(place / len(takes))
        try:
            lanes = series.read(take, survey.source, partial(_within, progress, place, len(takes)))
        except (InputError, FileNotFoundError) as error:
            problem = str(error) if isinstance(error, InputError) else "its files were not there"
            findings.append(Finding(survey=survey, take=take, end_s=take.duration_s, problem=problem))
            continue
        for lane, table in lanes.items():
            start_s = series.start_s(take)
            findings.append(
                Finding(survey=survey, take=take, lane=lane, start_s=start_s, end_s=take.duration_s)
            )
            if len(table.times_s):
                recordings.append((findings[-1], table))
    if not recordings:
        raise CamitError(findings[0].problem or "nothing was measured in these recordings")
    return findings, recordings


def _within(progress: series.Progress, place: int, count: int, done: float) -> None:
    progress((place + done) / count)


def _discover(
    recordings: Recordings,
    examples: list[behaviour.Moment],
    grain: int,
    progress: series.Progress,
    warnings: list[str],
) -> list[str]:
    counts = Counter(each.label for each in examples)
    well_marked = {label for label, count in counts.most_common(_MOST_MARKED) if count >= Mark.FEWEST}
    taught = [each for each in examples if each.label in well_marked]
    found = behaviour.discover([table for _, table in recordings], grain, taught, progress=progress)
    numbers = {each.name: number for number, each in enumerate(found.behaviours)}
    for (finding, _), spans, measured_s in zip(recordings, found.spans, found.measured_s, strict=True):
        finding.measured_s = measured_s
        finding.spans = [
            _row(each.start_s, each.end_s, numbers[each.label], each.confidence) for each in spans
        ]
    for each in found.unusual:
        recordings[each.recording][0].unusual.append(_row(each.start_s, each.end_s, each.confidence))
    warnings += found.warnings
    return [each.name if each.taught else "" for each in found.behaviours]


def _seek(recordings: Recordings, examples: list[behaviour.Moment], progress: series.Progress) -> list[str]:
    if not examples:
        raise CamitError("nothing was measured at the marked moments")
    hits = behaviour.more_like(examples, [table for _, table in recordings], progress=progress)
    for finding, table in recordings:
        finding.measured_s = max(float(table.times_s[-1] - table.times_s[0]), 1e-3)
    for each in sorted(hits[:_MOST_HITS], key=lambda hit: hit.start_s):
        recordings[each.recording][0].spans.append(_row(each.start_s, each.end_s, 0, each.confidence))
    return [examples[0].label]


def _row(*numbers: float) -> list[float]:
    return [each if isinstance(each, int) else round(float(each), 3) for each in numbers]
