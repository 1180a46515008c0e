"""Which queue a run waits in. Each has workers of its own, so that nothing short waits for anything long."""

import math

from django.db.models import Max

from sessions.models import Run, Take

QUICK, SHORT, LONG = QUEUES = "quick", "short", "long"

_LESSON_S = 10 * 60
_CLIP_S = 60
"""Videos come by the shelf, so only the briefest go where lessons do."""
_ANY_LENGTH = math.inf
_UPLOAD_BYTES_A_SECOND = 200 * 10**6 / _LESSON_S

# A job's queue, and the most footage that it may bring there. With more, it goes to the long one.
ROUTES = {
    Run.Job.TEACH: (QUICK, _ANY_LENGTH),
    Run.Job.PATTERN: (QUICK, _LESSON_S),
    Run.Job.PREPARE: (SHORT, _LESSON_S),
    Run.Job.ANALYSE: (SHORT, _LESSON_S),
    Run.Job.REPLAY: (SHORT, _LESSON_S),
    Run.Job.FILM: (SHORT, _LESSON_S),
    Run.Job.READ: (SHORT, _LESSON_S),
    Run.Job.SURVEY: (SHORT, _LESSON_S),
    Run.Job.COMPARE: (SHORT, _LESSON_S),
    Run.Job.COORDINATE: (SHORT, _LESSON_S),
    Run.Job.INTAKE: (SHORT, _CLIP_S),
    Run.Job.MEASURE: (SHORT, _CLIP_S),
    Run.Job.ANNOTATE: (SHORT, _CLIP_S),
    Run.Job.PROPOSE: (SHORT, _ANY_LENGTH),
    Run.Job.ELAN: (SHORT, _ANY_LENGTH),
    Run.Job.CAPTURE: (SHORT, _ANY_LENGTH),
    Run.Job.RESCORE: (LONG, _ANY_LENGTH),
}


def queue_for(run: Run) -> str:
    # A job that is not listed holds up nothing short.
    queue, most_s = ROUTES.get(Run.Job(run.job), (LONG, _ANY_LENGTH))
    return queue if most_s == _ANY_LENGTH or _footage_s(run) <= most_s else LONG


def _footage_s(run: Run) -> float:
    if run.take:
        return _length_s(run.take)
    if "duration_s" in run.options:
        return run.options["duration_s"]
    # Otherwise it follows a student's new take, and may read those just before it.
    newest = Take.objects.filter(student=run.student_id, state=Take.State.DONE)[:3]
    return newest.aggregate(longest=Max("duration_s", default=0))["longest"]


def _length_s(take: Take) -> float:
    """Known once it has been read. Until then, its size or its time on the air must do."""
    if take.upload_name and not take.duration_s:
        return take.upload_bytes / _UPLOAD_BYTES_A_SECOND
    return take.duration_s or (take.heard_at - take.started_at).total_seconds()
