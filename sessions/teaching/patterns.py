"""Teaching the site a pattern from a few bars of a take."""

from django.db import transaction

from sessions.conducting.models import Pattern
from sessions.footage.recordings import open_recording
from sessions.models import Run, Take
from sessions.runs import lifecycle
from sessions.runs.claim import Claim
from sessions.runs.drafts import draft_file
from vision.conducting import api


@transaction.atomic
def teach(take: Take, name: str, beats: int, start_s: float, end_s: float) -> Pattern:
    """A failed try of the same student's is forgotten, as this is usually the next one."""
    failed = Pattern.objects.filter(take__student=take.student_id, file_name="")
    failed.exclude(run__in=Run.objects.active()).delete()
    run = take.runs.create(job=Run.Job.PATTERN)
    lifecycle.send(run)
    return take.patterns.create(name=name, beats=beats, start_s=start_s, end_s=end_s, run=run)


def remove(pattern: Pattern) -> None:
    if pattern.run_id:
        Run.objects.filter(pk=pattern.run_id).cancel()
    pattern.delete()
    if pattern.file_name:
        pattern.path.unlink(missing_ok=True)


def learn(claim: Claim) -> None:
    take = claim.take
    waiting = take.patterns.filter(run=claim.run)
    with draft_file(take.folder, "pattern", ".npz") as path:
        if pattern := waiting.first():
            frames = open_recording(take, colour=False)
            shown = api.examples_in(frames, pattern.name, pattern.beats, pattern.start_s, pattern.end_s)
            api.train([shown], path)
        with claim.completing():
            if pattern:
                waiting.update(file_name=path.name, ideal=vars(shown[0].ideal))
