"""Starting and following the work on a video. Unlike a lesson's, its runs do not displace one another."""

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery

from sessions.archive.models import Video
from sessions.models import Run, Take
from sessions.runs import lifecycle
from students.turns import take_turn

STEPS = (Run.Job.INTAKE, Run.Job.PROPOSE, Run.Job.MEASURE)
"""What a video goes through, one at a time."""


@transaction.atomic
def start_step(video: Video, job: str, **options: object) -> None:
    """It takes the place of any step under way, whose results would be out of date."""
    cancel_step(video)
    if job == Run.Job.INTAKE:
        video.take.set(state=Take.State.ANALYSING)
    lifecycle.send(video.take.runs.create(job=job, options=options))


@transaction.atomic
def cancel_step(video: Video) -> None:
    take_turn(video.take.student_id)
    video.take.runs.filter(job__in=STEPS).cancel()
    Take.objects.filter(pk=video.pk, state=Take.State.ANALYSING).update(state=Take.State.UNFINISHED)


def latest_step(video: Video) -> Run | None:
    return video.take.runs.filter(job__in=STEPS).last()


def with_steps(videos: QuerySet[Video]) -> QuerySet[Video]:
    """For a list: each gets its latest step's `step_job`, `step_state` and `step_progress`."""
    latest = Run.objects.filter(take=OuterRef("pk"), job__in=STEPS).order_by("-id")
    fields = {f"step_{name}": Subquery(latest.values(name)[:1]) for name in ("job", "state", "progress")}
    return videos.select_related("take", "collection").defer("take__summary").annotate(**fields)
