"""Celery's part: one task, and a sweeper beside every worker."""

import logging
import threading
import time

from celery import shared_task
from celery.signals import worker_init
from django.db import close_old_connections

from sessions.worker.jobs import execute
from sessions.worker.sweeper import sweep

log = logging.getLogger(__name__)

_SWEEP_EVERY_S = 20


@shared_task(name="camit.work")
def work(run_id: int) -> None:
    execute(run_id)


@worker_init.connect
def start_sweeping(**_: object) -> None:
    # A thread and not a periodic task, which would wait behind the very runs that it watches.
    threading.Thread(target=_sweep_for_ever, name="sweeper", daemon=True).start()


def _sweep_for_ever() -> None:
    while True:
        # Sleeping first gives agents time to come back to their takes after a restart.
        time.sleep(_SWEEP_EVERY_S)
        try:
            sweep()
        except Exception:
            log.exception("The sweep failed")
        close_old_connections()
