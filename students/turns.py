"""Taking turns in the database.

SQLite lets one transaction write at a time, so "look, then change" is safe there. PostgreSQL runs them side
by side, so a transaction that looks before it changes first waits for its turn at what it is about: nearly
always a student. One lock, taken first, also keeps runs and takes from being locked in opposite orders.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.utils.text import slugify
from filelock import FileLock

from students.storage import api as storage

_KEY = "hashtextextended(%s, 0)"


def take_turn(subject: object) -> None:
    """Wait until no other open transaction has named this subject, such as a student's id."""
    assert connection.in_atomic_block, "a turn lasts as long as its transaction"
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT pg_advisory_xact_lock({_KEY})", [str(subject)])
    storage.look_again()


@contextmanager
def turn(subject: object) -> Iterator[None]:
    """A transaction that begins by taking its turn."""
    with transaction.atomic():
        take_turn(subject)
        yield


@contextmanager
def alone(work: str, timeout_s: float | None = None) -> Iterator[None]:
    """Keep other processes, on any machine, from long work of this name. The lock dies with its process.

    TimeoutError if another still has it. It may be left from another thread.
    """
    if connection.vendor != "postgresql":
        with FileLock(_lock_path(work), -1 if timeout_s is None else timeout_s, thread_local=False):
            storage.look_again()
            yield
        return
    import psycopg

    # A connection of its own: the pool's go back after every call.
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as own:
        try:
            own.execute("SELECT set_config('lock_timeout', %s, false)", [f"{timeout_s or 0}s"])
            own.execute(f"SELECT pg_advisory_lock({_KEY})", [work])
        except psycopg.errors.LockNotAvailable as error:
            raise TimeoutError(f"another process is still {work}") from error
        storage.look_again()
        yield


def _lock_path(work: str) -> Path:
    (folder := settings.DATA_DIR / "locks").mkdir(exist_ok=True)
    return folder / f"{slugify(work)}.lock"
