"""What runs do. Each job may be started any number of times, and publishes only if its claim still holds."""

import logging
from collections.abc import Callable

from sessions.archive import annotated, elan, intake, measuring, proposing
from sessions.archive.studies import captures
from sessions.archive.studies.runs import make_comparison, make_coordination
from sessions.behaviours.intake import read_upload
from sessions.behaviours.surveying import add_to_galleries, catch_up, run_survey
from sessions.keeping.inventory import Owner, as_it_is_now, name_of
from sessions.keeping.seals import seal
from sessions.models import Run
from sessions.replay.film import make_film
from sessions.replay.video import make_replay
from sessions.runs import lifecycle
from sessions.runs.claim import Claim, Lost, worker_name
from sessions.scoring.job import analyse
from sessions.teaching import learning, looks, patterns, rescoring
from students.models import Student
from students.storage import api as storage
from vision.errors import CamitError

log = logging.getLogger(__name__)

# After these a take has something new to look through. A replay is the last step of any practice take.
_NEW_SERIES = (Run.Job.REPLAY, Run.Job.READ, Run.Job.INTAKE, Run.Job.MEASURE)


def execute(run_id: int) -> None:
    # The broker may deliver twice; only the worker that claims the row goes on.
    if not (run := Run.objects.claim(run_id, worker_name())):
        return
    try:
        with Claim(run) as claim, storage.visit():
            _JOBS[run.job](claim)
            if run.job in _NEW_SERIES:
                add_to_galleries(claim.take)
    except Lost:
        pass
    except CamitError as error:
        lifecycle.fail(run, str(error))
    except OSError as error:
        log.warning("%s failed: %s", run, error)
        lifecycle.fail(run, f"the site could not read or write its files ({error.strerror})")
    except Exception:
        log.exception("%s crashed", run)
        lifecycle.fail(run, "something went wrong inside CAMIT; the site's log has the details")
    try:
        with storage.visit():
            if run.job == Run.Job.SURVEY:
                catch_up(run)
            _put_to_rest(run.take or Student(pk=run.student_id))
    except OSError as error:
        log.warning("The files of %s were not sealed: %s", run, error)


def _put_to_rest(owner: Owner) -> None:
    if as_it_is_now(owner):
        seal(owner)
    else:
        # It was deleted under the job, which may have gone on writing until its next heartbeat.
        storage.remove(*name_of(owner).split("/"))


_JOBS: dict[str, Callable[[Claim], None]] = {
    Run.Job.ANALYSE: analyse,
    Run.Job.REPLAY: make_replay,
    Run.Job.FILM: make_film,
    Run.Job.INTAKE: intake.take_in,
    Run.Job.PROPOSE: proposing.propose,
    Run.Job.MEASURE: measuring.measure,
    Run.Job.ANNOTATE: annotated.make_annotated,
    Run.Job.ELAN: elan.make_elan,
    Run.Job.CAPTURE: captures.read,
    Run.Job.COMPARE: make_comparison,
    Run.Job.COORDINATE: make_coordination,
    Run.Job.PATTERN: patterns.learn,
    Run.Job.READ: read_upload,
    Run.Job.SURVEY: run_survey,
    Run.Job.PREPARE: looks.prepare,
    Run.Job.TEACH: learning.learn,
    Run.Job.RESCORE: rescoring.rescore,
}
