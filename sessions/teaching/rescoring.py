"""Scoring a student's older takes as a new one would be scored, so that their scores can be compared."""

import logging
import shutil
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db.models import Q

from sessions.keeping.seals import seal
from sessions.models import Take, TakeQuerySet
from sessions.posture.categories import categories_for
from sessions.runs import lifecycle
from sessions.runs.claim import Claim
from sessions.scoring.analysis import Analysis
from sessions.teaching.looks import analysed_takes
from students.models import Student
from vision.errors import CamitError, InputError

log = logging.getLogger(__name__)


def outdated_takes(student: Student) -> TakeQuerySet:
    """Those that another model scored, or whose postures have since changed their meaning."""
    own = {each.camera: str(each) for each in student.posture_models.filter(in_use=True)}
    current = Q(pk=None)
    for camera, untaught in (("depth", "standard"), ("webcam", "")):
        names = [untaught, *([lifecycle.model_name(site.name)] if (site := settings.POSTURE_MODEL) else [])]
        current |= Q(camera=camera, model_name__in=[own[camera]] if camera in own else names)
    current &= Q(scoring_key=categories_for(student).scoring_key)
    return analysed_takes(student).filter(guided=False).exclude(current)


def rescore(claim: Claim) -> None:
    """One run for all the takes, newest first, so that other students' work is not queued behind them.

    Each take keeps its old results and its replay until the new results are whole.
    """
    takes, unreadable = list(outdated_takes(claim.student)), 0
    for done, take in enumerate(takes):
        if not take.recording_path.exists():
            unreadable += Take.objects.filter(pk=take.pk).exists()
            continue
        analysis = Analysis(take)
        try:
            _rescore(take, analysis, claim, done, len(takes))
        except (InputError, FileNotFoundError) as error:
            log.warning("%s was not scored again: %s", take, error)
            unreadable += Take.objects.filter(pk=take.pk).exists()
        finally:
            if take.results_name != analysis.folder.name:
                analysis.discard()
        seal(take)
    if unreadable:
        raise CamitError(f"the recordings of {unreadable} of {len(takes)} takes could not be read")
    claim.complete()


def _rescore(take: Take, analysis: Analysis, claim: Claim, done: int, count: int) -> None:
    scored_from = take.results_name
    report = analysis.of_recording(lambda share: claim.report((done + share) / count))
    with claim.holding():
        # It may have been deleted, or analysed afresh, in the meantime.
        unchanged = Take.objects.filter(pk=take.pk, state=Take.State.DONE, results_name=scored_from)
        if not (now := unchanged.first()):
            return
        if now.replay_name:
            _keep(take.folder / scored_from / now.replay_name, analysis.folder / now.replay_name)
        lifecycle.publish_with_run(take, analysis.folder, report, now.replay_name)


def _keep(replay: Path, path: Path) -> None:
    # Not every file system has hard links.
    with suppress(OSError):
        return path.hardlink_to(replay)
    shutil.copyfile(replay, path)
