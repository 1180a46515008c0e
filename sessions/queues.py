"""Which queue a run waits in. Each has workers of its own, so that nothing short waits for anything long."""

from sessions.models import Run, Take

QUICK, SHORT, LONG = QUEUES = "quick", "short", "long"
"""Seconds, with somebody waiting for them; a lesson's worth of footage; and everything else."""
_BY_LENGTH, _IF_CLIP = "by length", "if a clip"
_CLIP_SHARE = 0.1
"""Videos come by the shelf, so only those a tenth as long as a short take go where lessons do."""
_SHORT_TAKE_S = 10 * 60
_SHORT_UPLOAD_BYTES = 200 * 10**6

QUEUE_OF_JOB = {
    Run.Job.TEACH: QUICK,
    Run.Job.PATTERN: _BY_LENGTH,
    Run.Job.PREPARE: SHORT,
    Run.Job.ANALYSE: _BY_LENGTH,
    Run.Job.REPLAY: _BY_LENGTH,
    Run.Job.FILM: _BY_LENGTH,
    Run.Job.READ: _BY_LENGTH,
    Run.Job.SURVEY: _BY_LENGTH,
    Run.Job.INTAKE: _IF_CLIP,
    Run.Job.PROPOSE: SHORT,
    Run.Job.MEASURE: _IF_CLIP,
    Run.Job.ANNOTATE: _IF_CLIP,
    Run.Job.ELAN: SHORT,
    Run.Job.CAPTURE: SHORT,
    Run.Job.COMPARE: _BY_LENGTH,
    Run.Job.COORDINATE: _BY_LENGTH,
    Run.Job.RESCORE: LONG,
}


def queue_for(run: Run) -> str:
    # A job that is not listed holds up nothing short.
    queue = QUEUE_OF_JOB.get(Run.Job(run.job), LONG)
    if run.job == Run.Job.SURVEY:
        return SHORT if run.options["duration_s"] <= _SHORT_TAKE_S else LONG
    if queue in (_BY_LENGTH, _IF_CLIP):
        return SHORT if run.take and _is_short(run.take, _CLIP_SHARE if queue == _IF_CLIP else 1) else LONG
    return queue


def _is_short(take: Take, share: float) -> bool:
    """Its length is known once it has been read. Until then, its size or its time on the air must do."""
    if take.upload_name and not take.duration_s:
        return take.upload_bytes <= share * _SHORT_UPLOAD_BYTES
    return (take.duration_s or (take.heard_at - take.started_at).total_seconds()) <= share * _SHORT_TAKE_S
