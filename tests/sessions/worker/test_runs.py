from datetime import timedelta

import pytest
from django.utils import timezone

from sessions.models import Run, Take
from sessions.runs import lifecycle
from sessions.runs.claim import Claim, Lost
from sessions.scoring.analysis import Analysis
from sessions.worker import sweeper
from sessions.worker.jobs import execute
from tests.running_site import eventually


@pytest.fixture
def take(new_take, lesson_packets):
    return new_take(b"".join(lesson_packets[:20]))


def abandon(take):
    """Claim its run, as a worker that then dies."""
    run = Run.objects.claim(take.runs.last().pk, "gone")
    take.runs.update(heartbeat_at=timezone.now() - 2 * Run.STALE_AFTER)
    return run


def test_a_run_delivered_twice_is_done_once_and_records_its_model(take):
    run = take.runs.get()
    execute(run.pk)
    execute(run.pk)
    run.refresh_from_db()
    assert (run.state, run.attempts, run.options["model"]) == ("done", 1, "default")
    assert [each.job for each in take.runs.all()] == ["analyse", "replay"]


def test_a_stale_run_is_done_again_and_its_first_worker_cannot_publish(take, work_off):
    first = abandon(take)
    sweeper.sweep()
    Run.objects.claim(first.pk, "second")
    with pytest.raises(Lost):
        Claim(first).complete()
    sweeper.release("second", crashed=False)
    assert work_off(take).summary["frames"] == 20


def test_a_run_with_a_heartbeat_is_left_alone(take):
    run = abandon(take)
    with Claim(run) as claim:
        claim.report(0.5)
        eventually(lambda: take.runs.get().progress == 0.5)
    sweeper.sweep()
    assert take.runs.get().state == "running"


def test_a_job_that_keeps_killing_its_worker_fails_with_a_reason(take):
    for _ in range(Run.MAX_ATTEMPTS):
        abandon(take)
        sweeper.sweep()
    take.refresh_from_db()
    assert take.state == Take.State.UNFINISHED
    assert "stopped unexpectedly 3 times" in take.runs.get().error


def test_cancelling_stops_the_worker_and_the_take_can_be_tried_again(cast, take, work_off):
    url = take.get_absolute_url()
    with pytest.raises(Lost), Claim(Run.objects.claim(take.runs.get().pk, "busy")) as claim:
        cast.clara.client.post(f"{url}cancel")
        eventually(lambda: claim.report(0.1))
    assert "was cancelled" in cast.clara.client.get(url).text
    cast.clara.client.post(f"{url}retry")
    assert work_off(take).replay_name


def test_analysing_again_leaves_one_set_of_results(done_take, work_off):
    before = done_take.results_name
    lifecycle.start_run(done_take, Run.Job.ANALYSE)
    assert [path.name for path in work_off(done_take).folder.glob("results-*")] == [done_take.results_name]
    assert done_take.results_name != before


def test_a_bad_model_fails_clearly_and_keeps_the_recording(cast, take, work_off, settings, tmp_path):
    settings.POSTURE_MODEL = tmp_path / "model.npz"
    settings.POSTURE_MODEL.write_text("not a model")
    assert "posture model cannot be used" in cast.clara.client.get(work_off(take).get_absolute_url()).text
    settings.POSTURE_MODEL = None
    cast.clara.client.post(f"{take.get_absolute_url()}retry")
    assert work_off(take).summary["frames"] == 20


def test_silent_takes_are_analysed_and_forgotten_uploads_removed(cast, take, work_off):
    long_ago = timezone.now() - timedelta(days=8)
    take.runs.all().delete()
    take.set(state=Take.State.RECORDING, heard_at=long_ago)
    cast.ben.student.takes.create(state=Take.State.UPLOADING, heard_at=long_ago)
    running = cast.ben.student.takes.create(state=Take.State.RECORDING)
    sweeper.sweep()
    assert work_off(take).state == Take.State.DONE
    assert list(cast.ben.student.takes.values_list("pk", "state")) == [(running.pk, "recording")]


def test_a_job_leaves_nothing_of_a_take_that_was_deleted_under_it(take, monkeypatch):
    def deleted_first(claimed):
        lifecycle.delete(Take.objects.get())
        return Analysis(claimed)

    monkeypatch.setattr("sessions.scoring.job.Analysis", deleted_first)
    execute(take.runs.get().pk)
    assert not take.folder.exists()
