"""A worker's hold on a run: its heartbeat, its progress, and the right to publish what it made."""

import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from django.db import DatabaseError, connection
from django.utils import timezone

from sessions.models import Run, Take
from students.models import Student
from students.storage import api as storage
from students.turns import turn

log = logging.getLogger(__name__)

_BEAT_S = 0.5


class Lost(Exception):
    """The run was cancelled, deleted or given to another attempt."""


def worker_name(pid: int | None = None) -> str:
    return f"{socket.gethostname()}:{pid or os.getpid()}"


class Claim:
    """Beats from a thread of its own, so that one long step is not taken for a dead worker."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._progress = 0.0
        self._lost, self._over = threading.Event(), threading.Event()
        self._heart = threading.Thread(target=self._beat, name="heartbeat", daemon=True)

    def __enter__(self) -> Self:
        self._heart.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._heart.join()

    @property
    def take(self) -> Take:
        assert self.run.take, f"{self.run} is about a student"
        return self.run.take

    @property
    def student(self) -> Student:
        return self.run.student or self.take.student

    def report(self, progress: float) -> None:
        if self._lost.is_set():
            raise Lost
        self._progress = progress

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Make the block's changes only if the claim still holds. For a run that publishes in steps."""
        with self._changing(heartbeat_at=timezone.now()):
            yield

    @contextmanager
    def completing(self, **fields: object) -> Iterator[None]:
        """Mark the run done and make the block's changes, both or neither."""
        with self._changing(state=Run.State.DONE, progress=1, **fields):
            yield

    def complete(self) -> None:
        """For a run that has nothing left to publish."""
        with self.completing():
            pass

    @contextmanager
    def _changing(self, **fields: object) -> Iterator[None]:
        # The bulk of the files goes first, while nobody waits for this student's turn.
        storage.save()
        with turn(self.run.whose):
            if not self.run.as_claimed().update(**fields):
                raise Lost
            yield
            storage.save()

    def _beat(self) -> None:
        while not self._over.wait(_BEAT_S):
            try:
                if not self.run.as_claimed().update(progress=self._progress, heartbeat_at=timezone.now()):
                    self._lost.set()
            except DatabaseError:
                log.exception("%s missed a heartbeat", self.run)
                connection.close()
        connection.close()
