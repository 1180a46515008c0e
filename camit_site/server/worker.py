"""The Celery workers of `camit serve`."""

from django.conf import settings

from camit_site.celery import app
from sessions import sweeper
from sessions.claim import worker_name
from sessions.lifecycle import TEACHING_QUEUE


def renew_queue() -> None:
    """Build the queue afresh from the rows, which are the truth: the transport never deletes a message."""
    settings.BROKER_FILE.unlink(missing_ok=True)
    with app.connection_for_write() as broker:
        # Here and now, or the site and the worker would race to make its tables.
        for queue in (app.conf.task_default_queue, TEACHING_QUEUE):
            broker.default_channel.queue_declare(queue)
    sweeper.resend()


def work(queue: str = app.conf.task_default_queue) -> None:
    # Threads run on every system, and the heavy kernels release the interpreter's lock.
    app.WorkController(
        queues=[queue],
        pool_cls="threads",
        concurrency=2,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
    raise SystemExit("The worker stopped.")


def release_runs(pid: int, crashed: bool) -> None:
    sweeper.release(worker_name(pid), crashed=crashed)
