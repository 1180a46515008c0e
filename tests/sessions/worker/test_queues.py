import asyncio
from datetime import timedelta

import pytest
from django.conf import settings
from django.utils import timezone

from sessions.live import capacity
from sessions.models import Run, Take
from sessions.runs.queues import QUEUES, ROUTES, queue_for


def test_every_job_has_a_queue_and_every_queue_is_declared():
    assert set(ROUTES) == set(Run.Job)
    assert tuple(settings.CELERY_TASK_QUEUES) == QUEUES


@pytest.mark.parametrize("job", ["analyse", "replay", "film", "intake", "measure", "annotate", "pattern"])
def test_whatever_reads_a_two_hour_video_waits_with_the_long(job):
    assert queue_for(Run(job=job, take=Take(duration_s=7200))) == "long"


def test_a_students_own_runs_go_by_what_they_will_read(cast):
    student = cast.amara.student
    assert queue_for(Run(job=Run.Job.PREPARE, student=student)) == "short"
    student.takes.create(state=Take.State.DONE, duration_s=7200)
    assert queue_for(Run(job=Run.Job.PREPARE, student=student)) == "long"
    assert queue_for(Run(job=Run.Job.SURVEY, student=student, options={"duration_s": 60})) == "short"
    assert queue_for(Run(job=Run.Job.TEACH, student=student)) == "quick"


@pytest.mark.parametrize(
    ("take", "queue"),
    [
        ({"upload_name": "a.mp4", "upload_bytes": 10**7}, "short"),
        ({"upload_name": "a.mp4", "upload_bytes": 10**9}, "long"),
        ({"upload_name": "a.mp4", "upload_bytes": 10**7, "duration_s": 7200}, "long"),
        ({"started_at": timezone.now(), "heard_at": timezone.now() + timedelta(minutes=3)}, "short"),
        ({"started_at": timezone.now(), "heard_at": timezone.now() + timedelta(hours=1)}, "long"),
    ],
)
def test_footage_waits_with_others_of_its_length(take, queue):
    assert queue_for(Run(job=Run.Job.ANALYSE, take=Take(**take))) == queue


@pytest.mark.parametrize(("places", "fps"), [(1, 60), (3, 120), (40, 240)])
def test_a_camera_that_is_too_fast_gets_only_what_the_others_leave(settings, monkeypatch, places, fps):
    settings.LIVE_PLACES, clock_s = places, [100.0]

    async def sleep(seconds):
        clock_s[0] += seconds

    async def send_all():
        pace = capacity.Pace()
        for _ in range(1200):
            await pace.wait(is_frame=True)

    monkeypatch.setattr(capacity.Place, "taken", 1)
    monkeypatch.setattr(capacity, "asyncio", type("Asyncio", (), {"sleep": sleep}))
    monkeypatch.setattr(capacity, "time", type("Time", (), {"monotonic": lambda: clock_s[0]}))
    asyncio.run(send_all())
    assert clock_s[0] - 100 == pytest.approx(1200 / fps - 2)
