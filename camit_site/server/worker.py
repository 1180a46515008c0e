"""Celery workers: a process for each queue, kept alive."""

import os
from collections.abc import Iterable

from django.conf import settings

from camit_site.celery import app
from camit_site.server.children import Child, Supervisor
from sessions.runs.claim import worker_name
from sessions.runs.queues import QUEUES, QUICK
from sessions.worker import sweeper


def renew_queue() -> None:
    """Build the queue afresh from the rows, which are the truth: SQLite's transport deletes no message."""
    settings.BROKER_FILE.unlink(missing_ok=True)
    with app.connection_for_write() as broker:
        # Here and now, or the site and the worker would race to make its tables.
        for queue in QUEUES:
            broker.default_channel.queue_declare(queue)
    sweeper.resend()


def start_workers(supervisor: Supervisor, queues: Iterable[str] = QUEUES, threads: int = 2) -> None:
    # The site has run Django's checks, which would make each worker import every page.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    for queue in queues:
        work = "camit_site.server.worker:work"
        supervisor.start(Child(work, (queue, threads), background=queue != QUICK, after=_release_runs))


def work(queue: str, threads: int) -> None:
    # Threads run on every system, and the heavy kernels release the interpreter's lock.
    app.WorkController(
        queues=[queue],
        pool_cls="threads",
        concurrency=threads,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
    raise SystemExit("The worker stopped.")


def _release_runs(pid: int, crashed: bool) -> None:
    sweeper.release(worker_name(pid), crashed=crashed)
